/**
 * Marks the direction of text with Unicode's isolates. The older embeddings (U+202A–E) are no use:
 * they let neighbouring numbers merge, so that `2.2 s (1.8–2.3)` loses a parenthesis to the far side.
 */

export const OPEN_LTR = '\u2066';
export const OPEN_RTL = '\u2067';
export const CLOSE = '\u2069';

export const STARTS_RIGHT_TO_LEFT = /^\P{L}*(?=\p{L})[\p{Script=Arabic}\p{Script=Hebrew}]/u;

/** A placeholder, or a stretch of Latin letters and digits such as `50 ms` or `Retry-After`. */
const FOREIGN = /\{[^}]*\}|\w+(?:(?: × |[ .,-])\w+)*[%×]?/g;

/** Makes a whole line read from the right, whatever it starts or ends with. */
export function rightToLeft(line: string): string {
  return OPEN_RTL + line + CLOSE;
}

/** Keeps a name, or a number with its unit, in one piece and in its own direction inside a line. */
export function isolate(text: string): string {
  const plain = withoutDirection(text);
  return (STARTS_RIGHT_TO_LEFT.test(plain) ? OPEN_RTL : OPEN_LTR) + plain + CLOSE;
}

/** Keeps each Latin stretch of an Arabic text in its own direction. */
export function isolateLatin(arabic: string): string {
  return arabic.replace(FOREIGN, (stretch) => (stretch.startsWith('{') ? stretch : isolate(stretch)));
}

export function withoutDirection(text: string): string {
  return text.replace(/\p{Bidi_Control}/gu, '');
}

/** Closes at the end of each line the isolates that a break cut, and reopens them on the next. */
export function balanceLines(lines: string[]): string[] {
  const open: string[] = [];
  return lines.map((line) => {
    const reopened = open.join('');
    for (const character of line) {
      if (character === OPEN_LTR || character === OPEN_RTL) open.push(character);
      if (character === CLOSE) open.pop();
    }
    return reopened + line + CLOSE.repeat(open.length);
  });
}
