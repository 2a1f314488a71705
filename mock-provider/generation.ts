import type { Schedule } from './schedule.ts';

/**
 * One billed run of the model. Its whole timetable is fixed when it starts, so late timers do not add up
 * on the real clock, and a reader that joins later, or reads in batches, sees the same times.
 */
export class Generation {
  readonly endsAt: number;
  readers = 0;
  /** Set when the generation is over and billed. `tokens` includes reasoning. */
  outcome: { at: number; tokens: number } | undefined;

  constructor(
    readonly schedule: Schedule,
    /** Frees the slot and bills the tokens made. */
    private readonly onOver: (tokens: number, finished: boolean) => void,
  ) {
    const { startedAt, leadMs, reasoningTokens, tokens, tokenDelay, pause, ending } = schedule;
    this.endsAt =
      ending === 'stall'
        ? Number.POSITIVE_INFINITY
        : startedAt + leadMs + (reasoningTokens + tokens) * tokenDelay + (pause?.ms ?? 0);
  }

  get isSound(): boolean {
    const { ending } = this.schedule;
    return ending === 'stop' || ending === 'length' || ending === 'linger';
  }

  /** When the `n`th token after the reasoning, counted from 1, is made. */
  timeOf(n: number): number {
    const { startedAt, leadMs, reasoningTokens, tokenDelay, pause } = this.schedule;
    return (
      startedAt + leadMs + (reasoningTokens + n) * tokenDelay + (pause && n > pause.after ? pause.ms : 0)
    );
  }

  tokensBy(time: number): number {
    let made = 0;
    let most = this.schedule.tokens;
    if (time >= this.endsAt) return most;
    while (made < most) {
      const middle = Math.ceil((made + most) / 2);
      if (this.timeOf(middle) <= time) made = middle;
      else most = middle - 1;
    }
    return made;
  }

  private reasoningBy(time: number): number {
    const { startedAt, leadMs, reasoningTokens, tokenDelay } = this.schedule;
    if (time >= this.timeOf(0)) return reasoningTokens;
    return Math.max(0, Math.floor((time - startedAt - leadMs) / tokenDelay));
  }

  /** Ends the generation with what it has made by `now`. Only the first call counts. */
  end(now: number): void {
    if (this.outcome) return;
    this.outcome = { at: now, tokens: this.reasoningBy(now) + this.tokensBy(now) };
    this.onOver(this.outcome.tokens, this.isSound && now >= this.endsAt);
  }
}
