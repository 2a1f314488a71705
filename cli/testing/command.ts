import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
// It keeps the working directory in which it was first loaded, which must not be a scratch folder.
import 'esbuild';

export { scratch } from './scratch.ts';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** The working directory is the whole process's, so calls take turns. */
let turn = Promise.resolve();

/** The exit status and output of the command, run in this process. */
export function tidegauge(args, { cwd = process.cwd() } = {}) {
  const done = turn.then(() => runIn(cwd, args));
  turn = done.catch(() => {});
  return done;
}

async function runIn(cwd, args) {
  const { runCommand } = await import('../program.ts');
  const before = { cwd: process.cwd(), env: { ...process.env } };
  const output = { stdout: '', stderr: '' };
  const writer = (name) => (text) => {
    output[name] += text;
  };
  process.chdir(cwd);
  try {
    const terminal = { out: writer('stdout'), err: writer('stderr'), hasColour: false, onSignal() {} };
    return { status: await runCommand(args, terminal), ...output };
  } finally {
    process.chdir(before.cwd);
    // `probe` hides real keys from the client that it loads.
    for (const name of Object.keys(process.env)) if (!(name in before.env)) delete process.env[name];
    Object.assign(process.env, before.env);
  }
}

/** Starts the command as a process, for signals, pipes and locks. `done` gives its exit status and output. */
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

/** As `tidegauge`, in a process of its own. */
export function spawned(args, options) {
  return start(args, options).done;
}
