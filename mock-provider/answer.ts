export const CHAPTER_ANSWER = 'A tide gauge is a device that measures sea level over time .';

const MOST_OPENINGS_KEPT = 4096;

/** The mock's one answer. A token is a word with the space before it; a long answer repeats the words. */
export class Answer {
  readonly length: number;
  private readonly offsets = [0];
  private readonly cycle: string;
  private repeated: string;
  private readonly asJson: string[];
  private readonly openings = new Map<number, string>();

  constructor(sentence: string) {
    const tokens = sentence
      .trim()
      .split(/\s+/)
      .map((word) => ` ${word}`);
    for (const token of tokens) this.offsets.push((this.offsets.at(-1) as number) + token.length);
    this.length = tokens.length;
    this.asJson = tokens.map((token) => JSON.stringify(token));
    this.cycle = tokens.join('');
    this.repeated = this.cycle;
  }

  /** The text of the tokens from `from` up to, but not including, `to`. */
  text(from: number, to: number): string {
    const end = this.offset(to);
    while (this.repeated.length < end) this.repeated += this.repeated;
    return this.repeated.slice(Math.max(1, this.offset(from)), end);
  }

  /** The first `tokens` tokens, as the same string each time, since comparing a string with itself is free. */
  opening(tokens: number): string {
    let text = this.openings.get(tokens);
    if (text === undefined) {
      text = this.text(0, tokens);
      if (this.openings.size < MOST_OPENINGS_KEPT) this.openings.set(tokens, text);
    }
    return text;
  }

  /** Each of the tokens from `from` up to `to`, as JSON. */
  quoted(from: number, to: number): string[] {
    const tokens: string[] = [];
    for (let index = from; index < to; index++) tokens.push(this.asJson[index % this.length] as string);
    if (from === 0) tokens[0] = JSON.stringify(this.text(0, 1));
    return tokens;
  }

  private offset(token: number): number {
    return (
      Math.floor(token / this.length) * this.cycle.length + (this.offsets[token % this.length] as number)
    );
  }
}
