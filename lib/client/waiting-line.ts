import type { Clock } from '../time/clock.ts';
import type { CallContext } from './call.ts';

/** Linked to its neighbours, so that leaving takes the same time wherever it stands in a line of millions. */
interface Waiter<Ticket> {
  context: CallContext;
  since: number;
  resume(ticket: Ticket | undefined): void;
  ahead: Waiter<Ticket> | undefined;
  behind: Waiter<Ticket> | undefined;
}

/** Calls waiting their turn, first come first served. A call that is stopped leaves the line. */
export class WaitingLine<Ticket> {
  private head: Waiter<Ticket> | undefined;
  private tail: Waiter<Ticket> | undefined;

  constructor(
    private readonly reason: 'gate' | 'limiter',
    private readonly clock: Clock,
    private readonly onLeave?: () => void,
  ) {}

  get first(): CallContext | undefined {
    return this.head?.context;
  }

  /** Resolves with what `admitFirst` hands over, or with undefined if the call was stopped. */
  join(context: CallContext): Promise<Ticket | undefined> {
    return new Promise((resume) => {
      const waiter = { context, since: this.clock.now(), resume, ahead: this.tail, behind: undefined };
      if (this.tail) this.tail.behind = waiter;
      else this.head = waiter;
      this.tail = waiter;
      context.stop.listener = this.leave.bind(this, waiter);
    });
  }

  admitFirst(ticket: Ticket): void {
    this.release(this.head as Waiter<Ticket>, ticket);
  }

  private leave(waiter: Waiter<Ticket>): void {
    this.release(waiter, undefined);
    this.onLeave?.();
  }

  private release(waiter: Waiter<Ticket>, ticket: Ticket | undefined): void {
    const { context, since, resume, ahead, behind } = waiter;
    if (ahead) ahead.behind = behind;
    else this.head = behind;
    if (behind) behind.ahead = ahead;
    else this.tail = ahead;
    // Left linked, one old waiter would keep all that came after it from being collected young.
    waiter.behind = undefined;
    context.stop.listener = undefined;
    context.observer.waited?.({ reason: this.reason, ms: this.clock.now() - since });
    resume(ticket);
  }
}
