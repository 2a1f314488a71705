import { setTimeout as realSleep } from 'node:timers/promises';
import { describe, expect, test, vi } from 'vitest';
import { RealClock } from './real-clock.ts';
import { StuckError, VirtualClock } from './virtual-clock.ts';

describe.each([VirtualClock, RealClock])('$name', (Kind) => {
  const run = (clock, work) => clock.run?.(work) ?? work;

  test('fires by due time, then in the order set, and never early or at once', async () => {
    const clock = new Kind();
    const fired = [];
    const start = clock.now();
    // A time that has passed counts as now, so time stands still while the timers are set.
    const now = vi.spyOn(clock, 'now').mockReturnValue(start);
    for (const [name, ms] of Object.entries({ c: 9, a: 3, d: 9, b: 3.5 })) {
      clock.at(start + ms, () => fired.push([name, clock.now() >= start + ms]));
    }
    clock.at(-5, () => fired.push(['past', true]));
    now.mockRestore();
    expect(fired).toEqual([]);
    await run(clock, clock.sleep(10));
    expect(fired).toEqual(['past', 'a', 'b', 'c', 'd'].map((name) => [name, true]));
  });

  test('a timer can be cancelled, twice, and by one that is due with it', async () => {
    const clock = new Kind();
    const fired = [];
    const due = clock.now() + 2;
    clock.at(due, () => [1, 2].map(() => clock.cancel(second)));
    const second = clock.at(due, () => fired.push('second'));
    await run(clock, clock.sleep(5));
    expect([fired, clock.pendingTimers]).toEqual([[], 0]);
  });
});

describe('the virtual clock', () => {
  test('lets every promise settle before time moves', async () => {
    const clock = new VirtualClock();
    clock.after(1, () => {});
    const work = async () => {
      for (let turn = 0; turn < 1000; turn++) await null;
      const before = clock.now();
      await clock.sleep(86_400_000);
      return [before, clock.now(), new Date(clock.date()).toISOString()];
    };
    expect(await clock.run(work())).toEqual([0, 86_400_000, '2026-01-02T00:00:00.000Z']);
  });

  test('waits for promises after every timer but a quiet one that has woken nothing', async () => {
    const clock = new VirtualClock();
    const seen = [];
    const notes = [[], ['noteQuiet'], ['noteQuiet', 'noteWake'], ['noteWake', 'noteQuiet']];
    for (const [time, said] of notes.entries()) {
      clock.at(time, () => {
        for (const note of said) clock[note]();
        queueMicrotask(() => seen.push(clock.now()));
      });
    }
    await clock.run(clock.sleep(10));
    expect(seen).toEqual([0, 2, 2, 3]);
  });

  test('stops with the work, and leaves later timers unfired', async () => {
    const clock = new VirtualClock();
    clock.after(20, () => {});
    await clock.run(clock.sleep(10));
    await realSleep(1);
    expect([clock.now(), clock.pendingTimers]).toEqual([10, 1]);
  });

  test('says when the work can never finish', async () => {
    const clock = new VirtualClock();
    await expect(clock.run(clock.sleep(Number.POSITIVE_INFINITY))).rejects.toThrow(StuckError);
    await expect(new VirtualClock().run(new Promise(() => {}))).rejects.toThrow(StuckError);
  });

  test('hands on what a timer throws', async () => {
    const clock = new VirtualClock();
    clock.after(1, () => JSON.parse('{'));
    await expect(clock.run(clock.sleep(2))).rejects.toThrow(SyntaxError);
  });

  test('gives the event loop turns, so that an endless run can be interrupted', async () => {
    const clock = new VirtualClock();
    const interruption = AbortSignal.timeout(1);
    const tick = () => clock.after(1, tick);
    tick();
    await expect(clock.run(new Promise(() => {}), () => interruption.throwIfAborted())).rejects.toThrow(
      /timeout/,
    );
  });
});

describe('the real clock', () => {
  const nodeTimers = () => process.getActiveResourcesInfo().filter((kind) => kind === 'Timeout').length;

  test('holds the process open only while a timer is pending', () => {
    const clock = new RealClock();
    const before = nodeTimers();
    const timers = [clock.after(1000, () => {}), clock.after(2000, () => {})];
    expect(nodeTimers()).toBe(before + 1);
    for (const timer of timers) clock.cancel(timer);
    expect(nodeTimers()).toBe(before);
  });

  test("waits longer than Node's longest timeout", async () => {
    const clock = new RealClock();
    const setNodeTimer = vi.spyOn(globalThis, 'setTimeout');
    clock.after(2 ** 32, () => {});
    const delays = setNodeTimer.mock.calls.map(([, ms]) => ms);
    setNodeTimer.mockRestore();
    await realSleep(10);
    clock.close();
    // Node turns any longer delay into 1 ms, and the clock would wake a thousand times a second.
    expect(delays).toEqual([2 ** 31 - 1]);
    expect(clock.pendingTimers).toBe(1);
  });

  test('fires nothing once closed, even a timer that is already due', async () => {
    const clock = new RealClock();
    await new Promise((resolve) => {
      clock.at(0, () => resolve(clock.close()));
      clock.at(0, () => {});
    });
    await realSleep(10);
    expect(clock.pendingTimers).toBe(1);
  });
});
