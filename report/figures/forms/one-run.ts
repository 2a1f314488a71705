// Shared by the forms that follow one run of each arm.

import { incompleteShare } from '../../../engine/results/groups.ts';
import type { Point } from '../../../engine/results/point.ts';
import type { Wording } from '../../wording/wording.ts';
import { axis, type ChartAxis } from '../chart/axis.ts';
import type { Chart } from '../chart/chart.ts';
import { type KeyEntry, SHAPES } from '../chart/key.ts';
import { type Layer, tooltip } from '../chart/panel.ts';
import { AXIS_GUTTER, plotWidth } from '../chart/size.ts';
import { INK, LIMIT_DASH, TROUBLE } from '../chart/theme.ts';
import type { StyledArm } from '../data/arms.ts';
import { type AttemptRow, type DrawnRun, isAnswered } from '../data/drawn-run.ts';
import { atPoint, extremes, type FormInput, origins } from './form-input.ts';
import { nameRoute } from './routes.ts';
import { untoldShortfalls } from './shortfall.ts';

const MOST_CLAUSES = 3;
/** A drawn run that completes this much more than all the runs together would flatter its arm. */
const LUCKY_BY = 0.1;

export interface OneRun {
  point: Point;
  drawn: DrawnRun[];
  caption: string[];
}

export async function oneRun(input: FormInput): Promise<OneRun> {
  const { experiment, figure } = input;
  const point = experiment.pointAt(figure.at);
  const drawn = await input.drawnAt(point);
  const named = drawn.map(({ arm, metrics }) => ({ arm, run: metrics.run }));
  return { point, drawn, caption: nameRuns(input, point, named) };
}

export function nameRuns(input: FormInput, point: Point, drawn: { arm: StyledArm; run: number }[]): string[] {
  const { experiment, words } = input;
  const n = experiment.record.scenario.runs;
  const runs = [...new Set(drawn.map(({ run }) => run))];
  const armsOf = (run: number): string[] =>
    drawn.filter((each) => each.run === run).map(({ arm }) => words.quotedArm(arm));
  const [run = 1] = runs;
  // Folders of the first release hold another run for each arm.
  const which = words.clauses(
    runs.map((each) => words.say('caption.run-of', { run: each, arms: words.list(armsOf(each)) })),
  );
  const chosen =
    runs.length === 1
      ? words.say('caption.same-run', { run, n })
      : words.say('caption.median-run', { n, which });
  const lucky = drawn.filter(({ arm, run: own }) => {
    const rows = experiment.runsOf(point, arm);
    return incompleteShare(rows) - incompleteShare(rows.filter((row) => row.run === own)) > LUCKY_BY;
  });
  const untypical = untoldShortfalls({ ...input, arms: lucky.map(({ arm }) => arm) }, [point], '');
  return [
    words.say(`caption.one-${experiment.mainClock}-run`),
    n === 1 ? words.say('caption.only-run') : chosen,
    ...untypical.map((shortfalls) => words.say('caption.untypical', { shortfalls })),
    ...origins(input),
  ];
}

/** A clause for each item, or for the two extremes of many. All of them go into the description. */
export function findingOf<T>(
  input: FormInput,
  point: Point,
  items: T[],
  clause: (item: T) => string,
  measure: (item: T) => number,
): Pick<Chart, 'title' | 'description'> {
  const { words } = input;
  // Naming the sweep point takes the room of one clause.
  const room = MOST_CLAUSES - (input.experiment.points.length > 1 ? 1 : 0);
  const told = items.length <= room ? items : extremes(items, measure);
  return {
    title:
      told.length > 0
        ? atPoint(input, point, words.titleClauses(told.map(clause)))
        : words.say('finding.nothing-sent'),
    description: [items.map((item) => `${clause(item)}.`).join(' ')],
  };
}

export interface DrawnJob {
  arm: StyledArm;
  attempts: AttemptRow[];
  /** When the job arrived, and when its last attempt ended or the run stopped. */
  from: number;
  to: number;
}

/** The same job in every arm: of the first ones, that with the most attempts. */
export async function oneJob(
  input: FormInput,
): Promise<{ point: Point; histories: DrawnJob[]; caption: string[] }> {
  const { point, drawn, caption } = await oneRun(input);
  const attemptsOf = (job: number): number =>
    drawn.reduce((n, { jobs }) => n + (jobs.get(job)?.length ?? 0), 0);
  const ids = [...new Set(drawn.flatMap(({ jobs }) => [...jobs.keys()]))];
  const [job = 1] = ids.sort((a, b) => attemptsOf(b) - attemptsOf(a) || a - b);
  if (drawn.some(({ metrics }) => metrics.jobs !== 1)) caption.push(input.words.say('caption.job', { job }));
  return { point, caption, histories: drawn.flatMap((run) => historyOf(run, job) ?? []) };
}

