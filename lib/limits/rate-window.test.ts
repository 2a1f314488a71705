import fc from 'fast-check';
import { expect, test } from 'vitest';
import { rateWindow } from './rate-window.ts';

const KINDS = ['bucket', 'fixed', 'sliding'];

test.each([
  ['bucket', [50, 50, 50, 70, 90, 110, 130]],
  ['fixed', [50, 50, 50, 60, 60, 60, 120]],
  ['sliding', [50, 50, 50, 110, 110, 110, 170]],
])('a greedy caller from 50 s on, at 3 a minute in a %s window, is let in at %j s', (kind, expected) => {
  const window = rateWindow(kind, 3);
  let now = 50_000;
  const seconds = expected.map(() => {
    now += window.waitFor(1, now);
    window.take(1, now);
    return now / 1000;
  });
  expect(seconds).toEqual(expected);
});

test.each(KINDS)('%s: an estimate can be corrected, and more than the limit never fits', (kind) => {
  const window = rateWindow(kind, 100);
  window.amend(window.take(90, 0), 30, 0);
  expect([window.used(0), window.waitFor(70, 0), window.waitFor(101, 0)]).toEqual([
    30,
    0,
    Number.POSITIVE_INFINITY,
  ]);
  expect(window.resetIn(0)).toBe(kind === 'bucket' ? 18_000 : 60_000);
});

test.each(KINDS)('%s: waiting as long as told is enough, at any scale, and less is not', (kind) => {
  const shares = fc.array(fc.double({ min: 0.01, max: 1, noNaN: true }), { minLength: 5 });
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 1e9 }), fc.nat(1e9), shares, (limit, start, amounts) => {
      const window = rateWindow(kind, limit);
      let now = start / 3;
      for (const amount of amounts.map((share) => Math.ceil(share * limit))) {
        const wait = window.waitFor(amount, now);
        if (wait > 1) expect(window.waitFor(amount, now + wait - 1)).toBeGreaterThan(0);
        now += wait;
        expect(window.waitFor(amount, now)).toBe(0);
        window.take(amount, now);
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('a sliding window agrees with adding up the last minute, under a flood too', () => {
  fc.assert(
    fc.property(
      fc.array(fc.tuple(fc.nat(20_000), fc.integer({ min: 1, max: 6 })), { size: 'medium' }),
      (steps) => {
        const window = rateWindow('sliding', 10);
        const taken = [];
        let now = 0;
        for (const [gap, amount] of steps) {
          now += gap;
          const used = taken.reduce((sum, each) => sum + (each.now > now - 60_000 ? each.amount : 0), 0);
          expect(window.waitFor(amount, now) === 0).toBe(used + amount <= 10);
          window.take(amount, now);
          taken.push({ now, amount });
        }
      },
    ),
    { seed: 1 },
  );
});
