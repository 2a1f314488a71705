import { causeOf, type Outcome } from '../../lib/client/outcome.ts';
import type { Stop } from '../../lib/client/stop.ts';
import { retryAfterOf } from '../../lib/client/triage.ts';

/** The calls of a parallel step that are open at once, and the refusals among those that have come back. */
export class FanOut {
  readonly stops: Stop[];
  private open: number;
  wasRefused = false;
  private waitsUntil = 0;

  constructor(
    private readonly stop: Stop,
    calls: number,
  ) {
    this.stops = stop.fork(calls);
    this.open = calls;
  }

  get isOver(): boolean {
    return this.open === 0;
  }

  cameBack(outcome: Outcome, now: number): void {
    if (--this.open === 0) this.stop.listener = undefined;
    const cause = causeOf(outcome);
    if (!cause) return;
    this.wasRefused = true;
    this.waitsUntil = Math.max(this.waitsUntil, now + (retryAfterOf(cause) ?? 0));
  }

  /** What is left of the longest wait that a refusal named. */
  waitAt(now: number): number {
    return Math.max(0, this.waitsUntil - now);
  }
}
