import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from '../../cli/testing/command.ts';
import { runScenario } from './run-scenario.ts';

const swept = {
  provider: { concurrency: 3 },
  workload: { herd: 6 },
  arms: { '=bare': {}, gated: { gate: 3 } },
  sweep: { 'provider.tokenDelay': ['1ms', '2s'], 'arms.gated.stream': [true, false] },
  expect: [{ metric: 'failed', max: 0 }],
};

test.each([
  ['a sweep', swept],
  ['classes and claims', 'stall'],
])('%s: the result made in memory is the one read from a folder', async (_, scenario) => {
  const saved = await runScenario(scenario, { runs: 5, out: join(scratch(), 'out') });
  expect(saved.comparison.length).toBeGreaterThan(0);
  expect(await runScenario(scenario, { runs: 5 })).toStrictEqual(saved);
});

test('thousands of runs, sent in batches, come back in their order', async () => {
  const sizes = [1, 2, 3, 4];
  const scenario = { workload: { herd: 1 }, arms: { bare: {} }, sweep: { 'workload.herd': sizes } };
  const { runs } = await runScenario(scenario, { runs: 500 });
  expect(runs.map(({ jobs }) => jobs)).toEqual(sizes.flatMap((size) => Array(500).fill(size)));
});
