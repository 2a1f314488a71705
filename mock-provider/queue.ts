// Where requests wait, in silence and in the order that they came, until there is room for them.

import type * as z from 'zod';
import { Heap, type HeapEntry } from '../lib/collections/heap.ts';
import type { Reservation } from '../lib/limits/rate-limits.ts';
import type { Clock, Timer } from '../lib/time/clock.ts';
import type { Admission, Need } from './admission.ts';
import type { Exchange } from './exchange.ts';
import type { queueSettings } from './queue-settings.ts';

/** A request leaves the queue in exactly one of these ways. `closed` is the end of the run. */
export type Departure = 'admitted' | 'timed-out' | 'abandoned' | 'closed';

/** A place in the queue. */
export class Ticket {
  /** The request, then any that repeat its idempotency key while it waits. */
  readonly exchanges: Exchange[] = [];
  /** What the limits have charged for it so far. */
  reservation: Reservation | undefined;
  entry: HeapEntry<Ticket> | undefined;
  timer: Timer | undefined;

  constructor(
    readonly need: Need,
    readonly onDeparture: (departure: Departure) => void,
  ) {}

  get isAbandoned(): boolean {
    return this.exchanges.every(({ closedAt }) => closedAt !== undefined);
  }
}

export class Queue {
  /** All have one priority, so the heap keeps their order and lets any of them go. */
  private readonly tickets = new Heap<Ticket>();
  private limitTimer: Timer | undefined;
  private isAdvancing = false;

  constructor(
    readonly settings: z.output<typeof queueSettings>,
    private readonly admission: Admission,
    private readonly clock: Clock,
    /** Whether a request whose client has left keeps its place. */
    private readonly keepsAbandoned: boolean,
  ) {}

  get size(): number {
    return this.tickets.size;
  }

  get isFull(): boolean {
    return this.size >= (this.settings.max ?? Number.POSITIVE_INFINITY);
  }

  /** Whether a new request must wait. If not, admission starts it or refuses it, as it does with no queue. */
  holdsBack(need: Need, now: number): boolean {
    const waitMs = this.admission.waitForLimits(need, now);
    if (waitMs > 0) return this.settings.forLimits && Number.isFinite(waitMs);
    return this.size > 0 || !this.admission.hasRoom(need);
  }

  add(ticket: Ticket, now: number): void {
    const { timeout, forLimits } = this.settings;
    // A limit that is not waited for stands before the queue, and so charges a request as it arrives.
    if (!forLimits) ticket.reservation = this.admission.charge(ticket.need, now);
    ticket.entry = this.tickets.push(0, ticket);
    if (timeout) ticket.timer = this.clock.at(now + timeout, () => this.drop(ticket, 'timed-out'));
    if (this.size === 1) this.advance();
  }

  join(ticket: Ticket, exchange: Exchange): void {
    ticket.exchanges.push(exchange);
    exchange.wait(() => {
      if (!this.keepsAbandoned && ticket.isAbandoned) this.drop(ticket, 'abandoned');
    });
  }

  /** Admits from the front for as long as there is room. Nobody overtakes a request that does not fit. */
  advance(): void {
    // A generation with nothing to make ends as it starts, which would lead back here.
    if (this.isAdvancing) return;
    const { admission, clock, tickets } = this;
    this.isAdvancing = true;
    clock.cancel(this.limitTimer);
    for (let next = tickets.peek(); next && admission.hasRoom(next.value.need); next = tickets.peek()) {
      const ticket = next.value;
      const now = clock.now();
      const waitMs = ticket.reservation ? 0 : admission.waitForLimits(ticket.need, now);
      if (waitMs > 0) {
        this.limitTimer = clock.after(waitMs, () => this.advance());
        break;
      }
      ticket.reservation ??= admission.charge(ticket.need, now);
      // Headers go out, whatever the timer that made the room has said of itself.
      clock.noteWake();
      this.remove(ticket, 'admitted');
    }
    this.isAdvancing = false;
  }

  close(): void {
    this.clock.cancel(this.limitTimer);
    for (let next = this.tickets.peek(); next; next = this.tickets.peek()) this.remove(next.value, 'closed');
  }

  private drop(ticket: Ticket, departure: Departure): void {
    if (ticket.reservation) this.admission.settle(ticket.reservation, 0, 0, this.clock.now());
    this.remove(ticket, departure);
    this.advance();
  }

  private remove(ticket: Ticket, departure: Departure): void {
    this.tickets.remove(ticket.entry as HeapEntry<Ticket>);
    this.clock.cancel(ticket.timer);
    for (const exchange of ticket.exchanges) exchange.stopWaiting();
    ticket.onDeparture(departure);
  }
}
