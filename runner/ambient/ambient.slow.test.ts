import crypto from 'node:crypto';
import timers from 'node:timers';
import promises from 'node:timers/promises';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { Streams } from '../../lib/time/random.ts';
import { VirtualClock } from '../../lib/time/virtual-clock.ts';
import { NODE_LOOP } from '../stages/node-loop.ts';
import { Ambient } from './ambient.ts';

const world = (seed = 1) => new Ambient(new VirtualClock(NODE_LOOP), Streams.fromSeed(seed));
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const sources = () => [
  ...[setTimeout, clearTimeout, setInterval, setImmediate, timers.setTimeout, promises.setTimeout],
  ...[Date, Date.now, performance.now, process.hrtime, process.hrtime.bigint, process.nextTick],
  ...[AbortSignal.timeout, Math.random, crypto.randomInt, crypto.webcrypto.getRandomValues],
];

test.each([
  ['setTimeout', () => sleep(3_600_000)],
  ['node:timers', () => new Promise((resolve) => timers.setTimeout(resolve, 3_600_000))],
  ['node:timers/promises', () => promises.setTimeout(3_600_000)],
  ['the scheduler', () => promises.scheduler.wait(3_600_000)],
  ['a promisified setTimeout', () => promisify(setTimeout)(3_600_000)],
  [
    'AbortSignal.timeout',
    () => new Promise((resolve) => AbortSignal.timeout(3_600_000).addEventListener('abort', resolve)),
  ],
])('an hour through %s passes on every way of reading the time', async (_, waitAnHour) => {
  const read = () => [
    ...[
      Date.now(),
      Date.parse(new Date().toISOString()),
      Date.parse(Date()),
      performance.now(),
      process.uptime() * 1000,
    ],
    ...[Number(process.hrtime.bigint()) / 1e6, process.hrtime()[0] * 1000],
  ];
  const elapsed = await world().run(async () => {
    const before = read();
    await waitAnHour();
    return read().map((after, index) => after - before[index]);
  });
  expect(elapsed).toEqual(Array(7).fill(3_600_000));
});

test("timers behave as Node's own do", async () => {
  async function story() {
    const told = [];
    clearTimeout(setTimeout(() => told.push('cleared'), 1));
    clearTimeout(Number(setTimeout(() => told.push('cleared by number'), 1)));
    clearImmediate(setImmediate(() => told.push('cleared immediate')));
    await new Promise((resolve) => setTimeout((...args) => resolve(told.push(args)), Number.NaN, 'a', 'b'));
    await new Promise((resolve) => {
      const interval = setInterval(() => told.push('tick') === 4 && resolve(clearInterval(interval)), 1);
    });
    await new Promise((resolve) => {
      const timer = setTimeout(() => (told.push('fired') === 5 ? timer.refresh() : resolve()), 1);
    });
    const signal = AbortSignal.timeout(1);
    await promises
      .setTimeout(60_000, 0, { signal })
      .catch((error) => told.push(error.name, error.cause.name));
    await sleep(5);
    return [...told, new Date(5).getTime(), new (class extends Date {})() instanceof Date];
  }
  expect(await world().run(story)).toEqual(await story());
});

test('randomness follows the seed, and ids do not shift Math.random', async () => {
  const draw = async () => [
    crypto.randomInt(10, 1e9),
    crypto.randomBytes(4).toString('hex'),
    [...globalThis.crypto.getRandomValues(new Uint32Array(2))],
    Math.random(),
  ];
  const first = await world(1).run(draw);
  expect(await world(1).run(draw)).toEqual(first);
  for (const [index, value] of (await world(2).run(draw)).entries()) expect(value).not.toEqual(first[index]);
  expect(await world(1).run(async () => Math.random())).toBe(first[3]);
});

test('everything is restored, also after a failure and after runs that overlap', async () => {
  const before = sources();
  const during = await world().run(async () => sources());
  expect(during.filter((source, index) => source === before[index])).toEqual([]);
  await expect(world().run(() => Promise.reject(new Error('broken')))).rejects.toThrow('broken');
  await Promise.all([world().load(async () => {}), world().run(() => sleep(5))]);
  expect(sources().filter((source, index) => source !== before[index])).toEqual([]);
});

test('other code in the thread keeps real time while long runs overlap', async () => {
  const real = Date.now;
  const seen = [];
  let isOver = false;
  const watch = () => {
    seen.push(Date.now === real);
    if (!isOver) setImmediate(watch);
  };
  watch();
  const count = (ms) => async () => {
    for (let step = 0; step < 70_000; step++) await sleep(ms);
    return performance.now();
  };
  expect(await Promise.all([world().run(count(1)), world().run(count(2))])).toEqual([70_000, 140_000]);
  isOver = true;
  expect(seen.length).toBeGreaterThan(3);
  expect(seen).not.toContain(false);
});

test('a load sees virtual time across real I/O, and its neighbours do not', async () => {
  let resume = () => {};
  const loading = world().load(async () => {
    await new Promise((resolve) => {
      resume = resolve;
    });
    return performance.now();
  });
  await sleep(2);
  expect(performance.now()).toBeGreaterThan(0);
  resume();
  expect(await loading).toBe(0);
});

test('a function kept at load follows a later run, and real time outside it', async () => {
  const { now } = await Ambient.loadInRealTime(async () => ({ now: Date.now }));
  expect(await world().run(async () => now())).toBe(new VirtualClock(NODE_LOOP).date());
  expect(Math.abs(now() - Date.now())).toBeLessThan(5000);
});

test('time waits for a chain of ticks', async () => {
  const time = await world().run(async () => {
    setTimeout(() => {}, 1000);
    for (let hop = 0; hop < 20; hop++) await new Promise((resolve) => process.nextTick(resolve));
    return performance.now();
  });
  expect(time).toBe(0);
});

test('polling with setImmediate is refused', async () => {
  const poll = async () => {
    while (performance.now() < 10) await promises.setImmediate();
  };
  await expect(world().run(poll)).rejects.toThrow('--clock real');
});

test('spinning on the time is refused, even if the error is swallowed', async () => {
  const spin = async () => {
    try {
      while (performance.now() < 10);
    } catch {}
  };
  await expect(world().run(spin)).rejects.toThrow('--clock real');
});
