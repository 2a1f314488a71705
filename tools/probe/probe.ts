import { InputError, suggest } from '../../lib/input/errors.ts';
import { RealWorldError } from '../../runner/ambient/ambient.ts';
import { foreignClient } from '../../runner/clients/choice.ts';
import type { ForeignClient } from '../../runner/clients/client.ts';
import type { Case, CaseRecord } from './case.ts';
import { BREAKS } from './cases/breaks.ts';
import { ENDINGS } from './cases/endings.ts';
import { CONTROL, READING } from './cases/reading.ts';
import { REFUSALS, RETRY_CONTROLS } from './cases/refusals.ts';
import { THINKING } from './cases/thinking.ts';
import { BUILTIN, stageInMemory, VIRTUAL_DEADLINE_MS } from './in-memory.ts';
import { REAL_DEADLINE_MS, stageOnSockets } from './on-sockets.ts';
import { returnsNothingWrong } from './rules.ts';
import { type CaseVerdict, judge } from './verdict.ts';

export const CASES: Case[] = [...READING, ...REFUSALS, ...BREAKS, ...ENDINGS, ...THINKING];

export interface ProbeOptions {
  /** Default: all that the client can be put through. */
  only?: string[];
  deadlineMs?: number;
}

/** `name` is that of an arm's `client`, with a path taken from the working directory. */
export async function clientNamed(name: string): Promise<ForeignClient> {
  return name === 'builtin' ? BUILTIN : foreignClient({ client: name }, process.cwd());
}

export async function probeClient(client: ForeignClient, options: ProbeOptions = {}): Promise<CaseVerdict[]> {
  const { only, deadlineMs = VIRTUAL_DEADLINE_MS } = options;
  return verdicts(chosen(CASES, only), async (cases) => {
    const evidence: CaseRecord[] = [];
    for (const staged of cases) evidence.push(await stageInMemory(staged, client, deadlineMs).catch(advise));
    return evidence;
  });
}

export async function probeCommand(
  words: string[],
  signal: AbortSignal,
  options: ProbeOptions = {},
): Promise<CaseVerdict[]> {
  const { only, deadlineMs = REAL_DEADLINE_MS } = options;
  const possible = CASES.filter(({ caller }) => !caller);
  return verdicts(chosen(possible, only), (cases) => stageOnSockets(cases, words, deadlineMs, signal));
}

function chosen(possible: Case[], only: string[] | undefined): Case[] {
  const names = possible.map(({ name }) => name);
  const unknown = only?.find((name) => !names.includes(name));
  if (unknown === undefined) return possible.filter(({ name }) => only?.includes(name) ?? true);
  throw new InputError(
    CASES.some(({ name }) => name === unknown)
      ? `the case "${unknown}" needs a module: a command makes its own calls.`
      : `there is no case "${unknown}".${suggest(unknown, names)}`,
  );
}

/** The controls are staged even when they are not asked for, because other verdicts rest on them. */
async function verdicts(
  cases: Case[],
  stage: (cases: Case[]) => Promise<CaseRecord[]>,
): Promise<CaseVerdict[]> {
  const retryControls = cases.some(({ needs }) => needs === 'retry') ? RETRY_CONTROLS : [];
  const staged = [...new Set([CONTROL, ...cases, ...retryControls])];
  const evidence = await stage(staged);
  const evidenceOf = (each: Case): CaseRecord => evidence[staged.indexOf(each)] as CaseRecord;
  const control = evidenceOf(CONTROL);
  const habits = {
    answers: control.result.ended === 'answer' && !returnsNothingWrong(control),
    retries: retryControls.some((each) => evidenceOf(each).arrivals.length > 1),
  };
  return cases.map((each) => judge(each, evidenceOf(each), habits));
}

function advise(error: unknown): never {
  if (!(error instanceof RealWorldError)) throw error;
  throw new InputError(
    `the client ${error.deed}, which the virtual clock cannot simulate. Probe it as a command (probe -- node app.js), and run its scenarios with --clock real.`,
  );
}
