import { expect } from 'vitest';
import { InputError } from '../../../lib/input/errors.ts';
import { NODE_LOOP } from '../../../runner/stages/node-loop.ts';
import { evaluate } from '../../evaluate.ts';
import { runsOf as runIdsOf, serialExecutor } from '../../executor.ts';
import { virtualStage } from '../../run/stage.ts';
import { parseSetting } from '../paths.ts';
import { planOf } from '../plan.ts';
import { sourceOf } from '../source.ts';

export const SMALLEST = { workload: { herd: 2 }, arms: { a: {} } };

/** Makes runs in this thread. Node's loop gives the same rows as the portable one, sooner. */
export const inMemory = serialExecutor(virtualStage(NODE_LOOP));

/** The plan of `SMALLEST` with these keys in place of its own, after each `--set`. */
export async function planWith(keys, ...settings) {
  return planOf(sourceOf({ ...SMALLEST, ...keys }, 's'), { settings: settings.map(parseSetting) });
}

/** The message with which `work` is refused. */
export async function refusal(work) {
  const error = await work.then(
    () => 'It was accepted.',
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(InputError);
  return error.message;
}

export async function tablesOf(plan) {
  const { runs, classes } = await evaluate(plan, inMemory);
  return { runs, classes };
}

/** The metrics of each run of each cell. */
export async function runsOf({ cells, scenario }) {
  const all = [];
  for (const cell of cells) {
    const results = await inMemory(runIdsOf(cell, 'virtual', scenario.runs));
    all.push(results.map(({ metrics }) => metrics));
  }
  return all;
}
