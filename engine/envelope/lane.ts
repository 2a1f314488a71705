import { causeOf, nameCause, type Outcome } from '../../lib/client/outcome.ts';
import { Stop } from '../../lib/client/stop.ts';
import { retryAfterOf } from '../../lib/client/triage.ts';
import { soon } from '../../lib/time/event-loop.ts';
import { dispositionFor } from './dispositions/choose.ts';
import type { Disposition, LaneControls } from './dispositions/disposition.ts';
import { type Envelope, signalsNoCapacity, visiblePending } from './envelope.ts';
import { FanOut } from './fan-out.ts';
import { type Ending, Entry, type Item, type Place, type Step } from './item.ts';
import type { Timers } from './timers.ts';
import { Watch } from './watch.ts';

const COMPLETED: Ending = { state: 'completed' };

/** What the world outside the worker hears of its items. */
export interface ItemObserver<T extends Item> {
  /** A call has come back, even one that was stopped. */
  called?(item: T, step: number, outcome: Outcome): void;
  ended(item: T, ending: Ending, stepsDone: number): void;
  /** The owner of the item's pending location is told that it is overdue. */
  alerted(item: T): void;
  moved(item: T, place: Place): void;
  /** For drawing only, never for counting: no real system would tell of this. */
  vanished(item: T, reason: string, stepsDone: number): void;
}

export interface WorkerContext<T extends Item> {
  /** The worker's own timers, which a crash cancels. */
  timers: Timers;
  /** Timers of whatever watches the pending location, which outlive a crash. */
  outsideTimers: Timers;
  observer: ItemObserver<T>;
  perform(item: T, step: number, stop: Stop, idempotencyKey: string | undefined): Promise<Outcome>;
  /** Between these two the worker does not count as idle. */
  callStarted(): void;
  callEnded(): void;
  failed(error: unknown): void;
}

/** The open items under one envelope. An item is in `entries` from its acceptance until it ends or is lost. */
export class Lane<T extends Item> implements LaneControls {
  readonly timers: Timers;
  readonly entries = new Map<T, Entry<T>>();
  readonly isVisible: boolean;
  private readonly watch: Watch<T> | undefined;
  private disposition: Disposition | undefined;
  private positions = 0;

  constructor(
    private readonly envelope: Envelope,
    private readonly context: WorkerContext<T>,
  ) {
    const pending = visiblePending(envelope);
    this.timers = context.timers;
    this.isVisible = pending !== undefined;
    if (pending?.owner !== undefined && pending.alertAfter !== undefined)
      this.watch = new Watch(this.entries, pending.alertAfter, context.outsideTimers, (item) =>
        context.observer.alerted(item),
      );
    this.disposition = this.freshDisposition();
  }

  accept(item: T, isUp: boolean): void {
    const entry = new Entry(item);
    entry.position = this.positions++;
    this.entries.set(item, entry);
    this.watch?.update();
    if (isUp) this.takeUp(entry);
    else this.move(entry, 'inbox');
  }

  crash(): void {
    for (const entry of this.entries.values()) {
      entry.stop?.fire({ type: 'cancelled' });
      if (entry.place === 'inbox') continue;
      if (!this.preserves('item')) this.lose(entry, 'not preserved in a crash');
      else {
        this.forgetUnpreserved(entry);
        if (entry.place === 'running') this.move(entry, 'retrying');
      }
    }
    this.disposition = this.freshDisposition();
  }

  restart(): void {
    for (const entry of [...this.entries.values()].sort((a, b) => a.position - b.position)) {
      // Making room for one item may have ended another.
      if (this.entries.has(entry.item)) this.takeUp(entry);
    }
  }

  run = (entry: Entry): void => {
    const stop = new Stop();
    stop.deadlineAt = entry.knownDueAt;
    entry.stop = stop;
    this.move(entry, 'running');
    this.takeStep(entry as Entry<T>, stop);
  };

  move(entry: Entry, place: Place): void {
    entry.place = place;
    this.context.observer.moved(entry.item as T, place);
  }

  end(entry: Entry, ending: Ending): void {
    this.remove(entry as Entry<T>);
    this.context.observer.ended(entry.item as T, ending, entry.stepsDone);
    this.disposition?.forget?.(entry);
  }

  failIfTooLate(entry: Entry, waitMs: number, destination?: string): boolean {
    if (this.timers.now() + waitMs < entry.knownDueAt) return false;
    this.end(entry, { state: 'failed', reason: 'refused, with a wait past its deadline', destination });
    return true;
  }

  private takeUp(entry: Entry<T>): void {
    const { disposition, timers } = this;
    if (entry.dueAt <= timers.now()) {
      this.cancel(entry);
      return;
    }
    if (Number.isFinite(entry.dueAt)) entry.deadlineTimer = timers.at(entry.dueAt, () => this.cancel(entry));
    if (entry.place !== 'inbox' && disposition) disposition.recover(entry);
    else if (disposition?.admit) disposition.admit(entry);
    else this.run(entry);
  }

