// Every source of time and randomness that other people's code may reach for, and what stands in for it.

import crypto from 'node:crypto';
import timers from 'node:timers';
import promises from 'node:timers/promises';
import type { Clock } from '../../lib/time/clock.ts';
import type { Random } from '../../lib/time/random.ts';
import { nodeDelay, TimerHandle, timeoutSignal, wait } from './timers.ts';

export interface World {
  readonly clock: Clock;
  readonly random: Random;
  /** Apart from `random`, so that making an id does not shift a backoff. */
  readonly secureRandom: Random;
  /** The clock, for a client that is about to read the time. */
  read(): Clock;
  /** The clock, for a client that is about to wait for no time at all. */
  yield(): Clock;
}

/** Returned by a stand-in to have the real function called after all. */
export const PASS: unique symbol = Symbol('pass');
export type StandIn = (this: unknown, ...args: never[]) => unknown;
/** The objects that hold some functions, and a stand-in for each under its name. */
export type StandIns = [owners: object[], functions: Record<string, StandIn>][];

type Callback = (...args: unknown[]) => void;
type Abortable = { signal?: AbortSignal } | undefined;

export function standInsFor(world: World): StandIns {
  const { clock } = world;
  const date = (): number => Math.floor(world.read().date());
  const nanoseconds = (): bigint => BigInt(Math.round(world.read().now() * 1e6));
  const clear = (handle: unknown): unknown => (TimerHandle.clear(clock, handle) ? undefined : PASS);
  const set =
    (repeats: boolean) =>
    (callback: Callback, ms: unknown, ...args: unknown[]): TimerHandle =>
      new TimerHandle(clock, nodeDelay(ms), repeats, () => callback(...args));
  function fill<View extends ArrayBufferView>(view: View): View {
    const bytes = new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
    for (const index of bytes.keys()) bytes[index] = world.secureRandom() * 256;
    return view;
  }
  const deliver = (value: unknown, callback?: Callback): unknown =>
    callback ? void world.yield().after(0, () => callback(null, value)) : value;

  return [
    [
      [globalThis, timers],
      {
        setTimeout: set(false),
        setInterval: set(true),
        setImmediate: (callback: Callback, ...args: unknown[]) =>
          new TimerHandle(world.yield(), 0, false, () => callback(...args)),
        clearTimeout: clear,
        clearInterval: clear,
        clearImmediate: clear,
      },
    ],
    [
      [promises],
      {
        setTimeout: (ms: unknown, value: unknown, options: Abortable) =>
          wait(clock, nodeDelay(ms), value, options?.signal),
        setImmediate: (value: unknown, options: Abortable) => wait(world.yield(), 0, value, options?.signal),
      },
    ],
    [
      [promises.scheduler],
      {
        wait: (ms: unknown, options: Abortable) => wait(clock, nodeDelay(ms), undefined, options?.signal),
        yield: () => wait(world.yield(), 0),
      },
    ],
    [[AbortSignal], { timeout: (ms: number) => timeoutSignal(clock, ms) }],
    [[Date], { now: date }],
    [
      [globalThis],
      {
        // With `new`, a stand-in gets the class as `this`.
        Date(...args: unknown[]) {
          if (args.length > 0) return PASS;
          return typeof this === 'function'
            ? Reflect.construct(Date, [date()], this)
            : String(new Date(date()));
        },
      },
    ],
    [[performance], { now: () => world.read().now() }],
    [[process.hrtime], { bigint: nanoseconds }],
    [
      [process],
      {
        uptime: () => world.read().now() / 1000,
        hrtime([seconds, rest]: [number, number] = [0, 0]) {
          const elapsed = nanoseconds() - BigInt(seconds) * 1_000_000_000n - BigInt(rest);
          return [Number(elapsed / 1_000_000_000n), Number(elapsed % 1_000_000_000n)];
        },
      },
    ],
    [[Math], { random: world.random }],
    [[crypto.webcrypto], { getRandomValues: fill }],
    [
      [crypto],
      {
        randomBytes: (size: number, callback?: Callback) => deliver(fill(Buffer.alloc(size)), callback),
        randomInt(...args: unknown[]) {
          const callback = typeof args.at(-1) === 'function' ? (args.pop() as Callback) : undefined;
          if (typeof args.at(-1) !== 'number') return PASS;
          const [min = 0, max = 0] = (args.length === 1 ? [0, ...args] : args) as number[];
          return deliver(min + Math.floor(world.secureRandom() * (max - min)), callback);
        },
      },
    ],
  ];
}
