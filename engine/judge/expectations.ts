import { formatValue } from '../../lib/results/format.ts';
import { groupRows, valuesOf } from '../../lib/results/groups.ts';
import { METRICS, type Metric } from '../../lib/results/metrics.ts';
import { describePoint, isAt, nameArm, type Point, tableValue } from '../../lib/results/point.ts';
import type { ClockName, Row, RunTables } from '../../lib/results/tables.ts';
import { summarize } from '../../lib/stats/summary.ts';
import type { Expectation } from '../scenario/expectation.ts';
import type { Scenario } from '../scenario/schema.ts';

export interface Check {
  passed: boolean;
  text: string;
  metric: Metric;
  arm?: string;
  class?: string;
  clock?: ClockName;
  point?: Point;
  median?: number;
  min?: number;
  max?: number;
}

/** A check for each arm, sweep point and clock that an expectation covers. Nothing passes for want of a figure. */
export function checkExpectations({ expect, sweep }: Scenario, tables: RunTables): Check[] {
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
  const [min, max] = [expectation.min, expectation.max].map((bound) =>
    bound === undefined ? undefined : Number(tableValue(bound)),
  );
  const values = valuesOf(rows, expectation.metric);
  if (values.length * 2 <= rows.length) {
    const text = `has no value in ${rows.length - values.length} of ${rows.length} runs, so it has no median`;
    return { passed: false, text, min, max };
  }
  const { median } = summarize(values);
  const show = (value: number): string => formatValue(value, METRICS[expectation.metric].unit);
  const miss =
    (max !== undefined && median > max && `${show(median - max)} over the maximum of ${show(max)}`) ||
    (min !== undefined && median < min && `${show(min - median)} under the minimum of ${show(min)}`);
  const text = `has a median of ${show(median)}, ${miss || `as expected (${describeBounds(min, max, show)})`}`;
  return { passed: !miss, text, median, min, max };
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
