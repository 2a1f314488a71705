import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadPlan } from '../../runner/scenario/load.ts';
import { readSource } from '../../runner/scenario/read.ts';
import { csvOf, ramp } from '../../tools/fit/testing/servers.ts';
import { scratch, tidegauge } from '../testing/command.ts';

test('logs of several levels give users as the workload, and a run beyond them says so', async () => {
  const server = { stepMs: 15, perRequest: 2, slots: 4 };
  const cwd = scratch({
    'few.csv': csvOf(ramp(server, [1, 2], 1)),
    'many.csv': csvOf(ramp(server, [4, 8, 16], 1)),
  });
  expect((await tidegauge(['fit', 'few.csv', 'many.csv'], { cwd })).status).toBe(0);
  const { scenario } = await loadPlan(await readSource(join(cwd, 'fitted.yaml')));
  expect(scenario).toMatchObject({
    provider: { concurrency: 4 },
    workload: { users: { count: 16 }, inputTokens: 200, outputTokens: 40 },
  });
  const beyond = async (setting) => {
    const flags = ['--runs', '1', '--no-figures', '--force', '--json', '--set', setting];
    const { restsOn } = JSON.parse(
      (await tidegauge(['run', 'fitted.yaml', ...flags], { cwd })).stdout,
    ).answer;
    return restsOn.flatMap(({ text }) => /^(This load|These requests)/.exec(text)?.[0] ?? []);
  };
  expect(await beyond('workload.users.count=20')).toEqual([]);
  expect(await beyond('workload.scale=2')).toEqual(['This load']);
  expect(await beyond('workload.inputTokens=2000')).toEqual(['These requests']);
});
