import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { moduleWith } from '../../runner/clients/testing/arms.ts';
import { scratch, tidegauge } from '../testing/command.ts';

const SCENARIO = `
runs: 5
provider: { tokenDelay: 1s }
workload: { poisson: { perSecond: 1, for: 1m }, outputTokens: 1 }
arms:
  Timed v1.2: { timeout: { total: 3s }, retry: { attempts: 3, base: 2s } }
expect: [{ metric: error_rate, max: 5% }]
survive: { slow: 2 }
`;

test('stress writes breaks that run fails, a map and a page, and resumes to the same answer', async () => {
  const cwd = scratch();
  writeFileSync(join(cwd, 's.yaml'), SCENARIO);
  const stress = (...flags) =>
    tidegauge(
      [
        'stress',
        's.yaml',
        '--only',
        'slow',
        '--map',
        'slow,outage',
        '--budget',
        '260',
        '--out',
        'out',
        ...flags,
      ],
      { cwd },
    );
  const first = await stress('--json', '--workers', '1');
  expect(first.status).toBe(0);
  const { margins, map, runs } = JSON.parse(first.stdout);
  expect(runs).toBeLessThanOrEqual(260);
  expect(margins).toMatchObject([
    { arm: 'Timed v1.2', trouble: 'slow', met: true },
    { trouble: 'outage', recovers: true },
  ]);
  expect(map.arms[0].standings[0][0]).toBe('holds');
  expect(map.arms[0].standings[0].at(-1)).toBe('fails');
  expect(readFileSync(join(cwd, 'out/index.html'), 'utf8')).toContain('How much of each trouble');
  expect(existsSync(join(cwd, 'out/figures/map.png'))).toBe(true);

  const broken = await tidegauge(
    ['run', `out/${margins[1].breakage.file}`, '--out', 'broken', '--no-figures'],
    { cwd },
  );
  expect(broken.status).toBe(1);
  expect((await tidegauge(['explain', 'broken', 'timed-v1-2-outage'], { cwd })).status).toBe(0);

  expect((await stress()).stderr).toContain('already has files');
  writeFileSync(join(cwd, 'out/breaks/mine.yaml'), 'mine');
  expect(JSON.parse((await stress('--json', '--resume', '--workers', '2')).stdout).margins).toEqual(margins);
  expect(readdirSync(join(cwd, 'out/breaks'))).toContain('mine.yaml');
});

test('a module that falls short exits 1, and its break finds the module', async () => {
  const cwd = scratch();
  mkdirSync(join(cwd, 'app'));
  writeFileSync(
    join(cwd, 'app/client.mjs'),
    moduleWith('return (await (await post()).json()).choices[0].message.content;'),
  );
  writeFileSync(
    join(cwd, 'app/s.yaml'),
    '{ runs: 3, workload: { herd: 5 }, arms: { own: { client: ./client.mjs } }, survive: { errors: 50% } }',
  );
  const flags = ['--only', 'errors', '--budget', '30', '--out', 'out', '--markdown'];
  const { status, stdout } = await tidegauge(['stress', 'app/s.yaml', ...flags], { cwd });
  expect(status).toBe(1);
  expect(stdout).toContain('Falls short');
  expect(
    (await tidegauge(['run', 'out/breaks/own-errors.yaml', '--out', 'run', '--no-figures'], { cwd })).status,
  ).toBe(1);
});
