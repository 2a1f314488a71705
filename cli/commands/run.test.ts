import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scratch, tidegauge } from '../testing/command.ts';
import { csv, csvFiles } from '../testing/folders.ts';
import { FLAKY, run } from '../testing/runs.ts';

describe('run', () => {
  test('leads with the finding, and keeps the attempts of the median run', async () => {
    const cwd = scratch({ 'flaky.yaml': FLAKY });
    const { status, stdout } = await run(cwd, 'flaky.yaml', '--runs', '9');
    expect(status).toBe(0);
    expect(stdout.split('\n').slice(1, 3)).toEqual([
      expect.stringMatching(/^Jobs not completed: [\d.]+% with "once", 0% with "again"\.$/),
      'Why: the provider answered with errors.',
    ]);
    expect(stdout).not.toContain('\x1b');

    const dir = join(cwd, 'results', readdirSync(join(cwd, 'results'))[0]);
    expect(readdirSync(dir).sort()).toEqual(['claims.csv', 'flaky', 'manifest.json']);
    const runs = csv(dir, 'flaky/runs.csv').filter(({ arm }) => arm === 'again');
    const median = runs.sort((a, b) => a.wall_ms - b.wall_ms)[4];
    const attempts = csv(dir, 'flaky/attempts.csv').filter(({ arm }) => arm === 'again');
    expect(attempts.map((row) => row.run)).toEqual(Array(Number(median.requests)).fill(median.run));
  });

  test('exits 1 on a failed expectation and says by how much', async () => {
    const expectations = `expect:
  - { arm: streaming, metric: first_visible_ms, max: 100ms }
  - { arm: blocking, metric: first_visible_ms, max: 100ms }`;
    const cwd = scratch({
      's.yaml': `workload: { herd: 1 }\narms: { streaming: {}, blocking: { stream: false } }\n${expectations}`,
    });
    const text = await run(cwd, 's.yaml');
    expect(text.status).toBe(1);
    expect(text.stdout.replaceAll('\n  ', ' ')).toMatch(
      /Failed: .*"blocking" has a median of 780 ms, 680 ms over the maximum of 100 ms/,
    );
    const json = JSON.parse((await run(cwd, 's.yaml', '--json')).stdout);
    expect(json.passed).toBe(false);
    expect(json.experiments[0].expectations.map(({ passed }) => passed)).toEqual([true, false]);
  });

  test('refuses a folder with files, and --force replaces only what the bench wrote', async () => {
    const cwd = scratch();
    await run(cwd, 'streaming', 'triage', '--out', 'o');
    writeFileSync(join(cwd, 'o/streaming/notes.txt'), 'mine');
    const before = csvFiles(join(cwd, 'o'));
    const refused = await run(cwd, 'gate', '--out', 'o');
    expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining('--force') });

    mkdirSync(join(cwd, 'o/gate'));
    writeFileSync(join(cwd, 'o/gate/runs.csv'), 'mine');
    const inTheWay = await run(cwd, 'gate', '--out', 'o', '--force');
    expect(inTheWay).toMatchObject({ status: 2, stderr: expect.stringContaining('did not write it') });
    expect(csvFiles(join(cwd, 'o'))).toEqual({ ...before, 'gate/runs.csv': 'mine' });

    writeFileSync(join(cwd, 'o/index.html'), 'mine');
    expect((await run(cwd, 'timeouts', '--out', 'o', '--force')).stderr).toContain(
      'index.html is in the way',
    );
    rmSync(join(cwd, 'o/index.html'));
    expect((await run(cwd, 'timeouts', '--out', 'o', '--force')).status).toBe(0);
    expect(readdirSync(join(cwd, 'o')).sort()).toEqual([
      'claims.csv',
      'gate',
      'manifest.json',
      'streaming',
      'timeouts',
    ]);
    expect(readdirSync(join(cwd, 'o/streaming'))).toEqual(['notes.txt']);
  });

  test('does not praise a client that takes cut answers for whole', async () => {
    const cwd = scratch({
      's.yaml':
        'provider: { faults: [{ stream: done }] }\nworkload: { herd: 2 }\narms: { strict: {}, lax: { acceptDone: true } }',
    });
    const { stdout } = await run(cwd, 's.yaml');
    expect(stdout).toContain(
      'Jobs not completed: 100% in every arm.\nWhy: with "strict", the connection or the answer broke.\nCut answers taken for whole: 100% with "lax".',
    );
  });

  test('leaves a folder that is not read as whole once a table is cut', async () => {
    const cwd = scratch();
    await run(cwd, 'streaming', '--out', 'o');
    const file = join(cwd, 'o/streaming/runs.csv');
    writeFileSync(file, readFileSync(file, 'utf8').split('\n').slice(0, 31).join('\n'));
    expect(await tidegauge(['compare', 'o', 'o'], { cwd })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("30 of the manifest's 60 runs"),
    });
  });

  test('keeps a key out of every output', async () => {
    const cwd = scratch();
    const { stdout, stderr, status } = await run(
      cwd,
      'streaming',
      '--set',
      'provider.apiKey=sk-secret',
      '--out',
      'o',
    );
    expect(status).toBe(0);
    const written = [...Object.values(csvFiles(join(cwd, 'o'))), readFileSync(join(cwd, 'o/manifest.json'))];
    expect([stdout, stderr, ...written].join()).not.toContain('sk-secret');
  });

  test.each([
    [['herd-10'], /no experiment or file "herd-10".*"herd-(100|20)"/],
    [['gate', '--rnus', '3'], /Did you mean "?--runs/],
    [['gate', '--clock', 'virtal'], /Did you mean "virtual"/],
    [['gate', '--runs', '0'], /whole number/],
    [['gate', '--out', ''], /--out is empty/],
    [['gate', 'gate'], /Two experiments are named "gate"/],
    [['gate', '--resume'], /needs --out/],
    [['aws-backoff', '--clock', 'real'], /virtual clock only/],
  ])('refuses %j before it writes anything', async (args, message) => {
    const cwd = scratch();
    const { status, stderr } = await run(cwd, ...args);
    expect(status).toBe(2);
    expect(stderr).toMatch(message);
    expect(stderr).not.toMatch(/^\s+at /m);
    expect(existsSync(join(cwd, 'results'))).toBe(false);
  });
});

test('list names every experiment with its question', async () => {
  const { experiments } = JSON.parse((await tidegauge(['list', '--json'])).stdout);
  const { stdout } = await tidegauge(['list']);
  expect(experiments).toHaveLength(24);
  for (const { name, question } of experiments) {
    expect(question).toMatch(/\?$/);
    expect(stdout.split('\n').find((line) => line.startsWith(`  ${name} `))).toContain(question);
  }
});
