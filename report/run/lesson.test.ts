import { expect, test } from 'vitest';
import { evaluate } from '../../engine/evaluate.ts';
import { recordFor } from '../../engine/scenario/record.ts';
import { inMemory, planWith } from '../../engine/scenario/testing/scenarios.ts';
import triage from '../../experiments/triage.ts';
import { toTerminal } from '../answer/terminal.ts';
import { IN_ENGLISH } from '../wording/names.ts';
import { answerEach, suiteAnswer } from './answer.ts';
import { tellLesson } from './lesson.ts';

async function triageWith(...settings) {
  const plan = await planWith(triage, 'runs=2', ...settings);
  return { ...(await evaluate(plan, inMemory)), record: { ...recordFor(plan), source: undefined } };
}

test('a built-in experiment is answered by its lesson, alone and in a list', async () => {
  const result = await triageWith();
  for (const results of [[result], [result, result]]) {
    const text = toTerminal(suiteAnswer(answerEach(results, 'brief'), 'brief'), false);
    // Five waits that double from 200 ms.
    expect(text).toContain('Retrying a 401 wastes 6.2 s and 6 requests.');
    expect(text).not.toMatch(/not completed[: ] ?(in|100)/);
  }
});

test('a lesson takes its figures from the runs, and is not told where they belie it', async () => {
  const result = await triageWith();
  const withRuns = (change) =>
    tellLesson(IN_ENGLISH, { ...result, runs: result.runs.map((row) => ({ ...row, ...change })) });
  expect(withRuns({ wall_ms: 9000 })[0]).toContain('wastes 9 s');
  expect(withRuns({ failed: 0 })).toBeUndefined();
  expect(withRuns({ wall_ms: undefined })).toBeUndefined();
});

test("a lesson outlives a new seed, but not a changed parameter, a bound or a user's file of its name", async () => {
  const isTold = async (setting) => tellLesson(IN_ENGLISH, await triageWith(setting)) !== undefined;
  expect(await isTold('seed=7')).toBe(true);
  expect(await isTold('provider.faults.0.status=403')).toBe(false);
  expect(await isTold('expect=[{metric: failed, max: 0}]')).toBe(false);
  const result = await triageWith();
  const record = { ...result.record, source: { file: 'triage.yaml', directory: '.' } };
  expect(tellLesson(IN_ENGLISH, { ...result, record })).toBeUndefined();
});
