import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { scratch } from '../../cli/testing/command.ts';
import { csvFiles } from '../../cli/testing/folders.ts';
import { FLAKY, run } from '../../cli/testing/runs.ts';
import { runsOf } from '../../engine/executor.ts';
import { planWith } from '../../engine/scenario/testing/scenarios.ts';
import { moduleWith } from '../clients/testing/arms.ts';
import { Pool } from './pool.ts';

const started = vi.fn();
beforeEach(({ task }) => {
  // An environment of its own keeps a test from getting the threads of an earlier one.
  vi.stubEnv('POOL_TEST', task.name);
  started.mockClear();
  process.on('worker', started);
});
afterEach(() => {
  vi.unstubAllEnvs();
  process.off('worker', started);
});

async function tablesOf(cwd, file) {
  const { status, stderr } = await run(cwd, file, '--workers', '1', '--out', 'o', '--force');
  expect(status, stderr).toBe(0);
  return csvFiles(join(cwd, 'o'));
}

test('a thread serves one folder after another, with the same tables, until a foreign client has run on it', async () => {
  const cwd = scratch({
    'flaky.yaml': FLAKY,
    'own.yaml': '{ runs: 1, workload: { herd: 1 }, arms: { own: { client: ./client.mjs } } }',
    'client.mjs': moduleWith('return (await (await post()).json()).choices[0].message.content;'),
  });
  const first = await tablesOf(cwd, 'flaky.yaml');
  expect(await tablesOf(cwd, 'flaky.yaml')).toEqual(first);
  await tablesOf(cwd, 'own.yaml');
  const before = started.mock.calls.length;
  await tablesOf(cwd, 'flaky.yaml');
  await tablesOf(cwd, 'flaky.yaml');
  expect(started).toHaveBeenCalledTimes(before + 1);

  vi.stubEnv('POOL_TEST', 'another environment');
  await tablesOf(cwd, 'flaky.yaml');
  expect(started).toHaveBeenCalledTimes(before + 2);
});

test('closing a pool ends the run that is under way', async () => {
  const { cells } = await planWith({});
  const pool = new Pool(1);
  const outcome = expect(pool.execute(runsOf(cells[0], 'virtual', 1))).rejects.toThrow(/worker died/);
  await pool.close();
  await outcome;
});
