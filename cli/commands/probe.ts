import type { Command } from 'commander';
import { InputError } from '../../lib/input/errors.ts';
import { CLIENT_NAMES } from '../../runner/clients/choice.ts';
import { type ProbeOptions, probeCommand } from '../../tools/probe/probe.ts';
import { type Scorecard, scoreClient, scorecardAnswer, scorecardJson } from '../../tools/probe/scorecard.ts';
import { hasFailed } from '../../tools/probe/verdict.ts';
import { collect, durationMs } from '../arguments.ts';
import { EXIT, interruption, type JsonFlag, note, printJson, show } from '../output.ts';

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
  const scorecard = await (clock === 'real' ? realCommand(words, options) : scoreClient(client, options));
  if (flags.json) printJson({ client, clock, ...scorecardJson(scorecard) });
  else
    show(
      scorecardAnswer(`${client}, ${clock === 'real' ? 'measured on real sockets' : 'simulated'}`, scorecard),
    );
  return scorecard.cases.some(hasFailed) ? EXIT.failed : EXIT.fine;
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

async function realCommand(words: string[], options: ProbeOptions): Promise<Scorecard> {
  if (process.stderr.isTTY) note('Running the command once for each case, in real time…');
  return { cases: await probeCommand(words, interruption(), options) };
}
