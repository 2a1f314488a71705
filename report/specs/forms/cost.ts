// The share of jobs completed against the bill, or against billed tokens where there is no price.

import { incompleteShare } from '../../../lib/results/groups.ts';
import { METRICS } from '../../../lib/results/metrics.ts';
import { summarize } from '../../../lib/stats/summary.ts';
import { axis } from '../chart/axis.ts';
import type { Chart } from '../chart/chart.ts';
import { type Layer, panel, tooltip } from '../chart/panel.ts';
import { AXIS_GUTTER, plotWidth } from '../chart/size.ts';
import { describeEstimate } from './estimate.ts';
import { type FormInput, provenance } from './form-input.ts';
import { findingOf } from './one-run.ts';

export async function cost(input: FormInput): Promise<Chart> {
  const { experiment, figure, arms, words } = input;
  const point = experiment.pointAt(figure.at);
  const isPriced = arms.every((arm) => experiment.runsOf(point, arm).every((row) => row.cost !== undefined));
  const metric = isPriced ? 'cost' : 'billed_tokens';
  const clouds = arms.map((arm) => {
    const dots = experiment
      .runsOf(point, arm)
      .map((row) => ({ x: row[metric] ?? 0, y: 1 - incompleteShare([row]) }));
    return { arm, dots, bill: summarize(dots.map(({ x }) => x)), share: summarize(dots.map(({ y }) => y)) };
  });
  const values = clouds.map(({ bill }) => Math.max(bill.max, bill.high ?? 0));
  const x = axis(words, {
    length: plotWidth(AXIS_GUTTER),
    values,
    unit: METRICS[metric].unit,
    title: words.metric(metric),
  });
  const y = axis(words, {
    length: 320,
    values: [1],
    unit: 'share',
    title: words.say('metric.completed'),
    upright: true,
  });

  const runs = clouds.map(({ arm, dots }): Layer => {
    const byPixel = new Map(
      dots.map((dot) => [`${Math.round(x.at(dot.x) / 2)} ${Math.round(y.at(dot.y) / 2)}`, dot]),
    );
    return {
      mark: { type: 'point', color: arm.colour, shape: arm.shape, size: 36, fillOpacity: 0.5 },
      data: [...byPixel.values()],
    };
  });
  const medians = clouds.flatMap(({ arm, bill, share }): Layer[] => {
    const bar = { type: 'rule', color: arm.colour, strokeWidth: 1.25 } as const;
    const hasInterval = bill.n > 1;
    const tip = tooltip(
      words.verbatim(arm.name),
      words.labelled(`metric.${metric}`, describeEstimate(words, metric, bill)),
      words.labelled('metric.completed', words.share(share.median)),
    );
    return [
      { mark: bar, data: hasInterval ? [{ x: bill.low, x2: bill.high, y: share.median }] : [] },
      {
        mark: bar,
        data: hasInterval ? [{ x: bill.median, y: share.low, y2: Math.min(1, share.high as number) }] : [],
      },
      {
        mark: {
          type: 'point',
          fill: arm.colour,
          stroke: 'white',
          strokeWidth: 1,
          shape: arm.shape,
          size: 190,
        },
        data: [{ x: bill.median, y: share.median, tooltip: tip }],
      },
    ];
  });

  const clause = ({ arm, bill, share }: (typeof clouds)[number]): string =>
    words.say(`finding.${metric}`, {
      arm: words.quoted(arm.name),
      share: words.share(share.median),
      bill: bill.median,
    });
  const differInShare = new Set(clouds.map(({ share }) => share.median)).size > 1;
  const { title, facts } = findingOf(
    input,
    point,
    clouds,
    clause,
    ({ share, bill }) => (differInShare ? share : bill).median,
  );
  const n = experiment.record.scenario.runs;
  return {
    title,
    caption: [
      ...provenance(input, [{ clock: experiment.mainClock, n }]),
      words.say(n > 1 ? 'caption.cost' : 'caption.single-run'),
    ],
    description: [words.say('describe.cost'), facts],
    key: arms.map(({ name, colour, shape }) => ({ label: words.verbatim(name), colour, shape })),
    gutter: AXIS_GUTTER,
    rows: [panel(words, { x, y, layers: [...runs, ...medians] })],
  };
}