  /** Not an async loop over the steps, whose frame would be the largest part of a waiting item's memory. */
  private takeStep(entry: Entry<T>, stop: Stop): void {
    const { item, stepsDone, finishedCalls } = entry;
    const { parallel = 1 } = item.steps[stepsDone] as Step;
    if (parallel === 1) {
      this.call(entry, stop, stepsDone, undefined);
      return;
    }
    const calls = Array.from({ length: parallel }, (_, branch) => stepsDone + branch);
    const left = calls.filter((call) => !finishedCalls?.has(call));
    const fanOut = new FanOut(stop, left.length);
    for (const [index, call] of left.entries()) this.call(entry, fanOut.stops[index] as Stop, call, fanOut);
  }

  private call(entry: Entry<T>, stop: Stop, step: number, fanOut: FanOut | undefined): void {
    const { item, restarts } = entry;
    const key = item.steps[step]?.sideEffect ? `item-${item.id}-${restarts}-${step}` : undefined;
    const after = this.afterCall.bind(this, entry, stop, step, fanOut);
    this.context.callStarted();
    this.context.perform(item, step, stop, key).then(after, this.context.failed);
  }

  private afterCall(
    entry: Entry<T>,
    stop: Stop,
    step: number,
    fanOut: FanOut | undefined,
    outcome: Outcome,
  ): void {
    try {
      this.context.observer.called?.(entry.item, step, outcome);
      // Other calls that this one's end has woken go first. The rows of a seed depend on this order.
      soon(() => this.settle(entry, stop, step, outcome, fanOut));
    } catch (error) {
      this.context.failed(error);
    }
  }

  private settle(entry: Entry<T>, stop: Stop, step: number, outcome: Outcome, fanOut?: FanOut): void {
    try {
      // If it was stopped, a crash, the deadline or the failure of a call beside it has dealt with the item.
      if (!stop.cause) this.goOn(entry, step, outcome, fanOut);
      this.context.callEnded();
    } catch (error) {
      this.context.failed(error);
    }
  }

  private goOn(entry: Entry<T>, index: number, outcome: Outcome, fanOut: FanOut | undefined): void {
    const cause = causeOf(outcome);
    if (cause && !signalsNoCapacity(this.envelope, cause)) {
      if (fanOut) entry.stop?.fire({ type: 'cancelled' });
      this.end(entry, { state: 'failed', reason: nameCause(cause) });
      return;
    }
    if (outcome.kind === 'truncated') entry.tag = 'max_tokens';
    const step = entry.item.steps[index] as Step;
    if (fanOut) {
      if (!cause) entry.finishedCalls = (entry.finishedCalls ?? new Set<number>()).add(index);
      // A refusal lets the calls beside it finish, since their answers may be kept.
      fanOut.cameBack(outcome, this.timers.now());
      if (!fanOut.isOver) return;
      if (fanOut.wasRefused) this.refused(entry, step, fanOut.waitAt(this.timers.now()));
      else this.pass(entry, step);
    } else if (cause) this.refused(entry, step, retryAfterOf(cause) ?? 0);
    else this.pass(entry, step);
  }

  private pass(entry: Entry<T>, { parallel = 1 }: Step): void {
    entry.stepsDone += parallel;
    if (!entry.isFinished) this.takeStep(entry, entry.stop as Stop);
    else this.end(entry, entry.tag === undefined ? COMPLETED : { state: 'degraded', tag: entry.tag });
  }

  private refused(entry: Entry<T>, step: Step, retryAfterMs: number): void {
    const tag = this.disposition?.skip?.(step);
    if (tag !== undefined) {
      entry.tag = tag;
      this.pass(entry, step);
      return;
    }
    entry.refusals++;
    if (this.disposition) {
      this.forgetUnpreserved(entry);
      this.disposition.hold(entry, retryAfterMs);
    } else this.lose(entry, 'refused, with no disposition');
  }

  private cancel(entry: Entry<T>): void {
    entry.stop?.fire({ type: 'cancelled' });
    this.end(entry, { state: 'failed', reason: 'cancelled at its deadline', cancelled: true });
  }

  private forgetUnpreserved(entry: Entry<T>): void {
    if (!this.preserves('position')) entry.position = this.positions++;
    if (!this.preserves('steps')) entry.forgetProgress();
  }

  private lose(entry: Entry<T>, reason: string): void {
    this.remove(entry);
    this.context.observer.vanished(entry.item, reason, entry.stepsDone);
  }

  private remove(entry: Entry<T>): void {
    this.entries.delete(entry.item);
    this.timers.cancel(entry.deadlineTimer);
    this.watch?.update();
  }

  private preserves(what: 'item' | 'position' | 'steps'): boolean {
    return this.envelope.preserve?.includes(what) ?? false;
  }

  private freshDisposition(): Disposition | undefined {
    return this.envelope.disposition && dispositionFor(this.envelope.disposition, this);
  }
}
