import { expect, test } from 'vitest';
import { studentCdf } from '../../lib/stats/student.ts';
import { rate, repeat, seeded, shapes } from '../../lib/stats/testing/samples.ts';
import { comparisonRows, JUDGED_METRICS } from './derived.ts';

/** Compares arms that do not differ. Independent normal metrics use nearly all of the 5%. */
function compareAlike(arms, random) {
  const metrics = () => Object.fromEntries(JUDGED_METRICS.map((metric) => [metric, shapes.normal(random)]));
  const runs = arms.flatMap((arm) =>
    repeat(10, (run) => ({ arm, clock: 'virtual', point: {}, run, ...metrics() })),
  );
  return comparisonRows(runs, arms[0]);
}

// A sampled rate needs thousands of trials to tell 5% from 6%, but the intervals show the rate exactly.
test('the intervals of all arms and metrics share one 5% chance of a false alarm', () => {
  // These differences have a standard error of 1, so an interval's half-width is its quantile of Student's t.
  const runs = ['a', 'b', 'c'].flatMap((arm) =>
    repeat(10, (run) => {
      const value = arm === 'a' ? 100 : 100 + (run % 2 ? 3 : -3);
      return {
        arm,
        clock: 'virtual',
        point: {},
        run,
        ...Object.fromEntries(JUDGED_METRICS.map((metric) => [metric, value])),
      };
    }),
  );
  const chances = comparisonRows(runs, 'a').map(({ ci_low }) => 2 * studentCdf(ci_low, 9));
  expect(chances).toHaveLength(2 * JUDGED_METRICS.length);
  expect(chances.reduce((sum, chance) => sum + chance)).toBeCloseTo(0.05, 6);
});

test('arms that do not differ raise a false alarm in about 5% of tables', { timeout: 120_000 }, () => {
  const random = seeded('alike');
  const trials = 4000;
  const alarms = rate(trials, () =>
    compareAlike(['a', 'b'], random).some(({ verdict }) => verdict !== 'no-difference-detected'),
  );
  const samplingError = 2 * Math.sqrt((0.05 * 0.95) / trials);
  expect(Math.abs(alarms - 0.05)).toBeLessThan(samplingError);
});
