import { expect, test } from 'vitest';
import { layoutProblems } from './layout.ts';

const labelsAt = (xs, angle = 0) => ({
  width: 200,
  height: 200,
  autosize: 'none',
  data: { values: xs.map((x, i) => ({ x, text: `label ${i}` })) },
  mark: { type: 'text', angle },
  encoding: { x: { field: 'x', type: 'quantitative', scale: null, axis: null }, text: { field: 'text' } },
});

test('finds overlapping and clipped text', async () => {
  expect(await layoutProblems(labelsAt([50, 75, 220]))).toEqual([
    '"label 0" overlaps "label 1"',
    '"label 2" is clipped',
  ]);
});

test('passes slanted labels whose upright boxes would cross', async () => {
  expect(await layoutProblems(labelsAt([50, 75], 45))).toEqual([]);
});
