import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll } from 'vitest';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const folders = [];
afterAll(() => {
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
});

/** A new folder with the given files, removed after the test file. */
export function scratch(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'tidegauge-'));
  folders.push(folder);
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return folder;
}

/** Starts the real command. `done` gives its exit status and output. */
export function start(args, options = {}) {
  const child = spawn(process.execPath, [join(ROOT, 'cli/tidegauge.js'), ...args], options);
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  return { child, output, done: once(child, 'close').then(([status]) => ({ status, ...output })) };
}

export function tidegauge(args, options) {
  return start(args, options).done;
}
