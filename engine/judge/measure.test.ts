import { expect, test } from 'vitest';
import { formatValue } from '../results/format.ts';
import { planWith, refusal } from '../scenario/testing/scenarios.ts';
import { measureExpectation } from './measure.ts';

const rows = [1, 2, 3, 4, 20].map((wall_ms) => ({ jobs: 1, wall_ms }));

test.each([
  [{ max: 5 }, 3, true, 1],
  [{ max: 5, over: 'mean' }, 6, false, 1],
  [{ max: '20ms', over: 'worst' }, 20, true, 0],
  [{ min: 2, over: 'worst' }, 1, false, 1],
  [{ min: 3, max: 19, over: 'worst' }, 1, false, 3],
])('%j is judged on %d', (bounds, value, passed, breaking) => {
  expect(measureExpectation({ metric: 'wall_ms', ...bounds }, rows)).toMatchObject({
    value,
    passed,
    breaking,
  });
});

test('a run that lacks the metric breaks the bound, unless it had no job', () => {
  const judge = (over, extra) => measureExpectation({ metric: 'wall_ms', max: 99, over }, [...rows, extra]);
  expect(judge('median', { jobs: 1 })).toMatchObject({ passed: true, breaking: 1 });
  expect(judge('mean', { jobs: 1 }).passed).toBe(false);
  expect(judge('worst', { jobs: 0 })).toMatchObject({ passed: true, breaking: 0 });
});

test('a percentage is exactly its share, and reads as it was written', () => {
  const exact = measureExpectation({ metric: 'error_rate', max: '0.7%' }, [{ error_rate: 7 / 1000 }]);
  expect([exact.passed, exact.max]).toEqual([true, 0.007]);
  expect([0.0005, 0.6, 0.9995, 1].map((share) => formatValue(share, 'share'))).toEqual([
    '0.05%',
    '60%',
    '99.95%',
    '100%',
  ]);
});

test.each([
  [{ metric: 'error_rate', max: 5 }, 'write 5%'],
  [{ metric: 'error_rate', max: 1 }, 'write 1%'],
  [{ metric: 'error_rate', max: '1s' }, 'a number or a percentage'],
  [{ metric: 'failed', max: '1%' }, 'must be a number, not "1%"'],
  [{ metric: 'goodput', min: '99%', max: 0.5 }, 'is above max'],
])('%j is refused', async (expectation, message) => {
  expect(await refusal(planWith({ expect: [expectation] }))).toContain(message);
});
