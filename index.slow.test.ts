// The library as its users meet it: from plain Node, in a project of their own.

import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { ROOT, scratch } from './cli/testing/command.ts';
import { blocksOf } from './cli/testing/guide.ts';
import { declarations } from './dev/types/declarations.ts';
import { moduleWith } from './runner/clients/testing/arms.ts';

const run = promisify(execFile);
const blocks = blocksOf('docs/own-client.md');
const examples = blocks.flatMap(({ info, body }, index) => {
  const file = /title=(\S+\.mjs)/.exec(info)?.[1];
  return file ? [{ file, body, output: blocks[index + 1].body }] : [];
});

/** Runs Node in a new project that has these files and our package. */
async function node(args, files) {
  const cwd = scratch({ 'package.json': '{}', ...files });
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(ROOT, join(cwd, 'node_modules/tidegauge'), 'junction');
  const { stdout } = await run(process.execPath, args, { cwd, env: { ...process.env, NO_COLOR: '1' } }).catch(
    (error) => {
      throw new Error(error.stdout + error.stderr);
    },
  );
  return stdout;
}

test.concurrent.each(examples)(
  "the manual's $file prints what it says, and ends",
  async ({ file, body, output }) => {
    expect(await node([file], { [file]: body })).toBe(output);
  },
);

test.concurrent("it leaves the host's modules alone, and still loads a TypeScript scenario", async () => {
  const host = `
    import { createRequire } from 'node:module';
    const require = createRequire(import.meta.url);
    const attempt = (load) => Promise.resolve().then(load).then(String, (error) => error.name);
    const look = async (n) => [
      await attempt(() => import('./enum' + n + '.ts').then(() => 'loaded')),
      await attempt(() => require('./enum' + n)),
      await attempt(() => require('./plain' + n + '.js')),
      process.sourceMapsEnabled,
    ];
    const before = await look(1);
    const library = await import('tidegauge');
    const { runs } = await library.runScenario('./scenario.ts', { runs: 1 });
    const refusal = await library.startMock({ tokenDelay: 5 }).catch(String);
    console.log(JSON.stringify({ before, after: await look(2), names: Object.keys(library), jobs: runs[0].jobs, refusal }));`;
  const [typescript, plain] = ['enum Tide { high }', 'module.exports = function  spaced() { import("x"); }'];
  const { before, after, ...rest } = JSON.parse(
    await node(['host.mjs'], {
      ...{
        'host.mjs': host,
        'enum1.ts': typescript,
        'enum2.ts': typescript,
        'plain1.js': plain,
        'plain2.js': plain,
      },
      'size.ts': 'export const herd: number = 7;',
      'scenario.ts':
        "import { herd } from './size';\nexport default { workload: { herd }, arms: { bare: {} } };",
    }),
  );
  expect(after).toEqual(before);
  expect(rest).toEqual({
    names: ['createClient', 'createFleet', 'runScenario', 'startMock', 'stress', 'tune'],
    jobs: 7,
    refusal: 'InputError: tokenDelay: 5 has no unit: write 5ms or 5s',
  });
});

test('index.d.ts is what `npm run types` writes', () => {
  expect(readFileSync(join(ROOT, 'index.d.ts'), 'utf8')).toBe(declarations());
});

