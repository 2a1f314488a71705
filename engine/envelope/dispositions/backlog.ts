import { Heap, type HeapEntry } from '../../../lib/collections/heap.ts';
import type { Timer } from '../../../lib/time/clock.ts';
import { positiveDuration } from '../../../lib/time/duration.ts';
import type { Entry } from '../item.ts';
import type { LaneControls } from './disposition.ts';

export const recheck = positiveDuration
  .default(250)
  .describe('After a refusal, the line waits this long, or as long as it was told if that is longer');

/**
 * The backlog finds more capacity by letting one more item out. If that one is refused, the whole backlog
 * pauses. So when two refusals in a row came with the same number running, the backlog takes that number for
 * the provider's limit, and does not try for more until this many pauses' worth of time has gone by.
 */
const STEADY_PAUSES = 20;

/**
 * Items that resume in order of position. Capacity cannot be asked for, so the backlog feels for it: it
 * lets one more item out as others get through, and falls back to what is running when one is refused.
 */
export class Backlog {
  private readonly waiting = new Heap<Entry>();
  private readonly spots = new Map<Entry, HeapEntry<Entry>>();
  private readonly released = new Set<Entry>();
  /** How many may be out at once. */
  private window = 1;
  /** How many were still running at the last refusal. Zero says nothing of a limit: all was refused. */
  private limit = 0;
  private steadyUntil = 0;
  private pause: Timer | undefined;

  constructor(
    private readonly lane: LaneControls,
    private readonly recheckMs: number,
  ) {}

  /** Counts the items that were let out and have not ended, since they may come back. */
  get size(): number {
    return this.waiting.size + this.released.size;
  }

  get first(): Entry | undefined {
    return this.waiting.peek()?.value;
  }

  hasReleased(entry: Entry): boolean {
    return this.released.has(entry);
  }

  join(entry: Entry): void {
    this.lane.move(entry, 'queued');
    this.spots.set(entry, this.waiting.push(entry.position, entry));
    this.release();
  }

  /** Stops the backlog after `entry` was refused. */
  backOff(entry: Entry, retryAfterMs: number): void {
    const { timers } = this.lane;
    const pauseMs = Math.max(this.recheckMs, retryAfterMs);
    if (this.released.delete(entry)) {
      const running = this.released.size;
      const isSameLimit = running > 0 && running === this.limit;
      this.steadyUntil = isSameLimit ? timers.now() + STEADY_PAUSES * pauseMs : 0;
      this.limit = running;
      this.window = Math.max(1, running);
    }
    this.pauseUntil(timers.now() + pauseMs);
  }

  pauseUntil(time: number): void {
    const { timers } = this.lane;
    if (time <= (this.pause?.priority ?? timers.now())) return;
    timers.cancel(this.pause);
    this.pause = timers.at(time, () => {
      this.pause = undefined;
      this.release();
    });
  }

  forget(entry: Entry): void {
    this.leave(entry);
    const gotThrough = this.released.delete(entry) && entry.isFinished;
    // The window doubles each round until a limit has been met, and gains one a round after that.
    if (gotThrough && this.first && !this.pause && this.lane.timers.now() >= this.steadyUntil)
      this.window += this.limit > 0 ? 1 / this.window : 1;
    this.release();
  }

  private leave(entry: Entry): void {
    const spot = this.spots.get(entry);
    if (spot) this.waiting.remove(spot);
    this.spots.delete(entry);
  }

  private release(): void {
    while (!this.pause && this.released.size + 1 <= this.window) {
      const entry = this.first;
      // One whose deadline has come is about to be cancelled, and must not be sent and billed first.
      if (!entry || entry.dueAt <= this.lane.timers.now()) return;
      this.leave(entry);
      this.released.add(entry);
      this.lane.run(entry);
    }
  }
}
