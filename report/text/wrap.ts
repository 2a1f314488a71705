import { balanceLines, withoutDirection } from './direction.ts';
import { printable } from './markup.ts';

/** Ever finer pieces. A finer kind is used only on a piece that is too wide for a line of its own. */
const PIECES = [
  /(?:\d m?s\b|“[^“”]*”|«[^«»]*»|\u2066[^\u2066-\u2069]*\u2069|[^ ])+ ?/gu, // words, of which a quoted name or a time is one
  /(?:\u2066[^\u2066-\u2069]*\u2069|[^ ])+ ?/gu, // an isolated `2.2 s` still is
  /[^ ]+ ?/gu,
  /[^-_/]+[-_/]* ?|[-_/]+ ?/gu,
  /[\u2066\u2067]*.[\p{M}\u2069 ]*/gu,
];

/** Breaks text into lines of at most `maxWidth` pixels, each with its isolates balanced. */
export function wrap(text: string, maxWidth: number, widthOf: (line: string) => number): string[] {
  const fits = (line: string): boolean => widthOf(line.trimEnd()) <= maxWidth;
  const split = (piece: string, level: number): string[] => {
    const finer = PIECES[level];
    if (!finer || fits(piece)) return [piece];
    return (piece.match(finer) ?? []).flatMap((part) => split(part, level + 1));
  };

  const lines: string[] = [];
  let line = '';
  for (const piece of split(printable(text).trim(), 0)) {
    if (withoutDirection(line) !== '' && !fits(line + piece)) {
      lines.push(line.trimEnd());
      line = '';
    }
    line += piece;
  }
  return balanceLines([...lines, line]);
}
