import { sourceOf } from '../../../engine/scenario/source.ts';
import { execute } from '../../search/testing/execute.ts';
import { loadProblem } from '../load.ts';
import { tune } from '../tune.ts';

export const NO_ERRORS = { metric: 'error_rate', max: 0, over: 'worst' };

/** Twelve jobs of 780 ms behind a gate of c are done after ⌈12 ÷ c⌉ × 780 ms, so within 2.4 s from c = 4. */
export const GATE = {
  runs: 5,
  workload: { herd: 12 },
  arms: { other: {}, ours: { gate: 12 } },
  expect: [NO_ERRORS, { metric: 'wall_ms', max: '2.4s' }],
  tune: { vary: { 'arms.ours.gate': { min: 1, max: 12 } }, minimize: 'arms.ours.gate' },
};

export function problemWith(keys) {
  return loadProblem(sourceOf({ ...GATE, ...keys }, 's'));
}

export async function resultWith(keys, budget = 120, executor = execute, signal = undefined) {
  return (await tune(await problemWith(keys), executor, budget, signal)).result;
}
