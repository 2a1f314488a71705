import { Heap } from '../collections/heap.ts';
import type { Clock } from '../time/clock.ts';
import type { CallContext } from './call.ts';

interface Waiter<Ticket> {
  context: CallContext;
  since: number;
  resume(ticket: Ticket | undefined): void;
}

/** Calls waiting their turn, first come first served. A call that is stopped leaves the line. */
export class WaitingLine<Ticket> {
  private readonly waiters = new Heap<Waiter<Ticket>>();

  constructor(
    private readonly reason: 'gate' | 'limiter',
    private readonly clock: Clock,
    private readonly onLeave?: () => void,
  ) {}

  get first(): CallContext | undefined {
    return this.waiters.peek()?.value.context;
  }

  /** Resolves with what `admitFirst` hands over, or with undefined if the call was stopped. */
  join(context: CallContext): Promise<Ticket | undefined> {
    return new Promise((resume) => {
      const entry = this.waiters.push(0, { context, since: this.clock.now(), resume });
      context.stop.listener = () => {
        this.waiters.remove(entry);
        this.release(entry.value, undefined);
        this.onLeave?.();
      };
    });
  }

  admitFirst(ticket: Ticket): void {
    this.release(this.waiters.pop() as Waiter<Ticket>, ticket);
  }

  private release({ context, since, resume }: Waiter<Ticket>, ticket: Ticket | undefined): void {
    context.stop.listener = undefined;
    context.observer.waited?.({ reason: this.reason, ms: this.clock.now() - since });
    resume(ticket);
  }
}
