// Runs code that takes no clock, such as an SDK, on the virtual one.
//
// A run is a series of slices. Each starts in a task of its own and never returns to the event loop, so
// nothing else in the thread can run inside it. The globals are replaced for a slice and restored after it.

import { AsyncLocalStorage } from 'node:async_hooks';
import { syncBuiltinESMExports } from 'node:module';
import { InputError } from '../../lib/input/errors.ts';
import { type Random, Streams } from '../../lib/time/random.ts';
import { VirtualClock } from '../../lib/time/virtual-clock.ts';
import { PASS, type StandIn, type StandIns, standInsFor, type World } from './sources.ts';

/** Fewer than the clock takes before it yields to the event loop by itself. */
const STEPS_IN_A_SLICE = 20_000;
/** Past these a client is polling for a time or an event that cannot come until it stops. */
const MOST_READINGS_IN_A_STEP = 2_000_000;
const MOST_YIELDS_AT_ONE_INSTANT = 500_000;

const realSetImmediate = setImmediate;
/** Whose stand-ins apply: by slice while running, and by async context while loading, which does I/O. */
let running: Ambient | undefined;
const loading = new AsyncLocalStorage<Ambient>();
let loads = 0;

/** The client has reached for something that virtual time cannot cover. */
export class RealWorldError extends InputError {
  constructor(readonly deed: string) {
    super(`the client ${deed}, which the virtual clock cannot simulate. Use --clock real.`);
  }
}

export class Ambient implements World {
  readonly random: Random;
  readonly secureRandom: Random;
  private readonly standIns: StandIns;
  private readings = 0;
  private yields = { at: 0, count: 0 };
  private ticks = 0;
  private refusal: RealWorldError | undefined;

  /** `extras` replace more than time and randomness. */
  constructor(
    readonly clock: VirtualClock,
    streams: Streams,
    extras: StandIns = [],
  ) {
    this.random = streams.for('ambient').random();
    this.secureRandom = streams.for('ambient-secure').random();
    const nextTick = (): unknown => {
      this.ticks++;
      return PASS;
    };
    this.standIns = [...standInsFor(this), [[process], { nextTick }], ...extras];
  }

  /**
   * Loads code in real time, but so that a function which it keeps, as in `const { now } = Date`, follows
   * the virtual clock in any later run.
   */
  static async loadInRealTime<T>(work: () => Promise<T>, extras: StandIns = []): Promise<T> {
    const restore = new Ambient(new VirtualClock(), Streams.fromSeed(0), extras).replace();
    return work().finally(restore);
  }

  get isRunning(): boolean {
    return running === this;
  }

  read(): VirtualClock {
    if (++this.readings > MOST_READINGS_IN_A_STEP) throw this.refuse('waits by spinning on the time');
    return this.clock;
  }

  yield(): VirtualClock {
    const at = this.clock.now();
    if (at !== this.yields.at) this.yields = { at, count: 0 };
    if (++this.yields.count > MOST_YIELDS_AT_ONE_INSTANT) this.refuse('waits by spinning on setImmediate');
    return this.clock;
  }

  /** Ends the run at its next step, even if the client catches the error that is returned. */
  refuse(deed: string): RealWorldError {
    this.refusal ??= new RealWorldError(deed);
    return this.refusal;
  }

  /** Loads code whose top level is to see this clock. Time stands still meanwhile. */
  async load<T>(work: () => Promise<T>): Promise<T> {
    const restore = this.replace();
    loads++;
    try {
      return await loading.run(this, work);
    } finally {
      restore();
      // While it is enabled, every promise in the thread pays for it.
      if (--loads === 0) loading.disable();
    }
  }

  /** As the clock's own `run`, for work that must also start under the stand-ins. */
  async run<T>(start: () => Promise<T>): Promise<T> {
    let work: Promise<[T]> | undefined;
    for (;;) {
      await new Promise((resolve) => realSetImmediate(resolve));
      const restore = this.replace();
      running = this;
      try {
        work ??= start().then((value) => [value]);
        const result = await this.slice(work).finally(() => {
          if (this.refusal) throw this.refusal;
        });
        if (result) return result[0];
      } finally {
        await this.drain();
        running = undefined;
        restore();
      }
    }
  }

  private slice<T>(work: Promise<T>): Promise<T | undefined> {
    let steps = 0;
    let end: (nothing: undefined) => void;
    const ended = new Promise<undefined>((resolve) => {
      end = resolve;
    });
    return this.clock.run(Promise.race([work, ended]), () => {
      if (this.refusal) throw this.refusal;
      // One tick is the clock's own. After any other, as in Node's streams, the client may not be at rest.
      if (this.ticks > 1) this.clock.after(0, () => {});
      this.ticks = 0;
      this.readings = 0;
      if (++steps === STEPS_IN_A_SLICE) end(undefined);
    });
  }

  private async drain(): Promise<void> {
    do {
      this.ticks = 0;
      await new Promise((resolve) => process.nextTick(resolve));
    } while (this.ticks > 1);
  }

  /** Puts a switch in the place of each function that has a stand-in, and returns what takes them away. */
  private replace(): () => void {
    const releases: (() => void)[] = [];
    for (const [row, [owners, functions]] of this.standIns.entries()) {
      for (const owner of owners) {
        for (const name of Object.keys(functions)) {
          releases.push(hold(owner, name, () => Ambient.currentStandIn(row, name)));
        }
      }
    }
    // Named imports of Node's own modules are copies, which this brings up to date.
    syncBuiltinESMExports();
    return () => {
      for (const release of releases.reverse()) release();
      syncBuiltinESMExports();
    };
  }

  /**
   * A switch outlives the run that made it, so each call asks whose turn it is. Every run lists its stand-ins
   * in the same rows. Outside a run or a load there is none, and the real function is called.
   */
  private static currentStandIn(row: number, name: string): StandIn | undefined {
    const current = running ?? loading.getStore();
    const [, functions] = current?.standIns[row] ?? [];
    return functions?.[name];
  }
}

/** A proxy in the place of a real function, which sends each call to the current stand-in, if there is one. */
interface Switch {
  real: StandIn;
  proxy: StandIn;
  holders: number;
  /** False if the real function was inherited. */
  isOwn: boolean;
}

/** Kept from run to run, because a new function in a hot place makes V8 compile its callers again. */
const switches = new Map<object, Map<string, Switch>>();

function hold(owner: object, name: string, standIn: () => StandIn | undefined): () => void {
  const byName = switches.get(owner) ?? new Map<string, Switch>();
  const real = Reflect.get(owner, name);
  const known = byName.get(name);
  const held =
    known && (known.holders > 0 || known.real === real)
      ? known
      : { real, proxy: proxyOf(real, standIn), holders: 0, isOwn: Object.hasOwn(owner, name) };
  switches.set(owner, byName.set(name, held));
  if (held.holders++ === 0) Reflect.set(owner, name, held.proxy);
  return () => {
    if (--held.holders > 0) return;
    if (held.isOwn) Reflect.set(owner, name, held.real);
    else Reflect.deleteProperty(owner, name);
  };
}

function proxyOf(real: StandIn, standIn: () => StandIn | undefined): StandIn {
  const ask = (self: unknown, args: unknown[]): unknown => {
    const chosen = standIn();
    return chosen ? Reflect.apply(chosen, self, args) : PASS;
  };
  return new Proxy(real, {
    apply(_, self, args) {
      const result = ask(self, args);
      return result === PASS ? Reflect.apply(real, self, args) : result;
    },
    construct(_, args, target) {
      const result = ask(target, args);
      return result === PASS ? Reflect.construct(real, args, target) : result;
    },
  });
}
