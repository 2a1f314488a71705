// A scenario's expectations, as the `sweep` form draws them.

import { measureExpectation } from '../../../engine/judge/measure.ts';
import { METRICS, type Metric } from '../../../engine/results/metrics.ts';
import { isAt, type Point } from '../../../engine/results/point.ts';
import { expectation } from '../../../engine/scenario/expectation.ts';
import type { Wording } from '../../wording/wording.ts';
import { type KeyEntry, SHAPES } from '../chart/key.ts';
import { type Layer, tooltip } from '../chart/panel.ts';
import { LIMIT_DASH, TROUBLE } from '../chart/theme.ts';
import { type FormInput, namePoint } from './form-input.ts';

export interface Bounds {
  levels: { y: number; tooltip: string }[];
  /** At the statistic that was judged, which need not be the median that the line joins. */
  breaches: { point: Point; y: number; tooltip: string }[];
}

export function boundsOn(input: FormInput, metric: Metric, points: Point[]): Bounds {
  const { experiment, arms, words } = input;
  const { unit } = METRICS[metric];
  const expectations = expectation.array().safeParse(experiment.record.scenario.expect).data ?? [];
  const judged = expectations
    .filter((each) => each.metric === metric && each.class === undefined)
    .flatMap((each) =>
      arms
        .filter(({ name }) => name === (each.arm ?? name))
        .flatMap((arm) =>
          points
            .filter((point) => isAt(point, each.at ?? {}))
            .map((point) => ({ arm, point, ...measureExpectation(each, experiment.runsOf(point, arm)) })),
        ),
    );
  const levels = new Set(judged.flatMap(({ min, max }) => [min ?? [], max ?? []].flat()));
  return {
    levels: [...levels].map((y) => ({ y, tooltip: words.labelled('key.bound', words.value(y, unit)) })),
    breaches: judged.flatMap(({ arm, point, passed, over, value: y }) => {
      if (passed || y === undefined) return [];
      const value = words.labelled(`tip.${over}`, words.value(y, unit));
      return { point, y, tooltip: tooltip(words.arm(arm), namePoint(input, point), value) };
    }),
  };
}

export function boundLayers({ levels, breaches }: Bounds, placeOf: (point: Point) => number): Layer[] {
  return [
    { mark: { type: 'rule', color: TROUBLE, strokeDash: LIMIT_DASH, strokeWidth: 1.5 }, data: levels },
    {
      mark: { type: 'point', shape: SHAPES.saltire, size: 150, color: TROUBLE },
      data: breaches.map(({ point, ...mark }) => ({ x: placeOf(point), ...mark })),
    },
  ];
}

export function boundsKey(words: Wording, all: Bounds[]): (KeyEntry | false)[] {
  const bound = { label: words.say('key.bound'), dash: LIMIT_DASH, colour: TROUBLE };
  const breach = { label: words.say('key.breach'), shape: SHAPES.saltire, colour: TROUBLE };
  return [
    all.some(({ levels }) => levels.length > 0) && bound,
    all.some(({ breaches }) => breaches.length > 0) && breach,
  ];
}
