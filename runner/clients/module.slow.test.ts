import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch, spawned } from '../../cli/testing/command.ts';
import { moduleWith } from './testing/arms.ts';

// These start the real command, because the test runner has a module loader of its own.

test('state at the top of a module, or of a file that it imports, lasts one run', async () => {
  const state = 'export const state = { calls: 0, born: Date.now(), luck: Math.random() };';
  const call =
    'await sleep(1000 * ++state.calls + Date.now() - state.born + state.luck * 100); return whole();';
  const top = (file) =>
    `import { setTimeout as sleep } from 'node:timers/promises'; import { state } from '${file}';`;
  const cwd = scratch({
    'state.ts': state,
    'common.ts': moduleWith(call, top('./state.ts')),
    'state.mjs': state,
    'es.mjs': moduleWith(call, `${top('./state.mjs')} await 0;`),
    's.yaml':
      'runs: 5\nworkload: { herd: 2 }\narms: { a: { client: ./common.ts }, b: { client: ./es.mjs }, c: { client: openai } }\nprovider: { faults: [{ status: 503, rate: 0.3 }] }',
  });
  const tables = await Promise.all(
    ['1', '2'].map(async (workers) => {
      const args = ['run', 's.yaml', '--no-figures', '--workers', workers, '--out', workers];
      expect(await spawned(args, { cwd })).toMatchObject({
        status: 0,
        stderr: expect.not.stringContaining('Deprecation'),
      });
      return ['runs', 'attempts'].map((name) => readFileSync(join(cwd, workers, 's', `${name}.csv`), 'utf8'));
    }),
  );
  expect(tables[1]).toEqual(tables[0]);
  const [head, ...rows] = tables[0][0]
    .trim()
    .split('\n')
    .map((line) => line.split(','));
  const walls = rows.filter((row) => !row.includes('c')).map((row) => Number(row[head.indexOf('wall_ms')]));
  expect(walls).toHaveLength(10);
  for (const wall of walls) expect(wall >= 2000 && wall < 2880, String(wall)).toBe(true);
});

test.each([
  ['that is missing', {}, 'arms.a.client: no such file'],
  ['with a syntax error', { 'client.ts': 'export default (' }, 'cannot be loaded'],
])('a module %s is refused before anything is written', async (_, files, message) => {
  const cwd = scratch({ ...files, 's.yaml': 'workload: { herd: 1 }\narms: { a: { client: ./client.ts } }' });
  const { status, stderr } = await spawned(['run', 's.yaml', '--out', 'out'], { cwd });
  expect([status, existsSync(join(cwd, 'out'))]).toEqual([2, false]);
  expect(stderr).toContain(message);
  expect(stderr).not.toMatch(/^\s+at /m);
});

test('an import() inside a call gets a message or the right figure', async () => {
  const cwd = scratch({
    'late.mjs': '',
    'client.mjs': moduleWith('await import("./late.mjs"); return whole();'),
    's.yaml':
      'runs: 2\nworkload: { herd: 1 }\narms: { a: { client: ./client.mjs, timeout: { total: 5s } } }\nexpect: [{ metric: wall_ms, min: 780, max: 780 }]',
  });
  const { status, stderr } = await spawned(['run', 's.yaml', '--no-figures'], { cwd });
  // Whether an import leaves the thread depends on the version of Node.
  expect(status === 0 || (status === 2 && stderr.includes('--clock real')), stderr).toBe(true);
});

test('each client has its own top-level gate, unless isolate is false', async () => {
  const cwd = scratch({
    'client.mjs': moduleWith(
      'return (line = line.catch(() => {}).then(() => whole()));',
      'let line = Promise.resolve();',
    ),
    's.yaml': `runs: 1
provider: { concurrency: 1 }
workload: { herd: 40, clients: 4 }
arms: { shared: { client: ./client.mjs, isolate: false }, apart: { client: ./client.mjs } }
expect: [{ arm: shared, metric: completed, min: 40 }, { arm: apart, metric: rejected, min: 20 }]`,
  });
  const { status, stdout, stderr } = await spawned(['run', 's.yaml', '--no-figures'], { cwd });
  expect(status, stdout + stderr).toBe(0);
});
