import type { Timer } from '../time/clock.ts';
import type { Item } from './item.ts';
import type { Timers } from './timers.ts';

/** Alerts a pending location's owner when it starts to hold overdue work: once, until it has cleared. */
export class Watch<T extends Item> {
  private readonly notYetDue = new Map<T, Timer>();
  private readonly overdue = new Set<T>();

  constructor(
    private readonly alertAfter: number,
    private readonly timers: Timers,
    private readonly alert: (item: T) => void,
  ) {}

  add(item: T): void {
    const timer = this.timers.at(item.acceptedAt + this.alertAfter, () => {
      this.notYetDue.delete(item);
      if (this.overdue.add(item).size === 1) this.alert(item);
    });
    this.notYetDue.set(item, timer);
  }

  remove(item: T): void {
    this.timers.cancel(this.notYetDue.get(item));
    this.notYetDue.delete(item);
    this.overdue.delete(item);
  }
}
