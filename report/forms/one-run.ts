// Shared by the forms that follow one run of each arm.

import type { Point } from '../../lib/results/point.ts';
import { type Axis, axis } from '../chart/axis.ts';
import { type KeyEntry, SHAPES } from '../chart/key.ts';
import { type Layer, tooltip } from '../chart/panel.ts';
import type { Arm } from '../folder/arms.ts';
import { type Attempt, type DrawnRun, isAnswered } from '../folder/drawn-run.ts';
import { INK } from '../render/theme.ts';
import type { Wording } from '../wording/wording.ts';
import { atPoint, extremes, origins, type Subject } from './subject.ts';

/** For whatever went wrong, in every form. No arm has this colour. */
export const TROUBLE = '#d1242f';
const MOST_CLAUSES = 3;

export interface OneRun {
  point: Point;
  drawn: DrawnRun[];
  caption: string[];
}

export async function oneRun(subject: Subject): Promise<OneRun> {
  const { experiment, figure } = subject;
  const point = experiment.pointAt(figure.at);
  const drawn = await subject.drawnAt(point);
  const named = drawn.map(({ arm, metrics }) => ({ arm, run: metrics.run }));
  return { point, drawn, caption: nameRuns(subject, named) };
}

export function nameRuns(subject: Subject, drawn: { arm: Arm; run: number }[]): string[] {
  const { experiment, words } = subject;
  const n = experiment.record.scenario.runs;
  const runs = [...new Set(drawn.map(({ run }) => run))];
  const armsOf = (run: number): string[] =>
    drawn.filter((each) => each.run === run).map(({ arm }) => words.quoted(arm.name));
  const which = words.clauses(
    runs.map((run) =>
      words.say(runs.length === 1 ? 'caption.run' : 'caption.run-of', { run, arms: words.list(armsOf(run)) }),
    ),
  );
  return [
    words.say(`caption.one-${experiment.mainClock}-run`),
    n === 1 ? words.say('caption.only-run') : words.say('caption.median-run', { n, which }),
    ...origins(subject),
  ];
}

/** A clause for each item, or for the two extremes of many. All of them go into the description. */
export function findingOf<T>(
  subject: Subject,
  point: Point,
  items: T[],
  clause: (item: T) => string,
  measure: (item: T) => number,
): { title: string; facts: string } {
  const { words } = subject;
  // Naming the sweep point takes the room of one clause.
  const room = MOST_CLAUSES - (subject.experiment.points.length > 1 ? 1 : 0);
  const told = items.length <= room ? items : extremes(items, measure);
  return {
    title:
      told.length > 0
        ? atPoint(subject, point, words.titleClauses(told.map(clause)))
        : words.say('finding.nothing-sent'),
    facts: items.map((item) => `${clause(item)}.`).join(' '),
  };
}

export interface Story {
  arm: Arm;
  attempts: Attempt[];
  /** When the job arrived, and when its last attempt ended or the run stopped. */
  from: number;
  to: number;
}

/** The same job in every arm: of the first ones, that with the most attempts. */
export async function oneJob(
  subject: Subject,
): Promise<{ point: Point; stories: Story[]; caption: string[] }> {
  const { point, drawn, caption } = await oneRun(subject);
  const attemptsOf = (job: number): number =>
    drawn.reduce((n, { jobs }) => n + (jobs.get(job)?.length ?? 0), 0);
  const ids = [...new Set(drawn.flatMap(({ jobs }) => [...jobs.keys()]))];
  const [job = 1] = ids.sort((a, b) => attemptsOf(b) - attemptsOf(a) || a - b);
  if (drawn.some(({ metrics }) => metrics.jobs !== 1))
    caption.push(subject.words.say('caption.job', { job }));
  return { point, caption, stories: drawn.flatMap((run) => storyOf(run, job) ?? []) };
}

export function storyOf(run: DrawnRun, job: number): Story | undefined {
  const attempts = run.jobs.get(job);
  const last = attempts?.at(-1);
  if (!attempts || !last) return undefined;
  const stoppedAt = Math.max(run.endMs, run.metrics.wall_ms ?? 0);
  return { arm: run.arm, attempts, from: last.arrived_ms, to: last.ended_ms ?? stoppedAt };
}

export function timeAxis(words: Wording, length: number, ends: number[], since: 'run' | 'job'): Axis {
  const values = ends.map((end) => end * 1.02);
  return axis(words, { length, values, unit: 'ms', title: words.say(`axis.${since}-time`), tight: true });
}

/** `complete`, `HTTP 429`, `idle timer`. */
export function nameEnding(words: Wording, attempt: Attempt): string {
  const { outcome = 'open', cause, status } = attempt;
  if (isAnswered(attempt) || (cause === undefined && outcome !== 'retried-inside'))
    return words.sayIfKnown('ending', outcome);
  const word = cause ?? String(status ?? outcome);
  return /^\d+$/.test(word) ? words.verbatim(`HTTP ${word}`) : words.sayIfKnown('ending', word);
}

export function attemptTip(words: Wording, attempt: Attempt, origin = 0): string {
  const { sent_ms: sent, ended_ms: ended = sent } = attempt;
  return tooltip(
    words.say('tip.attempt', { attempt: attempt.attempt, job: attempt.job }),
    words.range(sent - origin, ended - origin, 'ms'),
    nameEnding(words, attempt),
  );
}

export const LIMIT_DASH = [6, 4];

export function limitLine(words: Wording, limit: number | undefined): Layer {
  return {
    mark: { type: 'rule', color: INK, strokeDash: LIMIT_DASH, strokeWidth: 1.5 },
    data: limit === undefined ? [] : [{ y: limit, tooltip: words.labelled('key.limit', limit) }],
  };
}

/** A dot where an attempt was answered, and a cross where it was not. */
export function endMarks(words: Wording, { attempts, from, to }: Story, y: number): Layer {
  const data = attempts.map((attempt) => ({
    x: (attempt.ended_ms ?? to) - from,
    y,
    ...(isAnswered(attempt) ? { shape: 'circle', color: INK } : { shape: SHAPES.saltire, color: TROUBLE }),
    tooltip: attemptTip(words, attempt, from),
  }));
  return { mark: { type: 'point', size: 190 }, data };
}

export function nameRequests(
  words: Wording,
  { arm, metrics: { requests = 0, rejected = 0 } }: DrawnRun,
): string {
  return words.say('heading.requests', { arm: words.verbatim(arm.name), requests, rejected });
}

export function endMarksKey(words: Wording, stories: Story[]): KeyEntry[] {
  const all = stories.flatMap(({ attempts }) => attempts);
  return [
    ...(all.some(isAnswered) ? [{ label: words.say('key.answered'), shape: 'circle' }] : []),
    ...(all.every(isAnswered)
      ? []
      : [{ label: words.say('key.unanswered'), shape: SHAPES.saltire, colour: TROUBLE }]),
  ];
}
