import type { Clock, Timer } from '../lib/time/clock.ts';
import type { Schedule } from './schedule.ts';

/** Frees the slot and bills the tokens made. */
export type OnOver = (tokens: number, finished: boolean) => void;

/** A reader's wish to hear when a token is made. An infinite `token` stands for the end. */
export interface TokenWatch {
  token: number;
  callback(): void;
}

/**
 * One billed run of the model. Its whole timetable is fixed when it starts, so late timers do not add up
 * on the real clock, and a reader that joins later, or reads in batches, sees the same times.
 */
export class Generation {
  endsAt: number;
  readers = 0;
  /** Set when the generation is over and billed. `tokens` includes reasoning. */
  outcome: { at: number; tokens: number } | undefined;
  /** The tokens, input included, that had been billed when its last reader left. Undefined while it has one. */
  billedWhenLeft: number | undefined;
  protected timer: Timer | undefined;

  constructor(
    readonly schedule: Schedule,
    private readonly onOver: OnOver,
    protected readonly clock: Clock,
  ) {
    const { startedAt, leadMs, reasoningTokens, tokens, tokenDelay, pause, ending } = schedule;
    this.endsAt =
      ending === 'stall'
        ? Number.POSITIVE_INFINITY
        : startedAt + leadMs + (reasoningTokens + tokens) * tokenDelay + (pause?.ms ?? 0);
  }

  start(): void {
    const { clock } = this;
    if (!Number.isFinite(this.endsAt)) return;
    this.timer = clock.at(this.endsAt, () => {
      this.end(clock.now());
      clock.noteQuiet();
    });
  }

  /** When it will end if the load stays as it is. */
  expectedEnd(): number {
    return this.endsAt;
  }

  /** For a time that is not yet known. In a fixed timetable, that is one which never comes. */
  watch(_watch: TokenWatch): void {}

  unwatch(_watch: TokenWatch): void {}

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

  /** Reasoning counts up to 0, and is told from nothing at all only if `least` reaches down to its start. */
  tokensBy(time: number, least = 0): number {
    let made = least;
    let most = this.schedule.tokens;
    if (time >= this.endsAt) return most;
    while (made < most) {
      const middle = Math.ceil((made + most) / 2);
      if (this.timeOf(middle) <= time) made = middle;
      else most = middle - 1;
    }
    return made;
  }

  /** With the reasoning, and for all its choices. */
  madeBy(now: number): number {
    return (this.reasoningBy(now) + this.tokensBy(now)) * this.schedule.choices;
  }

  protected reasoningBy(time: number): number {
    const { startedAt, leadMs, reasoningTokens, tokenDelay } = this.schedule;
    if (time >= this.timeOf(0)) return reasoningTokens;
    return Math.max(0, Math.floor((time - startedAt - leadMs) / tokenDelay));
  }

  /** Ends the generation with what it has made by `now`. Only the first call counts. */
  end(now: number): void {
    if (this.outcome) return;
    this.outcome = { at: now, tokens: this.madeBy(now) };
    this.stop();
    this.onOver(this.outcome.tokens, this.isSound && now >= this.endsAt);
  }

  protected stop(): void {
    this.clock.cancel(this.timer);
  }
}
