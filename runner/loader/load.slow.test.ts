import { execFile } from 'node:child_process';
import * as fs from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { scratch } from '../../cli/testing/command.ts';

const FILES = {
  'start.mjs': `import { load } from ${JSON.stringify(new URL('./load.js', import.meta.url))};
    process.setSourceMapsEnabled(true);
    console.log(JSON.stringify(await (await load(new URL('./entry.ts', import.meta.url))).look()));`,
  'entry.ts': "export const look = async () => (await import('./late.ts')).found;",
  'late.ts': `interface Erased {}

    export const found = { word: 'ebb', url: import.meta.url, stack: new Error().stack };`,
};

/** A project to load, with a cache of its own. The system's temporary folder would not be trusted with one. */
function project() {
  const cwd = fs.realpathSync(scratch(FILES));
  const cache = fs.mkdtempSync(join(homedir(), '.tidegauge-test-'));
  onTestFinished(() => fs.rmSync(cache, { recursive: true }));
  const temporary = scratch();
  const env = { ...process.env, XDG_CACHE_HOME: cache, TMPDIR: temporary };
  const start = async () =>
    JSON.parse((await promisify(execFile)(process.execPath, ['start.mjs'], { cwd, env })).stdout);
  return { cwd, cache, temporary, start };
}

test('processes that start together each get the code, with its own URLs and lines', async () => {
  const { cwd, start } = project();
  for (const { url, stack } of await Promise.all([start(), start(), start()])) {
    expect(new URL(url).pathname).toBe(join(cwd, 'late.ts'));
    expect(stack).toContain(`${join(cwd, 'late.ts')}:3:`);
  }
});

test('an edit is seen, even one that keeps the size and the time', async () => {
  const { cwd, cache, start } = project();
  const file = join(cwd, 'late.ts');
  fs.utimesSync(file, 1, 1);
  expect((await start()).word).toBe('ebb');
  expect(fs.readdirSync(cache)).toEqual(['tidegauge']);
  fs.writeFileSync(file, FILES['late.ts'].replace('ebb', 'low'));
  fs.utimesSync(file, 1, 1);
  expect((await start()).word).toBe('low');
});

test('a cache that anyone can write to is not used, and nothing is left behind', async () => {
  const { cache, temporary, start } = project();
  fs.chmodSync(cache, 0o777);
  expect((await start()).word).toBe('ebb');
  expect([...fs.readdirSync(cache), ...fs.readdirSync(temporary)]).toEqual([]);
});
