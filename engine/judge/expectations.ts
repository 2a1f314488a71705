import { formatValue } from '../../lib/results/format.ts';
import { groupRows } from '../../lib/results/groups.ts';
import { METRICS, type Metric } from '../../lib/results/metrics.ts';
import { describePoint, isAt, nameArm, type Point } from '../../lib/results/point.ts';
import type { ClockName, Row, RunTables } from '../../lib/results/tables.ts';
import { summarize } from '../../lib/stats/summary.ts';
import type { Expectation, Statistic } from '../scenario/expectation.ts';
import type { Scenario } from '../scenario/schema.ts';
import { measureExpectation } from './measure.ts';

export interface Check {
  passed: boolean;
  text: string;
  metric: Metric;
  arm?: string;
  class?: string;
  clock?: ClockName;
  point?: Point;
  median?: number;
  over?: Statistic;
  /** The statistic that was judged. */
  value?: number;
  runs?: number;
  /** How many of the runs are out of bounds, or lack the metric. */
  breaking?: number;
  min?: number;
  max?: number;
}

/** A check for each arm, sweep point and clock that an expectation covers. Nothing passes for want of a figure. */
export function checkExpectations(
  { expect, sweep }: Pick<Scenario, 'expect' | 'sweep'>,
  tables: RunTables,
): Check[] {
  return expect.flatMap((expectation): Check[] => {
    const { metric, at = {} } = expectation;
    const groups = groupRows(rowsOfClass(tables, expectation.class)).filter(
      ({ arm, point }) => arm === (expectation.arm ?? arm) && isAt(point, at),
    );
    if (groups.length === 0) {
      return [
        {
          passed: false,
          metric,
          text: `${metric} is expected at ${describePoint(at, {})}, which was not run`,
        },
      ];
    }
    return groups.map(({ rows, ...key }) => {
      const { text, ...result } = compare(expectation, rows);
      const of = [
        nameArm(key.arm, key.point, sweep),
        expectation.class && `class "${expectation.class}"`,
        key.clock === 'real' && 'on the real clock',
      ];
      const subject = `${metric} of ${of.filter(Boolean).join(', ')}`;
      return { ...result, text: `${subject} ${text}`, metric, class: expectation.class, ...key };
    });
  });
}

export function rowsOfClass({ runs, classes }: RunTables, name: string | undefined): Row<'runs'>[] {
  return name === undefined ? runs : classes.filter((row) => row.class === name);
}

function compare(expectation: Expectation, rows: Row<'runs'>[]): Omit<Check, 'metric'> {
  const { values, ...measured } = measureExpectation(expectation, rows);
  const { passed, over, value, min, max, runs, breaking } = measured;
  if (value === undefined) {
    return {
      ...measured,
      text: `has no value in ${runs - values.length} of ${runs} runs, so it has no ${over}`,
    };
  }
  const show = (each: number): string => formatValue(each, METRICS[expectation.metric].unit);
  const miss =
    (max !== undefined && value > max && `${show(value - max)} over the maximum of ${show(max)}`) ||
    (min !== undefined && value < min && `${show(min - value)} under the minimum of ${show(min)}`);
  const but = passed && breaking > 0 ? `, but ${breaking} of ${runs} runs break it` : '';
  const text = `has a ${over} of ${show(value)}, ${miss || `as expected (${describeBounds(min, max, show)})`}${but}`;
  return { ...measured, text, median: summarize(values).median };
}

export function describeBounds(
  min: number | undefined,
  max: number | undefined,
  show: (value: number) => string,
): string {
  if (min === undefined) return `at most ${show(max as number)}`;
  if (max === undefined) return `at least ${show(min)}`;
  return min === max ? `exactly ${show(min)}` : `${show(min)} to ${show(max)}`;
}
