import { Heap, type HeapEntry } from '../../collections/heap.ts';
import type { Timer } from '../../time/clock.ts';
import { positiveDuration } from '../../time/duration.ts';
import type { Entry } from '../item.ts';
import type { Desk } from './disposition.ts';

export const recheck = positiveDuration
  .default(250)
  .describe('After a refusal, the line waits this long, or as long as it was told if that is longer');

/**
 * Items that resume in order of position. Capacity cannot be asked for, so the line feels for it: it
 * lets one more item out as others get through, and falls back to what is running when one is refused.
 */
export class Line {
  private readonly waiting = new Heap<Entry>();
  private readonly spots = new Map<Entry, HeapEntry<Entry>>();
  private readonly released = new Set<Entry>();
  private window = 1;
  private hasFoundLimit = false;
  private pause: Timer | undefined;

  constructor(
    private readonly desk: Desk,
    private readonly recheckMs: number,
  ) {}

  get length(): number {
    return this.waiting.size;
  }

  get first(): Entry | undefined {
    return this.waiting.peek()?.value;
  }

  hasReleased(entry: Entry): boolean {
    return this.released.has(entry);
  }

  join(entry: Entry): void {
    this.desk.move(entry, 'queued');
    this.spots.set(entry, this.waiting.push(entry.position, entry));
    this.release();
  }

  /** Stops the line after `entry` was refused. */
  backOff(entry: Entry, retryAfterMs: number): void {
    const { timers } = this.desk;
    if (this.released.delete(entry)) {
      this.hasFoundLimit = this.released.size > 0;
      this.window = Math.max(1, this.released.size);
    }
    const until = timers.now() + Math.max(this.recheckMs, retryAfterMs);
    if (this.pause && this.pause.priority >= until) return;
    timers.cancel(this.pause);
    this.pause = timers.at(until, () => {
      this.pause = undefined;
      this.release();
    });
  }

  forget(entry: Entry): void {
    this.leave(entry);
    if (!this.released.delete(entry)) return;
    if (this.length > 0) this.window += this.hasFoundLimit ? 1 / this.window : 1;
    this.release();
  }

  private leave(entry: Entry): void {
    const spot = this.spots.get(entry);
    if (spot) this.waiting.remove(spot);
    this.spots.delete(entry);
  }

  private release(): void {
    for (
      let entry = this.first;
      entry && !this.pause && this.released.size + 1 <= this.window;
      entry = this.first
    ) {
      this.leave(entry);
      this.released.add(entry);
      this.desk.run(entry);
    }
  }
}
