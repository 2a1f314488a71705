import type { Command } from 'commander';
import { InputError } from '../../lib/input/errors.ts';
import { CLIENT_NAMES } from '../../runner/clients/choice.ts';
import { dummyKeys } from '../../runner/clients/command/environment.ts';
import { clientNamed, type ProbeOptions, probeClient, probeCommand } from '../../tools/probe/probe.ts';
import { type CaseVerdict, hasFailed } from '../../tools/probe/verdict.ts';
import { collect, durationMs } from '../arguments.ts';
import { EXIT, interruption, type JsonFlag, note, paint, plain, print, printJson } from '../output.ts';

interface ProbeFlags extends JsonFlag {
  case?: string[];
  deadline?: number;
}

interface Scorecard {
  cases: CaseVerdict[];
  /** For an SDK: the same cases, with it used as its documentation advises. */
  advised?: { how: string; cases: CaseVerdict[] };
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
  const scorecard = await (clock === 'real' ? realCommand(words, options) : module(client, options));
  const { cases, advised } = scorecard;

  if (flags.json)
    printJson({
      client,
      clock,
      cases: shown(cases),
      advised: advised && { ...advised, cases: shown(advised.cases) },
    });
  else
    printScorecard(
      `${plain(client)}, ${clock === 'real' ? 'measured on real sockets' : 'simulated'}`,
      scorecard,
    );
  return cases.some(hasFailed) ? EXIT.failed : EXIT.fine;
}

function shown(cases: CaseVerdict[]): object[] {
  return cases.map(({ flaw: _, ...rest }) => rest);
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

async function module(name: string, options: ProbeOptions): Promise<Scorecard> {
  Object.assign(process.env, dummyKeys(process.env));
  const { advised, ...client } = await clientNamed(name);
  return {
    cases: await probeClient(client, options),
    advised: advised && {
      how: advised.how,
      cases: await probeClient({ ...client, load: advised.load }, options),
    },
  };
}

function printScorecard(title: string, { cases, advised }: Scorecard): void {
  const width = Math.max(12, ...cases.map(({ name }) => name.length));
  const line = (label: string, text: string): void =>
    print(`      ${paint('dim', label.padEnd(width))}  ${plain(text)}`);
  print(paint('bold', title));
  for (const [index, verdict] of cases.entries()) {
    print(`\n${markOf(verdict)}  ${verdict.name.padEnd(width)}  ${verdict.staged}`);
    line('  the client', verdict.observed);
    if (hasFailed(verdict)) {
      line('  why', verdict.why);
      line('  mend', verdict.mend);
    }
    const other = advised?.cases[index];
    if (other && !(other.passed && verdict.passed))
      line('  as advised', other.passed ? `passes: ${other.observed}` : other.observed);
  }
  print(`\n${scoreOf(cases)}`);
  if (advised)
    print(
      `That is a stream read the plain way. As its docs advise (${advised.how}): ${scoreOf(advised.cases)}`,
    );
}

function markOf(verdict: CaseVerdict): string {
  if (verdict.passed) return paint('green', 'pass');
  return verdict.applicable ? paint('red', 'FAIL') : paint('dim', 'n/a ');
}

function scoreOf(cases: CaseVerdict[]): string {
  const list = (label: string, some: CaseVerdict[]): string =>
    some.length > 0 ? ` ${label}: ${some.map(({ name }) => name).join(', ')}.` : '';
  const passed = cases.filter((each) => each.passed).length;
  const unexercised = cases.filter(({ applicable }) => !applicable);
  return `${passed} of ${cases.length} cases passed.${list('Failed', cases.filter(hasFailed))}${list('Not applicable', unexercised)}`;
}
