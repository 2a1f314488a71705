// The share of jobs completed against the bill, or against billed tokens where there is no price.

import { mean } from 'simple-statistics';
import { degradedShare } from '../../../engine/results/groups.ts';
import { METRICS } from '../../../engine/results/metrics.ts';
import { spellValue } from '../../../engine/results/point.ts';
import { readable } from '../../wording/names.ts';
import { namePath } from '../../wording/settings.ts';
import { axis, shareAxis } from '../chart/axis.ts';
import type { Chart } from '../chart/chart.ts';
import { labelAt, withoutCollisions } from '../chart/labels.ts';
import { type Datum, type Layer, panel, tooltip } from '../chart/panel.ts';
import { AXIS_GUTTER, plotWidth } from '../chart/size.ts';
import { GREY, LINE_HEIGHT, MUTED_INK } from '../chart/theme.ts';
import { extremes, type FormInput, namePoint, pointsToDraw, provenance } from './form-input.ts';
import { tellShortfall, wholeShare } from './shortfall.ts';

const MOST_LABELS = 40;
const MOST_IN_LABEL = 3;
/** Marks that are fewer pixels apart have no room for a label each. */
const LABEL_ROOM = 60;
const DEGRADED_DASH = [2, 3];

export async function cost(input: FormInput): Promise<Chart> {
  const { experiment, arms, words } = input;
  const { sweep } = experiment.record.scenario;
  const points = pointsToDraw(input);
  const isPriced = experiment.groups.every(({ rows }) => rows.every((row) => row.cost !== undefined));
  const metric = isPriced ? 'cost' : 'billed_tokens';
  const clouds = arms.flatMap((arm) =>
    points.map((point) => {
      const rows = experiment.runsOf(point, arm);
      const dots = rows.map((row) => ({ x: row[metric] ?? 0, y: wholeShare([row]) }));
      const bill = mean(dots.map(({ x }) => x));
      return { arm, point, dots, x: bill, y: wholeShare(rows), degraded: degradedShare(rows) };
    }),
  );
  type Cloud = (typeof clouds)[number];
  const x = axis(words, {
    length: plotWidth(words.frame, AXIS_GUTTER),
    values: clouds.flatMap(({ dots }) => dots.map((dot) => dot.x)),
    unit: METRICS[metric].unit,
    title: words.metric(metric),
  });
  const y = shareAxis(words, words.say('metric.completed'));
  const apart = <T extends { x: number; y: number }>(marks: T[]): T[] => [
    ...new Map(
      marks.map((mark) => [`${Math.round(x.at(mark.x) / 3)} ${Math.round(y.at(mark.y) / 3)}`, mark]),
    ).values(),
  ];
  const clause = ({ arm, point, x: bill }: Cloud): string => {
    const text = words.say('finding.incomplete', {
      text: words.say(`finding.${metric}`, { arm: words.quotedArm(arm), bill }),
      shortfall: tellShortfall(words, experiment.runsOf(point, arm)),
    });
    return experiment.points.length > 1
      ? `${text} ${words.say('at', { point: namePoint(input, point) })}`
      : text;
  };

  const layers = arms.flatMap((arm): Layer[] => {
    const { colour, shape, dash } = arm;
    const own = clouds.filter((cloud) => cloud.arm === arm);
    const means = apart(own);
    const place = ({ x: at, y: share }: Cloud): Datum => ({ x: at, y: share });
    return [
      {
        mark: { type: 'point', color: colour, shape, size: 30, fillOpacity: 0.4 },
        data: apart(own.flatMap(({ dots }) => dots)),
      },
      {
        mark: { type: 'line', color: colour, strokeDash: dash, strokeWidth: 1.5, order: false },
        data: means.length > 1 ? means.map(place) : [],
      },
      {
        mark: { type: 'rule', color: GREY, strokeDash: DEGRADED_DASH, strokeWidth: 2.5 },
        data: means.flatMap((each) =>
          each.degraded > 0 ? { ...place(each), y2: each.y + each.degraded } : [],
        ),
      },
      {
        mark: { type: 'point', fill: colour, stroke: 'white', strokeWidth: 1, shape, size: 190 },
        data: means.map((each) => ({ ...place(each), tooltip: tooltip(clause(each)), isMedian: true })),
      },
    ];
  });
  // Labels lie on a few lines, each just under its mark, so that those which would touch can be found.
  const lineUnder = (share: number): number =>
    Math.max(0.5, Math.floor((y.at(share) - 8) / LINE_HEIGHT) - 0.5) * (LINE_HEIGHT / y.length);
  // An arm that the sweep does not move has no point to name, and marks that lie together share a label.
  const moving = clouds.filter((cloud) =>
    clouds.some((other) => other.arm === cloud.arm && (other.x !== cloud.x || other.y !== cloud.y)),
  );
  const clusters: Cloud[][] = [];
  for (const cloud of moving.slice(0, MOST_LABELS)) {
    const isNear = (other: Cloud): boolean =>
      lineUnder(other.y) === lineUnder(cloud.y) && Math.abs(x.at(other.x) - x.at(cloud.x)) < LABEL_ROOM;
    if (!clusters.find(([first]) => isNear(first as Cloud))?.push(cloud)) clusters.push([cloud]);
  }
  const names = clusters.map((cluster) => {
    const texts = cluster
      .toSorted((a, b) => a.x - b.x)
      .map(({ point }) =>
        words.list(
          Object.entries(point).map(([path, value]) =>
            words.verbatim(readable(spellValue(path, value, sweep))),
          ),
        ),
      );
    const distinct = [...new Set(texts)];
    const shown = distinct.length > MOST_IN_LABEL ? [distinct[0], '…', distinct.at(-1)] : distinct;
    return labelAt(
      words,
      x,
      mean(cluster.map((each) => each.x)),
      lineUnder((cluster[0] as Cloud).y),
      words.verbatim(shown.join(' | ')),
    );
  });
  layers.push({ mark: { type: 'text', color: MUTED_INK }, data: withoutCollisions(words, x, names) });

  const differInShare = new Set(clouds.map((cloud) => cloud.y)).size > 1;
  return {
    title: words.titleClauses(extremes(clouds, (cloud) => (differInShare ? cloud.y : cloud.x)).map(clause)),
    caption: [
      ...provenance(input, [{ clock: experiment.mainClock, n: experiment.record.scenario.runs }]),
      points.length > 1 &&
        words.say('caption.cost-points', {
          paths: words.list(Object.keys(sweep).map((path) => namePath(words, path))),
        }),
    ],
    notes: [words.say('caption.cost')],
    description: [`${words.clauses(clouds.slice(0, MOST_LABELS).map(clause))}.`],
    key: [
      ...arms.map((arm) => ({ label: words.arm(arm), colour: arm.colour, shape: arm.shape })),
      clouds.some(({ degraded }) => degraded > 0) && {
        label: words.say('state.degraded'),
        colour: GREY,
        dash: DEGRADED_DASH,
      },
    ],
    rows: [panel(words, { x, y, layers })],
  };
}
