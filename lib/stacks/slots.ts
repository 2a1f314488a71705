import type { Stop } from '../client/stop.ts';
import { Heap } from '../collections/heap.ts';

/** A semaphore that serves its waiters in order, as Python's does. */
export class Slots {
  /** All have one key, so the heap keeps them in the order they came. */
  private readonly waiting = new Heap<() => void>();

  constructor(private free: number) {}

  /** Gives false, and no slot, if the call is stopped first. */
  take(stop: Stop): boolean | Promise<boolean> {
    if (stop.cause) return false;
    if (this.free > 0) {
      this.free--;
      return true;
    }
    return new Promise((resolve) => {
      const entry = this.waiting.push(0, () => {
        stop.listener = undefined;
        resolve(true);
      });
      stop.listener = () => {
        this.waiting.remove(entry);
        resolve(false);
      };
    });
  }

  release(): void {
    const admit = this.waiting.pop();
    if (admit) admit();
    else this.free++;
  }
}
