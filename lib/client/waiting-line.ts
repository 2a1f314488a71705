import type { Clock } from '../time/clock.ts';
import type { CallContext } from './call.ts';

export type Resolve<Value> = (value: Value | Promise<Value>) => void;

/** Linked to its neighbours, so that leaving takes the same time wherever it stands in a line of millions. */
interface Waiter<Value> {
  context: CallContext;
  since: number;
  resolve: Resolve<Value>;
  ahead: Waiter<Value> | undefined;
  behind: Waiter<Value> | undefined;
}

/** Calls waiting their turn, first come first served. A call that is stopped leaves the line. */
export class WaitingLine<Ticket, Value> {
  private head: Waiter<Value> | undefined;
  private tail: Waiter<Value> | undefined;

  constructor(
    private readonly reason: 'gate' | 'limiter',
    private readonly clock: Clock,
    /** Gets each call as it leaves the line, with no ticket if it was stopped, and settles its `join`. */
    private readonly resume: (
      resolve: Resolve<Value>,
      ticket: Ticket | undefined,
      context: CallContext,
    ) => void,
    private readonly onLeave?: () => void,
  ) {}

  get first(): CallContext | undefined {
    return this.head?.context;
  }

  join(context: CallContext): Promise<Value> {
    return new Promise((resolve) => {
      const waiter = { context, since: this.clock.now(), resolve, ahead: this.tail, behind: undefined };
      if (this.tail) this.tail.behind = waiter;
      else this.head = waiter;
      this.tail = waiter;
      context.stop.listener = this.leave.bind(this, waiter);
    });
  }

  admitFirst(ticket: Ticket): void {
    this.release(this.head as Waiter<Value>, ticket);
  }

  private leave(waiter: Waiter<Value>): void {
    this.release(waiter, undefined);
    this.onLeave?.();
  }

  private release(waiter: Waiter<Value>, ticket: Ticket | undefined): void {
    const { context, since, resolve, ahead, behind } = waiter;
    if (ahead) ahead.behind = behind;
    else this.head = behind;
    if (behind) behind.ahead = ahead;
    else this.tail = ahead;
    // Left linked, one old waiter would keep all that came after it from being collected young.
    waiter.behind = undefined;
    context.stop.listener = undefined;
    context.observer.waited?.({ reason: this.reason, ms: this.clock.now() - since });
    this.resume(resolve, ticket, context);
  }
}
