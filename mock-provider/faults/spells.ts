import { exponential, type Random } from '../../lib/time/random.ts';

/**
 * Spells and the calm between them take turns, each for an exponentially distributed time. They come from
 * a stream of their own, so they fall at the same times whatever requests arrive.
 */
export class Spells {
  private isInSpell: boolean;
  private changesAt = 0;

  constructor(
    private readonly everyMs: number,
    private readonly lastingMs: number,
    private readonly random: Random,
  ) {
    // A run begins in a spell as often as any other moment is in one.
    this.isInSpell = random() < lastingMs / (everyMs + lastingMs);
    this.drawNextChange();
  }

  /** Whether a spell is on. `now` must not go back from one call to the next. */
  covers(now: number): boolean {
    while (now >= this.changesAt) {
      this.isInSpell = !this.isInSpell;
      this.drawNextChange();
    }
    return this.isInSpell;
  }

  /** The spells that begin before `end`. It uses the stream up, as `covers` does. */
  *before(end: number): Generator<[from: number, to: number]> {
    for (let now = 0; now < end; now = this.changesAt) if (this.covers(now)) yield [now, this.changesAt];
  }

  private drawNextChange(): void {
    this.changesAt += exponential(this.random, this.isInSpell ? this.lastingMs : this.everyMs);
  }
}
