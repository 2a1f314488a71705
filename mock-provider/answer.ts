export const CHAPTER_ANSWER = 'A tide gauge is a device that measures sea level over time .';

/** The mock's one answer. A token is a word with the space before it; a long answer repeats the words. */
export class Answer {
  readonly length: number;
  private readonly offsets = [0];
  private readonly cycle: string;
  private repeated: string;

  constructor(sentence: string) {
    const tokens = sentence
      .trim()
      .split(/\s+/)
      .map((word) => ` ${word}`);
    for (const token of tokens) this.offsets.push((this.offsets.at(-1) as number) + token.length);
    this.length = tokens.length;
    this.cycle = tokens.join('');
    this.repeated = this.cycle;
  }

  /** The text of the tokens from `from` up to, but not including, `to`. */
  text(from: number, to: number): string {
    const end = this.offset(to);
    while (this.repeated.length < end) this.repeated += this.repeated;
    return this.repeated.slice(Math.max(1, this.offset(from)), end);
  }

  private offset(token: number): number {
    return (
      Math.floor(token / this.length) * this.cycle.length + (this.offsets[token % this.length] as number)
    );
  }
}
