import { summarize } from '../../lib/stats/summary.ts';
import { groupRows, incompleteShare, keyOf } from '../results/groups.ts';
import { METRICS, type Metric } from '../results/metrics.ts';
import { isAt, type Point } from '../results/point.ts';
import type { ClockName, Row, RunTables } from '../results/tables.ts';
import type { Statistic } from '../scenario/expectation.ts';
import type { Scenario } from '../scenario/schema.ts';
import { ONE_PERCENT } from './finding-work.ts';
import { failsUnmeasured, measureExpectation, needsMeasuredJobs } from './measure.ts';
import { JUDGE_PHRASES } from './phrases.ts';
import { Voice } from './voice.ts';

export interface Check {
  passed: boolean;
  text: string;
  metric: Metric;
  /** There is none if the expectation's sweep point was not run. */
  arm?: string;
  class?: string;
  clock?: ClockName;
  point?: Point;
  median?: number;
  over?: Statistic;
  /** The statistic that was judged. */
  value?: number;
  min?: number;
  max?: number;
  runs?: number;
  /** How many of the runs are out of bounds, or lack the metric. */
  breaking?: number;
  lacking?: number;
  /** The share of these runs' jobs that did not complete. */
  incomplete?: number;
  /** Set if the bound covers work of which no job was measured. It is then not met, and has no value. */
  unmeasured?: true;
  /** For a bound on all work together, this names the class that failed without being measured. */
  unmeasuredClass?: string;
  /** How many runs were left out, because lag spoiled their times. */
  spoiled?: number;
}

/** Makes a check for each arm, sweep point and clock that an expectation covers. One that has no figure fails. */
export function checkExpectations(
  { expect, sweep }: Pick<Scenario, 'expect' | 'sweep'>,
  tables: RunTables,
): Check[] {
  const voice = new Voice(JUDGE_PHRASES, sweep);
  const hiddenClasses = classesFailingUnmeasured(tables.classes);
  const checks = expect.flatMap((expectation): Omit<Check, 'text'>[] => {
    const { metric, at = {} } = expectation;
    const groups = groupRows(rowsOfClass(tables, expectation.class)).filter(
      ({ arm, point }) => arm === (expectation.arm ?? arm) && isAt(point, at),
    );
    if (groups.length === 0) return [{ passed: false, metric, point: at }];
    return groups.map(({ rows, ...key }) => {
      const { values, ...measured } = measureExpectation(expectation, rows);
      const hidden = expectation.class === undefined ? hiddenClasses.get(keyOf(key)) : undefined;
      if (hidden !== undefined && needsMeasuredJobs(metric))
        Object.assign(measured, {
          passed: false,
          value: undefined,
          unmeasured: true,
          unmeasuredClass: hidden,
        });
      return {
        ...measured,
        metric,
        class: expectation.class,
        ...key,
        median: measured.value === undefined ? undefined : summarize(values).median,
        lacking: measured.runs - values.length,
        incomplete: incompleteShare(rows),
      };
    });
  });
  return checks.map((check) => ({ ...check, text: wordCheck(voice, check) }));
}

/** Gives such a class, if there is one, by the key of each arm, sweep point and clock. */
function classesFailingUnmeasured(classes: Row<'classes'>[]): Map<string, string> {
  const names = new Set(classes.filter(({ warmup_errors }) => warmup_errors).map((row) => row.class));
  return new Map(
    [...names].flatMap((name) =>
      groupRows(classes.filter((row) => row.class === name))
        .filter(({ rows }) => failsUnmeasured(rows))
        .map((group) => [keyOf(group), name] as const),
    ),
  );
}

export function rowsOfClass({ runs, classes }: RunTables, name: string | undefined): Row<'runs'>[] {
  return name === undefined ? runs : classes.filter((row) => row.class === name);
}

/** Says whether a check passed although some runs break its bound, or leave work undone. */
export function isMetWithCaveat(check: Omit<Check, 'text'>): boolean {
  return check.passed && (Boolean(check.breaking) || hidesUnfinished(check));
}

/** A share such as the error rate counts unfinished jobs, but other metrics can look good because of them. */
function hidesUnfinished({ metric, incomplete = 0 }: Omit<Check, 'text'>): boolean {
  return incomplete >= ONE_PERCENT && METRICS[metric].unit !== 'share';
}

export function wordCheck(voice: Voice, check: Omit<Check, 'text'>): string {
  const { passed, arm, value, min, max, over = 'median', runs = 0, breaking = 0, lacking = 0 } = check;
  const metric = voice.metric(check.metric);
  if (arm === undefined) return voice.say('check.not-run', { metric, at: voice.at(check) });
  const of = { metric, arm: voice.armAt({ ...check, arm }) };
  const subject =
    check.class === undefined
      ? voice.say('check.subject', of)
      : voice.say('check.subject-in-class', { ...of, name: voice.workClass(check.class) });
  const statistic = voice.say(`statistic.${over}`);
  if (check.unmeasuredClass !== undefined)
    return voice.say('check.class-unmeasured', { subject, name: voice.workClass(check.unmeasuredClass) });
  if (check.unmeasured) return voice.say('check.unmeasured', { subject });
  if (check.spoiled && runs === 0) return voice.say('check.spoiled', { subject });
  if (value === undefined) return voice.say('check.no-value', { subject, lacking, runs, statistic });

  const show = (each: number): string => voice.value(each, METRICS[check.metric].unit);
  const found = { subject, statistic, value: show(value) };
  if (!passed) {
    const isOver = max !== undefined && value > max;
    const bound = (isOver ? max : min) as number;
    const miss = {
      by: voice.distance(Math.abs(value - bound), METRICS[check.metric].unit),
      bound: show(bound),
    };
    return voice.say(isOver ? 'check.over' : 'check.under', { ...found, ...miss });
  }
  const met = voice.say('check.met', { ...found, bounds: describeBounds(min, max, show, voice) });
  const text = breaking > 0 ? voice.say('check.broken', { check: met, breaking, runs }) : met;
  return hidesUnfinished(check)
    ? voice.say('check.unfinished', { check: text, share: voice.share(check.incomplete ?? 0) })
    : text;
}

export function describeBounds(
  min: number | undefined,
  max: number | undefined,
  show: (value: number) => string,
  voice: Voice = new Voice(JUDGE_PHRASES, {}),
): string {
  if (min === undefined) return voice.say('bounds.max', { max: show(max as number) });
  if (max === undefined) return voice.say('bounds.min', { min: show(min) });
  return voice.say(min === max ? 'bounds.exactly' : 'bounds.both', { min: show(min), max: show(max) });
}