export function historyOf(run: DrawnRun, job: number): DrawnJob | undefined {
  // The copy that decided a hedged call goes last, since it tells how and when the job ended.
  const decides = ({ job_state: state }: AttemptRow): number => Number(state !== undefined);
  const attempts = run.jobs.get(job)?.toSorted((a, b) => decides(a) - decides(b));
  const last = attempts?.at(-1);
  if (!attempts || !last) return undefined;
  const stoppedAt = Math.max(run.endMs, run.metrics.wall_ms ?? 0);
  return { arm: run.arm, attempts, from: last.arrived_ms, to: last.ended_ms ?? stoppedAt };
}

/** For each of `columns` plots beside an upright axis. */
export function runTimeAxis(words: Wording, ends: number[], columns = 1, gap = 0): ChartAxis {
  return timeAxis(words, plotWidth(words.frame, AXIS_GUTTER, columns, gap), ends, 'run');
}

export function timeAxis(words: Wording, length: number, ends: number[], since: 'run' | 'job'): ChartAxis {
  const values = ends.map((end) => end * 1.02);
  return axis(words, { length, values, unit: 'ms', title: words.say(`axis.${since}-time`), tight: true });
}

/** `complete`, `HTTP 429`, `idle timer`. */
export function nameEnding(words: Wording, attempt: AttemptRow): string {
  const { outcome = 'open', cause, status } = attempt;
  if (isAnswered(attempt) || (cause === undefined && outcome !== 'retried-inside'))
    return words.sayIfKnown('ending', outcome);
  const word = cause ?? String(status ?? outcome);
  return /^\d+$/.test(word) ? words.verbatim(`HTTP ${word}`) : words.sayIfKnown('ending', word);
}

export function tellEnding(words: Wording, { attempts, from, to }: DrawnJob): string {
  const last = attempts.at(-1) as AttemptRow;
  const values = { ending: nameEnding(words, last), time: words.time(to - from), chunks: last.chunks ?? 0 };
  return words.say(last.chunks ? 'finding.ending-after-chunks' : 'finding.ending', values);
}

export function attemptTip(words: Wording, attempt: AttemptRow, origin = 0): string {
  const { sent_ms: sent, ended_ms: ended = sent } = attempt;
  return tooltip(
    words.say('tip.attempt', { attempt: attempt.attempt, job: attempt.job }),
    nameRoute(words, attempt),
    words.range(sent - origin, ended - origin, 'ms'),
    nameEnding(words, attempt),
  );
}

export function limitLine(words: Wording, limit: number | undefined): Layer {
  return {
    mark: { type: 'rule', color: INK, strokeDash: LIMIT_DASH, strokeWidth: 1.5 },
    data: limit === undefined ? [] : [{ y: limit, tooltip: words.labelled('key.limit', limit) }],
  };
}

/** A stream that closes early raises no error, so it does not get the cross of one. */
const END_MARKS = {
  answered: { shape: 'circle', colour: INK },
  unfinished: { shape: 'square', colour: TROUBLE },
  unanswered: { shape: SHAPES.saltire, colour: TROUBLE },
};

function endOf(attempt: AttemptRow): keyof typeof END_MARKS {
  if (isAnswered(attempt)) return 'answered';
  return attempt.cause === 'unfinished' ? 'unfinished' : 'unanswered';
}

export function endMarks(words: Wording, { attempts, from, to }: DrawnJob, y: number): Layer {
  const data = attempts.map((attempt) => ({
    x: (attempt.ended_ms ?? to) - from,
    y,
    shape: END_MARKS[endOf(attempt)].shape,
    color: END_MARKS[endOf(attempt)].colour,
    tooltip: attemptTip(words, attempt, from),
  }));
  return { mark: { type: 'point', size: 190 }, data };
}

export function endMarksKey(words: Wording, histories: DrawnJob[]): KeyEntry[] {
  const all = histories.flatMap(({ attempts }) => attempts);
  return [...new Set(all.map(endOf))].sort().map((end) => ({
    label: end === 'unanswered' ? nameUnanswered(words, all) : words.say(`key.${end}`),
    ...END_MARKS[end],
  }));
}

/** A hedged copy that loses has not failed, and nor has a call that its user leaves. */
export function nameUnanswered(words: Wording, attempts: AttemptRow[]): string {
  return words.say(attempts.some(({ cause }) => cause === 'cancelled') ? 'key.cancelled' : 'key.unanswered');
}
