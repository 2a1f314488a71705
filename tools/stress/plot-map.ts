// Draws where each arm holds, fails and stays down under two troubles at once.

import { counted } from '../../engine/results/phrase.ts';
import type { TroubleName } from '../../engine/scenario/survive.ts';
import { axis, type ChartAxis } from '../../report/figures/chart/axis.ts';
import { compose } from '../../report/figures/chart/chart.ts';
import { SHAPES } from '../../report/figures/chart/key.ts';
import { inRowsOf, type Layer, onOneScale, tooltip } from '../../report/figures/chart/panel.ts';
import { AXIS_GUTTER, columnsFor, plotWidth } from '../../report/figures/chart/size.ts';
import { INK, LIGHT_ACCENT } from '../../report/figures/chart/theme.ts';
import type { FigureSpec } from '../../report/figures/figures.ts';
import type { Wording } from '../../report/wording/wording.ts';
import { showLevel } from '../search/names.ts';
import { TROUBLES } from '../search/troubles.ts';
import { nameTrouble, titleAxis } from './names.ts';
import type { Standing, StressMap, StressResult } from './result.ts';

const GAP = 28;
/** They differ in lightness, so that the map reads in grey. */
const LOOKS: Record<Standing, { label: string; colour: string }> = {
  holds: { label: 'Holds', colour: LIGHT_ACCENT },
  fails: { label: 'Fails', colour: '#e58a3a' },
  'stays-down': { label: 'Stays down', colour: '#8c1421' },
};

export function plotMap(words: Wording, map: StressMap, result: StressResult): FigureSpec {
  const { required } = result;
  const { troubles, levels, arms, runs } = map;
  const [xs, ys] = levels;
  const columns = columnsFor(arms.length);
  const length = plotWidth(words.frame, AXIS_GUTTER, columns, GAP);
  const x = tiledAxis(words, troubles[0], xs, length, false);
  const y = tiledAxis(words, troubles[1], ys, Math.min(length, 320), true);
  const [halfX, halfY] = levels.map((each) => 0.47 * stepOf(each)) as [number, number];
  const here = { x: xs[0], y: ys[0] };
  const asked = troubles.flatMap((name, index) =>
    required[name] ? { ...here, [index ? 'y' : 'x']: required[name] } : [],
  );
  const marker = { type: 'point', fill: 'white', stroke: INK, strokeWidth: 2, size: 130 } as const;

  const panels = arms.map(({ arm, standings }) => {
    const tiles = ys.flatMap((up, row) =>
      xs.flatMap((across, column) => {
        const standing = standings[row]?.[column];
        if (!standing) return [];
        const { label, colour } = LOOKS[standing];
        const place = troubles.map(
          (name, index) => `${nameTrouble(name)}: ${showLevel(name, index ? up : across)}`,
        );
        return {
          x: across - halfX,
          x2: across + halfX,
          y: up - halfY,
          y2: up + halfY,
          fill: colour,
          tooltip: tooltip(`${arm}: ${label.toLowerCase()}`, ...place),
        };
      }),
    );
    const isGuarded = result.arms.some((each) => each.arm === arm && each.guarded);
    const layers: Layer[] = [
      { mark: { type: 'rect' }, data: tiles },
      { mark: { ...marker, shape: 'circle' }, data: [here] },
      {
        mark: { ...marker, shape: 'diamond' },
        data: asked.filter((at) => isGuarded && Number(at.x) <= x.end && Number(at.y) <= y.end),
      },
    ];
    return { x, heading: arm, layers };
  });
  const count = (standings: (Standing | null)[][], wanted: string): number =>
    standings.flat().filter((each) => each === wanted).length;
  const shown = Object.entries(LOOKS).filter(([name]) =>
    arms.some(({ standings }) => count(standings, name) > 0),
  );
  return {
    name: 'map',
    ...compose(words, {
      title: `Where each arm holds: ${nameTrouble(troubles[0])} against ${nameTrouble(troubles[1])}`,
      caption: [
        `Each square rests on ${counted(runs, 'simulated run')}, so one at an edge may go either way. The margins rest on more.`,
        shown.some(([name]) => name === 'stays-down') &&
          'It stays down if half of the runs still end far worse than with no outage or spike.',
      ],
      description: arms.map(
        ({ arm, standings }) =>
          `${arm} ${shown.map(([name, { label }]) => `${label.toLowerCase()} in ${counted(count(standings, name), 'square')}`).join(', ')}.`,
      ),
      key: [
        ...shown.map(([, look]) => ({ ...look, shape: SHAPES.bar })),
        { label: 'You are here', shape: 'circle', colour: 'white', outline: INK },
        asked.length > 0 && { label: 'Required', shape: 'diamond', colour: 'white', outline: INK },
      ],
      rows: inRowsOf(columns, panels).map((row) => onOneScale(words, y, GAP, row)),
    }),
  };
}

function stepOf([first = 0, second = first + 1]: number[]): number {
  return second - first;
}

/** Its ticks are at the middles of the squares, and it ends half a square beyond the outer ones. */
function tiledAxis(
  words: Wording,
  name: TroubleName,
  levels: number[],
  length: number,
  upright: boolean,
): ChartAxis {
  const { unit } = TROUBLES[name];
  const plain = axis(words, {
    length,
    values: levels,
    unit: unit === 'ratio' ? 'number' : unit,
    title: titleAxis(name),
    upright,
  });
  const [start, end] = [Math.min(...levels) - stepOf(levels) / 2, Math.max(...levels) + stepOf(levels) / 2];
  const ticks = levels.filter((_, index) => length > 400 || index % 2 === 0);
  return {
    ...plain,
    start,
    end,
    scale: { domain: [start, end], nice: false },
    guide: { ...plain.guide, values: ticks, grid: false },
  };
}
