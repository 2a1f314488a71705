import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { scratch, tidegauge } from '../testing/command.ts';
import { csv } from '../testing/folders.ts';

const cwd = scratch({
  'paced.yaml': `
provider: { faults: [{ status: 429, first: 1, retryAfter: 2s }] }
workload: { herd: 2 }
arms: { a: { retry: { backoff: constant, base: 100ms }, gate: 1, limiter: { rpm: 3, window: sliding } } }`,
});
const explain = (...args) => tidegauge(['explain', 'o', ...args], { cwd });

beforeAll(() =>
  tidegauge(['run', 'herd-20', 'paced.yaml', 'triage', '--runs', '5', '--no-figures', '--out', 'o'], { cwd }),
);

describe('explain', () => {
  test('replays a run whose --set took away the sweep value that a claim names', async () => {
    const set = ['--set', 'provider.tokenDelay=1ms', '--set', 'workload.herd=3'];
    await tidegauge(['run', 'retry-after', '--runs', '1', '--no-figures', '--out', 'set', ...set], { cwd });
    const { stdout } = await tidegauge(['explain', 'set', 'retry-after', '--json'], { cwd });
    expect(JSON.parse(stdout).matches).toBe(true);
  });

  test('tells the story of the job that ended last in the stored attempts', async () => {
    const story = JSON.parse(
      (await explain('herd-20', '--arm', 'jitter', '--at', 'provider.tokenDelay=20ms', '--json')).stdout,
    );
    const stored = csv(cwd, 'o/herd-20/attempts.csv').filter(
      (row) => row.arm === 'jitter' && row['provider.tokenDelay'] === '20',
    );
    const last = stored.reduce((a, b) => (Number(b.ended_ms) > Number(a.ended_ms) ? b : a));
    expect(story).toMatchObject({ matches: true, run: Number(last.run), job: Number(last.job) });
    expect(story.attempts.map((each) => each.sent_ms)).toEqual(
      stored.filter(({ job }) => job === last.job).map((row) => Number(row.sent_ms)),
    );
  });

  test('says why each wait was that long', async () => {
    const { stdout } = await explain('paced', '--job', '2', '--run', '3');
    expect(stdout).toMatch(/ 0 ms +waits 2,100 ms +Retry-After of 2,000 ms plus the backoff of 100 ms/);
    expect(stdout).toMatch(/2,100 ms +waits 780 ms +the gate was full/);
    expect(stdout).toMatch(/2,880 ms +waits [\d,]+ ms +the limiter had no room/);
    expect(stdout).toContain('The replay matches the stored run.');
  });

  test('says when the replay no longer matches', async () => {
    const file = join(cwd, 'o/triage/runs.csv');
    writeFileSync(file, readFileSync(file, 'utf8').replaceAll(',6200,', ',6300,'));
    const { stdout, stderr } = await explain('triage');
    expect(stderr).toContain('wall_ms: 6300 → 6200');
    expect(stdout).toContain('no longer matches');
  });

  test.each([
    [['herd-21'], 'Did you mean "herd-20"?'],
    [['herd-20', '--arm', 'jiter'], 'Did you mean "jitter"?'],
    [['herd-20', '--run', '6'], 'its runs are 1 to 5'],
    [['herd-20', '--job', '21'], 'its jobs are 1 to 20'],
    [['herd-20', '--at', 'provider.tokenDelay=21ms'], 'Did you mean "20ms"?'],
  ])('refuses %j', async (args, message) => {
    expect(await explain(...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  });
});
