// Sorts the runs into the rows of the `runs` form.

import { groupRows, keyOf } from '../../../engine/results/groups.ts';
import { classNamesOf } from '../../../engine/results/manifest.ts';
import type { Point } from '../../../engine/results/point.ts';
import type { ClockName } from '../../../engine/results/tables.ts';
import { capitalised } from '../../wording/wording.ts';
import type { ChartRow } from '../chart/labels.ts';
import type { ArmRuns } from './estimate.ts';
import { type FormInput, nameClass, namePoint, pointsToDraw } from './form-input.ts';

/** Further sweep points are left to the `sweep` form and the table. */
const MOST_STRIPS = 16;

export interface Strip extends ArmRuns {
  point: Point;
  clock: ClockName;
  className?: string;
}

/** The arms at one sweep point, for one class of work. */
export interface StripGroup {
  heading?: string;
  strips: Strip[];
}

export type PlacedStrip = ChartRow & { item: Strip };

/** For the first strip of a group. */
export function headingAbove(groups: StripGroup[], strip: Strip): string {
  return capitalised(groups.find((group) => group.strips[0] === strip)?.heading ?? '');
}

/** Says of which class and sweep point a clause about a strip holds. */
export function withHeading(groups: StripGroup[], strip: Strip, clause: string): string {
  const heading = groups.find((group) => group.strips.includes(strip))?.heading;
  return heading ? `${clause} ${heading}` : clause;
}

export function groupStrips(
  input: FormInput,
  clocks: ClockName[],
): { groups: StripGroup[]; leftOut: string[] } {
  const { experiment, figure, arms, words } = input;
  const classNames = figure.byClass ? classNamesOf(experiment.record) : [];
  const byKey = new Map(groupRows(experiment.classRows).map((group) => [keyOf(group), group.rows]));

  const groupAt = (point: Point, className: string | undefined): StripGroup => {
    const strips = arms.flatMap((arm) =>
      clocks.map((clock) => {
        const rows =
          className === undefined
            ? experiment.runsOf(point, arm, clock)
            : (byKey.get(keyOf({ point, arm: arm.name, clock })) ?? []).filter(
                (row) => row.class === className,
              );
        return { point, arm, clock, className, rows };
      }),
    );
    const parts = [
      ...(className === undefined ? [] : [nameClass(input, className)]),
      ...(experiment.points.length > 1 ? [words.say('at', { point: namePoint(input, point) })] : []),
    ];
    return {
      heading: words.list(parts) || undefined,
      strips: strips.filter(({ rows }) => rows.length > 0),
    };
  };

  const points = pointsToDraw(input);
  const groups: StripGroup[] = [];
  let [shown, stripCount] = [0, 0];
  for (const point of points) {
    const more = (classNames.length > 0 ? classNames : [undefined]).map((name) => groupAt(point, name));
    stripCount += more.flatMap(({ strips }) => strips).length;
    if (shown > 0 && stripCount > MOST_STRIPS) break;
    groups.push(...more);
    shown++;
  }
  const leftOut =
    shown < points.length ? [words.say('caption.some-points', { shown, all: points.length })] : [];
  return { groups, leftOut };
}
