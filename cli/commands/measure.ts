import type { Command } from 'commander';
import { runsOf } from '../../engine/executor.ts';
import { nameRun } from '../../engine/run/run.ts';
import { LIMITS } from '../../engine/scenario/limits.ts';
import { parseSetting } from '../../engine/scenario/paths.ts';
import type { Plan } from '../../engine/scenario/plan.ts';
import { InputError } from '../../lib/input/errors.ts';
import { newFolder } from '../../runner/folder/open.ts';
import { findSource } from '../../runner/scenario/find.ts';
import { withWarmPool } from '../../runner/suite/in-memory.ts';
import { comparePredictions } from '../../tools/measure/agreement.ts';
import { Allowance } from '../../tools/measure/allowance.ts';
import { announcement, measureAnswer } from '../../tools/measure/answer.ts';
import { forRamp, isLoopback, liveEndpoint } from '../../tools/measure/endpoint.ts';
import { CapReached } from '../../tools/measure/live-run.ts';
import { measure, refuseUsedFolder } from '../../tools/measure/measure.ts';
import { loadBuiltInArms, loadRamp } from '../../tools/measure/plan.ts';
import { Sender } from '../../tools/measure/sender.ts';
import { collect, durationMs, earlierResults, type FolderFlags, wholeNumber } from '../arguments.ts';
import {
  deliver,
  EXIT,
  type FormatFlags,
  interruption,
  note,
  print,
  refuseTwoFormats,
  warn,
} from '../output.ts';
import { terminal } from '../terminal.ts';

const USUAL_RAMP = [1, 2, 4, 8, 16];
const USUAL_STEP_MS = 10_000;
/** A rate limit needs its whole period to forget the run before. */
const PAUSE_MS = { limited: 60_000, free: 1000 };

interface Flags extends FormatFlags, FolderFlags {
  url: string;
  keyEnv?: string;
  model?: string;
  maxRequests: number;
  maxTokens: number;
  yes?: boolean;
  ramp?: true | number[];
  step?: number;
  runs: number;
  pause?: number;
  figures: boolean;
}

export function declareFlags(command: Command): void {
  const counts = (text: string): number[] => [
    ...new Set(text.split(/, ?/).map(wholeNumber(1, LIMITS.users))),
  ];
  command
    .requiredOption('--url <url>', "the endpoint's base URL")
    .option('--key-env <name>', 'the environment variable that holds the key (default: send a dummy key)')
    .option('--model <name>', 'the model to ask for')
    .option('--max-requests <n>', 'the most to send, retries and hedges included', wholeNumber(1), 500)
    .option('--max-tokens <n>', 'the most to spend, input and output together', wholeNumber(1), 100_000)
    .option('--yes', 'do not ask before sending to another machine')
    .option('--ramp [users]', `step up the number of users instead (default: ${USUAL_RAMP})`, counts)
    .option(
      '--step <duration>',
      'with --ramp: how long each number of users lasts (default: 10s)',
      durationMs,
    )
    .option('--runs <n>', 'measured runs of each arm', wholeNumber(1, LIMITS.runs), 1)
    .option(
      '--pause <duration>',
      'between runs (default: 1m if the scenario has rate limits, or 1s)',
      durationMs,
    )
    .option('--out <dir>', 'the result folder (default: a new one under results/)')
    .option('--seed <n>', "(default: the scenario's, or 1)", wholeNumber(0))
    .option('--set <path=value>', 'change a scenario key, or replace its sweep; repeatable', collect)
    .option('--markdown', 'print Markdown, for a pull request or a job summary')
    .option('--no-figures', 'write the CSV files only');
}

export default async function measureCommand(file: string, flags: Flags): Promise<number> {
  refuseTwoFormats(flags);
  earlierResults(flags);
  if (flags.out) await refuseUsedFolder(flags.out);
  const endpoint = flags.ramp ? forRamp(liveEndpoint(flags)) : liveEndpoint(flags);
  const plan = await loadMeasuredPlan(file, flags);
  const allowance = new Allowance({ requests: flags.maxRequests, tokens: flags.maxTokens });
  const pauseMs =
    flags.pause ?? PAUSE_MS[plan.cells.some(({ provider }) => provider.limits) ? 'limited' : 'free'];

  const ids = plan.cells.flatMap((cell) => runsOf(cell, 'virtual', flags.runs));
  const expected = (await withWarmPool((pool) => pool.execute(ids))).map(({ metrics }) => metrics);
  note(announcement(endpoint, allowance.caps, expected, pauseMs));
  if (!isLoopback(endpoint) && !flags.yes) await askToGoOn();

  const dir = flags.out ?? (await newFolder('results', new Date()));
  const measurement = await measure(dir, plan, new Sender(endpoint, allowance), {
    runs: flags.runs,
    pauseMs,
    signal: interruption(`Interrupted. What was measured is kept in ${dir}.`),
    onRun: ({ cell, run }) => note(`Sending ${nameRun(cell, run)}.`),
  });
  const { stopped, evaluation, requests } = measurement;
  const failure = stopped && !(stopped.reason instanceof CapReached) ? stopped.reason : undefined;
  if (failure && requests.length === 0) throw failure;

  const predictions = comparePredictions(plan, evaluation.runs);
  const passed = !stopped && evaluation.expectations.every(({ clock, passed }) => passed || clock !== 'real');
  const page = flags.figures && !failure ? await drawFigures(dir) : undefined;
  const fields = { out: dir, page, passed, finished: !stopped, sent: allowance.spent, predictions };
  deliver(measureAnswer(dir, measurement, predictions, allowance), flags, fields);
  if (failure) throw failure;
  if (!flags.json && !flags.markdown) print(page ? `Results: ${dir}\nPage: ${page}` : `Results: ${dir}`);
  return passed ? EXIT.fine : EXIT.failed;
}

async function loadMeasuredPlan(file: string, { seed, set = [], ramp, step }: Flags): Promise<Plan> {
  if (step !== undefined && !ramp) throw new InputError('--step needs --ramp.');
  const { plan, leftOut } = await loadBuiltInArms(await findSource(file), {
    seed,
    settings: set.map(parseSetting),
  });
  if (ramp)
    return loadRamp(plan, { users: ramp === true ? USUAL_RAMP : ramp, stepMs: step ?? USUAL_STEP_MS });
  for (const arm of leftOut)
    warn(`Arm "${arm}" is left out: only the built-in client can be held to the caps.`);
  return plan;
}

async function askToGoOn(): Promise<void> {
  const { ask } = terminal();
  if (!ask) throw new InputError('Nothing was sent. That host is not this machine, so confirm with --yes.');
  if (!/^y(es)?$/i.test((await ask('It may cost money. Send them? [y/N] ')).trim()))
    throw new InputError('Nothing was sent.');
}

async function drawFigures(dir: string): Promise<string> {
  const { writeReport } = await import('../../report/report.ts');
  return (await writeReport(dir, 'en')).page;
}
