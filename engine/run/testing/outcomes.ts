import { NODE_LOOP } from '../../../runner/stages/node-loop.ts';
import { planWith } from '../../scenario/testing/scenarios.ts';
import { runOnce } from '../run.ts';
import { virtualStage } from '../stage.ts';

/** Run 1 of each arm, by name: its result, with its metrics spread out and its attempts. */
export async function armsOf(scenario) {
  const arms = {};
  for (const cell of (await planWith(scenario)).cells) {
    const attempts = [];
    const recorder = { attempt: (row) => attempts.push(row) };
    const result = await runOnce(cell, virtualStage(NODE_LOOP), 1, { recorder });
    arms[cell.armName] = { ...result.metrics, ...result, attempts };
  }
  return arms;
}
