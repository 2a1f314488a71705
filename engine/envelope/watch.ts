import type { Timer } from '../../lib/time/clock.ts';
import type { Item } from './item.ts';
import type { Timers } from './timers.ts';

/** Alerts a pending location's owner when it starts to hold overdue work: once, until it has cleared. */
export class Watch<T extends Item> {
  /** A live iterator, because a fresh one would walk past every deleted item again. */
  private readonly byAge: Iterator<T>;
  private oldest: T | undefined;
  private timer: Timer | undefined;
  private hasAlerted = false;

  constructor(
    /** In order of acceptance. */
    private readonly open: ReadonlyMap<T, unknown>,
    private readonly alertAfter: number,
    private readonly timers: Timers,
    private readonly alert: (item: T) => void,
  ) {
    this.byAge = open.keys();
  }

  /** Called whenever an item has come or gone. */
  update(): void {
    const { open, timers } = this;
    if (this.oldest && open.has(this.oldest)) return;
    const oldest: T | undefined = open.size > 0 ? this.byAge.next().value : undefined;
    this.oldest = oldest;
    timers.cancel(this.timer);
    // The alert stands for as long as the oldest item is overdue.
    this.hasAlerted &&= !!oldest && oldest.acceptedAt + this.alertAfter <= timers.now();
    if (!oldest || this.hasAlerted) return;
    this.timer = timers.at(oldest.acceptedAt + this.alertAfter, () => {
      this.hasAlerted = true;
      this.alert(oldest);
    });
  }
}
