// Joins the command line to this process: its arguments, streams, signals and exit status.

import { createInterface } from 'node:readline';
import { setImmediate } from 'node:timers/promises';
import { describeFailure, EXIT } from './output.ts';
import { runCommand } from './program.ts';

const out = process.stdout.write.bind(process.stdout);
const err = process.stderr.write.bind(process.stderr);
// What a user's scenario or client logs is not a result, and would spoil --json.
process.stdout.write = err;

// A reader that has seen enough, such as `head`, must not stop a run from being saved.
process.stderr.on('error', () => {});
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code === 'EPIPE') return;
  err(`${describeFailure(error)}\n`);
  process.exitCode = EXIT.badInput;
});

async function ask(question: string): Promise<string> {
  err(question);
  for await (const line of createInterface({ input: process.stdin })) return line;
  return '';
}

const status = await runCommand(process.argv.slice(2), {
  out,
  err,
  hasColour: process.stdout.isTTY && !process.env.NO_COLOR,
  ask: process.stdin.isTTY ? ask : undefined,
  onSignal: (name, handle) => process.on(name, handle),
});

await new Promise((flushed) => out('', flushed));
await new Promise((flushed) => err('', flushed));
// A failed write reports itself a turn later.
await setImmediate();
// A user's client module may have left timers or sockets open.
process.exit(process.exitCode ?? status);
