// The library as its users meet it: from plain Node, in a project of their own.

import { execFile } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { ROOT, scratch } from './cli/testing/command.ts';
import { blocksOf } from './cli/testing/guide.ts';

const run = promisify(execFile);
const blocks = blocksOf('docs/library.md');
const examples = blocks.flatMap(({ info, body }, index) => {
  const file = /title=(\S+)/.exec(info)?.[1];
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
    names: ['createClient', 'runScenario', 'startMock'],
    jobs: 7,
    refusal: 'InputError: tokenDelay: 5 has no unit: write 5ms or 5s',
  });
});

test.concurrent("its hand-written types fit the manual's examples and the source, and refuse mistakes", async () => {
  const source = (path) => JSON.stringify(join(ROOT, path));
  const consumer = `
    import type * as Public from 'tidegauge';
    import { createClient, startMock } from 'tidegauge';
    import type { ScenarioResult, runScenario } from ${source('runner/run-scenario.ts')};
    import type { Chat, ClientOptions } from ${source('lib/client/client.ts')};
    import type { Cause } from ${source('lib/client/outcome.ts')};
    import type { Metric } from ${source('lib/results/metrics.ts')};
    import type { startTestServer } from ${source('mock-provider/http/test-server.ts')};

    /** Makes every key count, since an optional one that a side lacks would pass. */
    type Full<T> = T extends Function | AbortSignal ? T : T extends object ? { [K in keyof T]-?: Full<T[K]> } : T;
    type Same<A, B> = [Full<A>, Full<B>] extends [Full<B>, Full<A>] ? true : false;
    type Fits<Actual, Declared> = [Actual] extends [Declared] ? true : false;
    type Holds<_ extends true> = never;
    export type Checks = [
      Holds<Same<Public.ClientOptions, ClientOptions>>,
      Holds<Same<Public.Chat, Chat>>,
      Holds<Same<Parameters<typeof startMock>, Parameters<typeof startTestServer>>>,
      Holds<Same<Public.Mock, Awaited<ReturnType<typeof startTestServer>>>>,
      Holds<Same<Public.RunOptions, NonNullable<Parameters<typeof runScenario>[1]>>>,
      Holds<Same<Public.Metric, Metric>>,
      Holds<Fits<Exclude<Cause, { type: 'thrown' }>, Public.Cause>>,
      Holds<Fits<ScenarioResult, Public.ScenarioResult>>,
    ];

    // @ts-expect-error A duration has a unit.
    await startMock({ tokenDelay: 60 });
    const outcome = await createClient({ baseURL: '', apiKey: '' })({ messages: [] });
    // @ts-expect-error A failed call has no text.
    outcome.text;
    if (outcome.kind === 'failed' && outcome.cause.type === 'status') outcome.cause.status.toFixed();`;
  const tsconfig = {
    extends: join(ROOT, 'tsconfig.json'),
    compilerOptions: { typeRoots: [join(ROOT, 'node_modules/@types')] },
    include: ['*.mts'],
  };
  const files = Object.fromEntries(examples.map(({ file, body }) => [file.replace('.mjs', '.mts'), body]));
  const tsc = join(ROOT, 'node_modules/typescript/bin/tsc');
  expect(
    await node([tsc], { ...files, 'consumer.mts': consumer, 'tsconfig.json': JSON.stringify(tsconfig) }),
  ).toBe('');
});
