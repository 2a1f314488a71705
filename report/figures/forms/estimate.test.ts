import { expect, test } from 'vitest';
import { Wording } from '../../wording/wording.ts';
import { contrast, estimate } from './estimate.ts';

/** Each arm is its times, one a run, and how many of its 10 jobs complete. */
function findingOf(arms) {
  const samples = Object.entries(arms).map(([name, [times, completed = 10]]) => ({
    arm: { name },
    rows: times.map((wall_ms) => ({ wall_ms, jobs: 10, completed, failed: 10 - completed })),
  }));
  return contrast(new Wording('en', () => 0), 'wall_ms', samples);
}

test.each([
  ['intervals apart', { a: [[100, 100]], b: [[400, 400]] }, '400 ms with “b”, 100 ms with “a” (4× apart)'],
  [
    'noisy runs',
    { a: [[10, 100, 900]], b: [[20, 400, 900]] },
    '400 ms with “b”, 100 ms with “a” (the intervals overlap)',
  ],
  ['a single run', { a: [[100]], b: [[400]] }, '400 ms with “b”, 100 ms with “a”'],
  ['a time of zero', { a: [[0, 0]], b: [[400, 400]] }, '400 ms with “b”, 0 ms with “a”'],
  ['an arm between', { a: [[1]], b: [[3]], c: [[2]] }, 'from 1 ms with “a” to 3 ms with “b”'],
  ['a tie', { a: [[1]], b: [[3]], c: [[3]] }, '3 ms with “b” or “c”, 1 ms with “a”'],
  ['no difference', { a: [[5]], b: [[5]] }, '5 ms in every arm'],
  ['an arm without the figure', { a: [[5]], b: [[undefined]] }, '5 ms with “a”'],
  ['no figure at all', { a: [[undefined]] }, 'no run has this figure'],
  ['equal failures', { a: [[5], 5], b: [[5], 5] }, '5 ms in every arm, with 50% not completed'],
  [
    'an arm that is fast by giving up',
    { a: [[100, 100], 2], b: [[400, 400]] },
    '400 ms with “b” (0% not completed), 100 ms with “a” (80% not completed)',
  ],
])('the finding is true with %s', (_, arms, finding) => {
  expect(findingOf(arms)).toBe(finding);
});

test('the interval of two runs stays within what is possible', () => {
  const rows = [
    { jobs: 10, failed: 0, error_rate: 0 },
    { jobs: 10, failed: 6, error_rate: 0.6 },
  ];
  expect(estimate(rows, 'error_rate')).toMatchObject({ low: 0, high: 1 });
  expect(estimate(rows, 'failed')).toMatchObject({ low: 0, high: 10 });
});
