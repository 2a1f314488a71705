// Draws each trouble in a panel of its own, with a bar for each arm.

import { TROUBLE_NAMES, type TroubleName } from '../../engine/scenario/survive.ts';
import { axis, type ChartAxis, pixels, withTicks } from '../../report/figures/chart/axis.ts';
import { compose } from '../../report/figures/chart/chart.ts';
import { SHAPES } from '../../report/figures/chart/key.ts';
import { stackRows } from '../../report/figures/chart/labels.ts';
import { beside, inRowsOf, type Layer, panel, tooltip, type View } from '../../report/figures/chart/panel.ts';
import { plotWidth } from '../../report/figures/chart/size.ts';
import { ACCENT, GREY, INK, LIGHT_ACCENT, LIMIT_DASH, TROUBLE } from '../../report/figures/chart/theme.ts';
import type { FigureSpec } from '../../report/figures/figures.ts';
import type { Wording } from '../../report/wording/wording.ts';
import { showLevel } from '../search/names.ts';
import { calmLevel, TROUBLES } from '../search/troubles.ts';
import { describeLevels, titleAxis } from './names.ts';
import type { Margin, StressResult } from './result.ts';

const COLUMNS = 2;
const GAP = 44;
const BAD_DAY_DASH = [2, 3];
const BAR = { row: 24, half: 7 };

export function plotMargins(words: Wording, { margins, required }: StressResult): FigureSpec {
  const arms = [...new Set(margins.map(({ arm }) => arm))];
  const troubles = TROUBLE_NAMES.filter((name) => margins.some(({ trouble }) => trouble === name));
  const { chartRows, height, gutter, labels } = stackRows(words, arms, (label) => ({
    label,
    height: BAR.row,
  }));
  const length = plotWidth(words.frame, gutter, Math.min(COLUMNS, troubles.length), GAP);
  const downAfter = ({ recovers, recovery }: Margin): number[] =>
    recovers === false && recovery ? [recovery.after] : [];

  function plotTrouble(name: TroubleName, column: number): View {
    const { badDay } = TROUBLES[name];
    const none = calmLevel(name);
    const rows = chartRows.flatMap(({ item, middle }) =>
      margins
        .filter(({ arm, trouble }) => arm === item && trouble === name)
        .map((margin) => ({ margin, y: middle })),
    );
    const asked = required[name];
    const levels = rows.flatMap(({ margin }) => [margin.breaks ?? margin.survives, ...downAfter(margin)]);
    const x = levelAxis(words, name, [...levels, asked ?? 0, badDay], length);
    const bars = (
      color: string,
      from: (margin: Margin) => number,
      to: (margin: Margin) => number,
    ): Layer => ({
      mark: { type: 'rect', color },
      data: rows.map(({ margin, y }) => ({
        x: from(margin),
        x2: to(margin),
        y: y - BAR.half,
        y2: y + BAR.half,
        tooltip: describe(margin),
      })),
    });
    const points = (shape: string, color: string, at: (margin: Margin) => number[]): Layer => ({
      mark: { type: 'point', shape, color, size: 110 },
      data: rows.flatMap(({ margin, y }) =>
        at(margin).map((level) => ({ x: level, y, tooltip: describe(margin) })),
      ),
    });
    const layers: Layer[] = [
      ...(column === 0 ? labels : []),
      bars(
        ACCENT,
        () => none,
        ({ survives }) => survives,
      ),
      bars(
        LIGHT_ACCENT,
        ({ survives }) => survives,
        ({ survives, breaks }) => breaks ?? survives,
      ),
      {
        mark: { type: 'rule', color: GREY, strokeDash: BAD_DAY_DASH, strokeWidth: 2 },
        data: [{ x: badDay, y: 0, y2: height }],
      },
      points(SHAPES.tick, INK, ({ breaks }) => (breaks ? [breaks] : [])),
      points(SHAPES.saltire, TROUBLE, downAfter),
      {
        mark: { type: 'rule', color: INK, strokeDash: LIMIT_DASH },
        data: asked ? [{ x: asked, y: 0, y2: height }] : [],
      },
    ];
    return panel(words, { x, y: pixels(height, 'down'), layers });
  }

  return {
    name: 'margins',
    ...compose(words, {
      title: 'How much of each trouble an arm survives',
      caption: [
        'Simulated. A dark bar ends where the expectations still hold on 19 seeds in 20, and the edge lies in the pale part.',
        margins.some(({ breaks }) => breaks === undefined) &&
          'Where a bar has no mark at its end, no break was found.',
      ],
      description: margins.map((margin) => `${describe(margin).replaceAll('\n', ', ')}.`),
      key: [
        { label: 'Survives', shape: SHAPES.bar, colour: ACCENT },
        { label: 'May break', shape: SHAPES.bar, colour: LIGHT_ACCENT },
        { label: 'Breaks', shape: SHAPES.tick },
        margins.some(({ recovers }) => recovers === false) && {
          label: 'Stays down',
          shape: SHAPES.saltire,
          colour: TROUBLE,
        },
        { label: 'An ordinary bad day, for scale', colour: GREY, dash: BAD_DAY_DASH },
        troubles.some((name) => required[name]) && { label: 'Required', dash: LIMIT_DASH },
      ],
      gutter,
      rows: inRowsOf(COLUMNS, troubles).map((names) => beside(names.map(plotTrouble), GAP)),
    }),
  };
}

/** It starts where there is no trouble, which for a factor is at 1. */
function levelAxis(words: Wording, name: TroubleName, values: number[], length: number): ChartAxis {
  const { unit } = TROUBLES[name];
  const title = titleAxis(name);
  if (unit !== 'ratio') return axis(words, { length, values, unit, title });
  const gain = axis(words, { length, values: values.map((value) => value - 1), unit: 'number', title });
  const ticks = gain.ticks.map((tick) => tick + 1);
  return { ...withTicks(gain, ticks), scale: { domain: [1, gain.end + 1], nice: false } };
}

function describe({ arm, trouble, survives, breaks, recovers, recovery }: Margin): string {
  return tooltip(
    survives > calmLevel(trouble)
      ? `${arm} survives ${describeLevels({ [trouble]: survives })}`
      : `${arm} has no margin for ${trouble}`,
    breaks !== undefined && `breaks at ${showLevel(trouble, breaks)}`,
    recovers === false && `stays down after ${showLevel(trouble, recovery?.after ?? 0)}`,
  );
}