test.concurrent("its types fit the manual's examples in a strict project, and refuse mistakes", async () => {
  const consumer = `
    import type {
      Cause, Chat, ClientOptions, ComparisonRow, Duration, Fault, Metric, Mock, Outcome, Policies,
      ProviderSettings, RateWindow, RetryOptions, RowKey, RunOptions, RunRow, Scenario, ScenarioResult,
      SummaryRow, TokenCharge,
    } from 'tidegauge';
    import { createClient, createFleet, runScenario, startMock } from 'tidegauge';

    // @ts-expect-error There is no such backoff.
    const retry: RetryOptions = { backoff: 'linear' };
    // @ts-expect-error A duration has a unit.
    await startMock({ tokenDelay: 60 });
    const outcome = await createClient({ baseURL: '', apiKey: '' })({ messages: [] });
    // @ts-expect-error A failed call has no text.
    outcome.text;
    if (outcome.kind === 'failed' && outcome.cause.type === 'status') outcome.cause.status.toFixed();
    const documented: Record<Cause['type'], 0> = {
      status: 0, 'no-credit': 0, timeout: 0, network: 0, unfinished: 0, empty: 0, malformed: 0, filtered: 0,
      cancelled: 0, breaker: 0, limiter: 0,
    };

    const bare = { workload: { herd: 1 }, arms: { bare: {} } };
    const mistakes: Scenario[] = [
      // @ts-expect-error A workload has no such key.
      { ...bare, workload: { hurd: 1 } },
      // @ts-expect-error Only createClient takes a fleet.
      { ...bare, arms: { a: { fleet: createFleet() } } },
      // @ts-expect-error There is no such metric.
      { ...bare, expect: [{ metric: 'speed', max: 1 }] },
      // @ts-expect-error A sweep takes lists.
      { ...bare, sweep: { 'workload.herd': 2 } },
      // @ts-expect-error A range has two ends.
      { ...bare, tune: { vary: { 'workload.herd': { min: 1 } } } },
      // @ts-expect-error A provider has no such key.
      { ...bare, providers: { main: { dialect: 'anthropic', slots: 1 } } },
    ];
    await runScenario(mistakes[0]);
    // @ts-expect-error Keys are checked with no annotation too.
    await runScenario({ ...bare, workload: { hurd: 1 } });
    // @ts-expect-error So are an arm's.
    await runScenario({ ...bare, arms: { a: { fleet: createFleet() } } });
    // @ts-expect-error So are the words of a policy.
    await runScenario({ ...bare, arms: { a: { retry: { backoff: 'linear' } } } });
    const unannotated = {
      workload: { herd: 2, outputTokens: { distribution: 'exponential', mean: 9 } },
      providers: { main: { like: 'anthropic', dialect: 'anthropic' } },
      arms: { a: { dialect: 'responses', envelope: { signal: [429], preserve: ['item'] } } },
      sweep: { 'workload.herd': [1, 2] } as const,
    };
    await runScenario(unannotated);`;
  const tsconfig = {
    compilerOptions: { strict: true, module: 'nodenext', types: [], skipLibCheck: false, noEmit: true },
    include: ['*.mts'],
  };
  const files = Object.fromEntries(examples.map(({ file, body }) => [file.replace('.mjs', '.mts'), body]));
  const tsc = join(ROOT, 'node_modules/typescript/bin/tsc');
  expect(
    await node([tsc], { ...files, 'consumer.mts': consumer, 'tsconfig.json': JSON.stringify(tsconfig) }),
  ).toBe('');
});

test.concurrent('a client module that calls the library runs, and a call that fails spoils no other', async () => {
  const host = `
    import { runScenario } from 'tidegauge';
    const timers = [setTimeout, Date.now];
    const arm = (client) =>
      runScenario({ workload: { herd: 2 }, arms: { arm: { client } } }, { runs: 3 }).then(
        ({ runs }) => runs.map((row) => row.completed).join(),
        (error) => error.message,
      );
    const together = await Promise.all(['./exits.mjs', './ours.mjs', 'builtin'].map(arm));
    const drifting = await arm('./drifts.mjs');
    process.env.ANSWER = 'a number';
    const afterwards = [await arm('./ours.mjs'), await arm('./reads.mjs')];
    console.log(JSON.stringify([...together, drifting, ...afterwards, timers[0] === setTimeout && timers[1] === Date.now]));`;
  const files = {
    'host.mjs': host,
    'exits.mjs': moduleWith('process.exit(3);'),
    'reads.mjs': moduleWith('return process.env.ANSWER ? 1 : whole();'),
    'drifts.mjs': moduleWith(
      'globalThis.calls = (globalThis.calls ?? 0) + 1; await new Promise((go) => setTimeout(go, globalThis.calls + threadId / 100)); return whole();',
      "import { threadId } from 'node:worker_threads';",
    ),
    'ours.mjs': `import { createClient } from 'tidegauge';
      export default ({ fetch, baseURL, apiKey }) => {
        const chat = createClient({ fetch, baseURL, apiKey });
        return async ({ messages }) => (await chat({ messages })).text;
      };`,
  };
  expect(JSON.parse(await node(['host.mjs'], files))).toEqual([
    expect.stringContaining('its worker died'),
    '2,2,2',
    '2,2,2',
    expect.stringContaining('a replay came out differently'),
    '2,2,2',
    expect.stringContaining('answered with a number'),
    true,
  ]);
});
