import type { Command } from 'commander';
import { InputError } from '../../lib/input/errors.ts';
import { clientNamed, type ProbeOptions, probeClient, probeCommand } from '../../probe/probe.ts';
import type { Verdict } from '../../probe/verdict.ts';
import { CLIENT_NAMES } from '../../runner/clients/choice.ts';
import { dummyKeys } from '../../runner/clients/command/environment.ts';
import { collect, durationMs } from '../arguments.ts';
import { EXIT, interruption, type JsonFlag, note, paint, plain, print, printJson } from '../output.ts';
import { terminal } from '../terminal.ts';

interface ProbeFlags extends JsonFlag {
  case?: string[];
  deadline?: number;
}

export function declareFlags(command: Command): void {
  command
    .option('--case <name>', 'only this case; repeatable', collect)
    .option('--deadline <duration>', 'how long a client may take over one case', durationMs);
}

export default async function probe(words: string[], flags: ProbeFlags, typed: string[]): Promise<number> {
  if (flags.deadline === 0) throw new InputError('--deadline must be longer than 0ms.');
  const options = { only: flags.case, deadlineMs: flags.deadline };
  const clock = isCommand(words, typed) ? 'real' : 'virtual';
  const client = words.join(' ');
  const cases = await (clock === 'real' ? realCommand(words, options) : module(client, options));

  if (flags.json) printJson({ client, clock, cases: cases.map(({ flaw: _, ...shown }) => shown) });
  else
    printScorecard(`${plain(client)}, ${clock === 'real' ? 'measured on real sockets' : 'simulated'}`, cases);
  return cases.every(({ passed }) => passed) ? EXIT.fine : EXIT.failed;
}

/** Commander drops the `--`, and a command of one word cannot be told from a client without it. */
function isCommand([first = '', ...rest]: string[], typed: string[]): boolean {
  const isMarked = typed.at(-2 - rest.length) === '--';
  if (isMarked && first === '') throw new InputError('the command after -- is empty.');
  if (isMarked || rest.length === 0) return isMarked;
  throw new InputError(
    `probe takes one client (${CLIENT_NAMES.join(', ')} or a module). For a command, put -- before it: probe -- ${[first, ...rest].join(' ')}`,
  );
}

function realCommand(words: string[], options: ProbeOptions): Promise<Verdict[]> {
  // The children are in groups of their own, so a closed terminal would not reach them.
  terminal().onSignal('SIGHUP', () => process.exit(EXIT.interrupted));
  if (process.stderr.isTTY) note('Running the command once for each case, in real time…');
  return probeCommand(words, interruption(), options);
}

async function module(name: string, options: ProbeOptions): Promise<Verdict[]> {
  Object.assign(process.env, dummyKeys(process.env));
  return probeClient(await clientNamed(name), options);
}

function printScorecard(title: string, cases: Verdict[]): void {
  const width = Math.max(12, ...cases.map(({ name }) => name.length));
  const line = (label: string, text: string): void =>
    print(`      ${paint('dim', label.padEnd(width))}  ${plain(text)}`);
  print(paint('bold', title));
  for (const { name, passed, staged, observed, why, mend } of cases) {
    print(`\n${passed ? paint('green', 'pass') : paint('red', 'FAIL')}  ${name.padEnd(width)}  ${staged}`);
    line('  the client', observed);
    if (passed) continue;
    line('  why', why);
    line('  mend', mend);
  }
  const failed = cases.filter(({ passed }) => !passed).map(({ name }) => name);
  print(
    `\n${cases.length - failed.length} of ${cases.length} cases passed.${failed.length > 0 ? ` Failed: ${failed.join(', ')}.` : ''}`,
  );
}
