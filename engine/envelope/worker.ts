import type { Clock } from '../../lib/time/clock.ts';
import { type Envelope, locationOf } from './envelope.ts';
import type { Item, Place } from './item.ts';
import { type ItemObserver, Lane, type WorkerContext } from './lane.ts';
import { Timers } from './timers.ts';

/** With no envelope a refusal is a visible failure, an open call is visible, and a crash keeps nothing. */
const NO_ENVELOPE: Envelope = {};

export interface Host<T extends Item> extends ItemObserver<T> {
  /** Classes that are given the same object share its queue. */
  envelopeFor(className: string): Envelope | undefined;
  /** Called at each start, since a client's gates and budgets do not survive a crash either. */
  connect(): WorkerContext<T>['perform'];
  /** Nothing is running and nothing is scheduled. */
  idle(): void;
  failed(error: unknown): void;
}

export interface OpenItem<T> {
  item: T;
  place: Place;
  stepsDone: number;
  /** Where it can be seen, if anywhere. */
  location: string | undefined;
}

/** Takes accepted items through their steps, each under its class's envelope. */
export class Worker<T extends Item> {
  private readonly lanes = new Map<Envelope | undefined, Lane<T>>();
  private readonly context: WorkerContext<T>;
  private running = 0;
  private outages = 0;

  constructor(
    private readonly host: Host<T>,
    clock: Clock,
  ) {
    const checkIdle = (): void => {
      if (this.isIdle) host.idle();
    };
    this.context = {
      timers: new Timers(clock, checkIdle),
      outsideTimers: new Timers(clock, checkIdle),
      observer: host,
      perform: host.connect(),
      callStarted: () => this.running++,
      callEnded: () => {
        this.running--;
        checkIdle();
      },
      failed: (error) => host.failed(error),
    };
  }

  get isIdle(): boolean {
    return this.running === 0 && this.context.timers.size === 0 && this.context.outsideTimers.size === 0;
  }

  accept(item: T): void {
    const envelope = this.host.envelopeFor(item.className);
    let lane = this.lanes.get(envelope);
    if (!lane) {
      lane = new Lane(envelope ?? NO_ENVELOPE, this.context);
      this.lanes.set(envelope, lane);
    }
    lane.accept(item, this.outages === 0);
  }

  /** Only what the envelopes preserve survives. Items that arrive meanwhile wait in the inbox. */
  crashAt(time: number, downMs: number): void {
    const { outsideTimers } = this.context;
    outsideTimers.at(time, () => {
      if (this.outages++ === 0) this.crash();
      outsideTimers.at(time + downMs, () => {
        if (--this.outages === 0) this.restart();
      });
    });
  }

  /** Every open item that the worker still knows of. */
  *open(): Generator<OpenItem<T>> {
    for (const [envelope, lane] of this.lanes) {
      for (const { item, place, stepsDone } of lane.entries.values()) {
        yield { item, place, stepsDone, location: locationOf(envelope, place) };
      }
    }
  }

  /** Abandons whatever is open, at the end of a run. */
  close(): void {
    this.outages++;
    this.crash();
    this.context.outsideTimers.cancelAll();
  }

  private crash(): void {
    this.context.timers.cancelAll();
    for (const lane of this.lanes.values()) lane.crash();
  }

  private restart(): void {
    this.context.perform = this.host.connect();
    for (const lane of this.lanes.values()) lane.restart();
  }
}
