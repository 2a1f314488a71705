import { Heap, type HeapEntry } from '../collections/heap.ts';
import type { Clock } from '../time/clock.ts';
import type { Call, CallContext } from './call.ts';

export type Resolve<Value> = (value: Value | Promise<Value>) => void;

/** Linked to its neighbours, so that leaving takes the same time wherever it stands in a line of millions. */
class Waiter<Value> {
  ahead: Waiter<Value> | undefined;
  behind: Waiter<Value> | undefined;

  constructor(
    readonly context: CallContext,
    /** Where it goes next, which differs in a line that several clients share. */
    readonly next: Call,
    readonly since: number,
    readonly resolve: Resolve<Value>,
    private readonly leave: (waiter: Waiter<Value>) => void,
  ) {}

  stopped(): void {
    this.leave(this);
  }
}

/** The waiters of one priority. */
interface Rank<Value> {
  head: Waiter<Value> | undefined;
  tail: Waiter<Value> | undefined;
}

/** Calls waiting their turn: by priority, then first come first served. A call that is stopped leaves. */
export class WaitingLine<Ticket, Value> {
  private readonly ranks = new Heap<Rank<Value>>();
  private readonly byPriority = new Map<number, HeapEntry<Rank<Value>>>();

  constructor(
    private readonly reason: 'gate' | 'limiter',
    private readonly clock: Clock,
    /** Gets each call as it leaves the line, with no ticket if it was stopped, and settles its `join`. */
    private readonly resume: (
      resolve: Resolve<Value>,
      ticket: Ticket | undefined,
      context: CallContext,
      next: Call,
    ) => void,
    private readonly onLeave?: () => void,
  ) {}

  get first(): CallContext | undefined {
    return this.ranks.peek()?.value.head?.context;
  }

  join(context: CallContext, next: Call, since = this.clock.now()): Promise<Value> {
    return new Promise((resolve) => {
      const rank = this.rankOf(context).value;
      const waiter = new Waiter(context, next, since, resolve, this.leave);
      waiter.ahead = rank.tail;
      if (rank.tail) rank.tail.behind = waiter;
      else rank.head = waiter;
      rank.tail = waiter;
      context.stop.listener = waiter;
    });
  }

  admitFirst(ticket: Ticket): void {
    this.release(this.ranks.peek()?.value.head as Waiter<Value>, ticket);
  }

  private rankOf({ priority = 0 }: CallContext): HeapEntry<Rank<Value>> {
    let entry = this.byPriority.get(priority);
    if (!entry) {
      entry = this.ranks.push(-priority, { head: undefined, tail: undefined });
      this.byPriority.set(priority, entry);
    }
    return entry;
  }

  private readonly leave = (waiter: Waiter<Value>): void => {
    this.release(waiter, undefined);
    this.onLeave?.();
  };

  private release(waiter: Waiter<Value>, ticket: Ticket | undefined): void {
    const { context, next, since, resolve, ahead, behind } = waiter;
    const entry = this.rankOf(context);
    const rank = entry.value;
    if (ahead) ahead.behind = behind;
    else rank.head = behind;
    if (behind) behind.ahead = ahead;
    else rank.tail = ahead;
    if (!rank.head) {
      this.ranks.remove(entry);
      this.byPriority.delete(context.priority ?? 0);
    }
    // Left linked, one old waiter would keep all that came after it from being collected young.
    waiter.behind = undefined;
    context.stop.listener = undefined;
    context.observer.waited?.({ reason: this.reason, ms: this.clock.now() - since });
    this.resume(resolve, ticket, context, next);
  }
}
