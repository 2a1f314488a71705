import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Bins, Occupancy } from './bins.ts';

const HOUR = 3_600_000;
const STEP = 50_000;
const time = fc.double({ min: 0, max: HOUR - 1, noNaN: true });
const seeded = { seed: 1, numRuns: 25 };

test('totals are exact however often the bins have widened', () => {
  fc.assert(
    fc.property(fc.array(time, { maxLength: 200 }), (times) => {
      const bins = new Bins();
      for (const at of times) bins.add(at, 2);
      const totals = bins.totalsBy(STEP, HOUR);
      expect(totals).toEqual(
        totals.map((_, step) => 2 * times.filter((at) => Math.floor(at / STEP) === step).length),
      );
    }),
    seeded,
  );
});

test("a step's mean occupancy is the spans' overlap with it", () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(time, time), { maxLength: 30 }), (pairs) => {
      const spans = pairs.map((pair) => pair.toSorted((a, b) => a - b));
      const occupancy = new Occupancy();
      for (const [from, to] of spans) occupancy.add(from, to);
      for (const [step, mean] of occupancy.meansBy(STEP, HOUR).entries()) {
        const overlaps = spans.map(
          ([from, to]) => Math.min(to, (step + 1) * STEP) - Math.max(from, step * STEP),
        );
        expect(mean).toBeCloseTo(overlaps.reduce((sum, ms) => sum + Math.max(0, ms), 0) / STEP, 6);
      }
    }),
    seeded,
  );
});
