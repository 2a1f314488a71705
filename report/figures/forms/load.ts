// Offered load and useful work over time, against the provider's limits.

import type { Wording } from '../../wording/wording.ts';
import { axis, roundUp, untitled } from '../chart/axis.ts';
import type { Chart } from '../chart/chart.ts';
import { SHAPES } from '../chart/key.ts';
import { type Datum, hoverColumns, inRowsOf, type Layer, onOneScale, tooltip } from '../chart/panel.ts';
import { columnsFor } from '../chart/size.ts';
import { INK, LIGHT_ACCENT, LIMIT_DASH, TROUBLE } from '../chart/theme.ts';
import type { DrawnRun } from '../data/drawn-run.ts';
import { atPoint, type FormInput } from './form-input.ts';
import { findingOf, limitLine, oneRun, runTimeAxis } from './one-run.ts';
import { wholeShare } from './shortfall.ts';

const STEPS = 70;
/** Fewer arrivals than this in a step would draw noise. */
const LEAST_JOBS_A_STEP = 15;
const COLUMN_GAP = 30;
const MINUTE = 60_000;
const FRESH_DASH = [2, 3];

type Measure = 'requests' | 'tokens';
type Rates = Record<keyof DrawnRun[Measure], number[]>;

export async function load(input: FormInput): Promise<Chart> {
  const { experiment, words } = input;
  const { point, drawn, caption } = await oneRun(input);
  const limitOf = ({ arm }: DrawnRun, measure: Measure): number | undefined =>
    experiment.limitsOf(point, arm)[measure === 'requests' ? 'rpm' : 'tpm'];
  const hasTokenLimit = drawn.some((run) => limitOf(run, 'tokens'));
  const hasLimit = hasTokenLimit || drawn.some((run) => limitOf(run, 'requests'));
  const ends = drawn.map(({ endMs }) => endMs);
  const [first] = drawn as [DrawnRun];
  const gap = first.lastArrivalMs / (first.metrics.jobs || 1);
  const longest = Math.max(...ends);
  const fine = roundUp(Math.max(1, longest / STEPS, Math.min(longest / 10, gap * LEAST_JOBS_A_STEP)));
  // Within a minute, a burst may pass a limit that the minute as a whole respects.
  const step = hasLimit && longest >= 3 * MINUTE ? Math.max(MINUTE, fine) : fine;
  const perStep = (hasLimit ? MINUTE : 1000) / step;
  const ratesOf = (run: DrawnRun, measure: Measure): Rates => {
    const { fresh, offered, useful } = run[measure];
    const rates = (bins: typeof fresh): number[] =>
      bins.totalsBy(step, run.endMs).map((total) => total * perStep);
    return { fresh: rates(fresh), offered: rates(offered), useful: rates(useful) };
  };

  // With a token limit, each arm gets a panel for requests above one for tokens.
  const measures: Measure[] = hasTokenLimit ? ['requests', 'tokens'] : ['requests'];
  const columns = columnsFor(drawn.length);
  const x = runTimeAxis(words, [Math.ceil(longest / step) * step], columns, COLUMN_GAP);
  const length = drawn.length > columns || hasTokenLimit ? 150 : 300;
  const uprights = measures.map((measure) => {
    const values = drawn.flatMap((run) => [
      ...Object.values(ratesOf(run, measure)).flat(),
      limitOf(run, measure) ?? 0,
    ]);
    const title = words.say(hasLimit ? `axis.${measure}-a-minute` : 'axis.requests-a-second');
    return { measure, y: axis(words, { length, values, unit: 'number', title, upright: true }) };
  });
  const rows = inRowsOf(columns, drawn).flatMap((row, rowIndex, all) =>
    uprights.map(({ measure, y }, index) => {
      const isLast = rowIndex === all.length - 1 && index === uprights.length - 1;
      const panels = row.map((run) => ({
        x: isLast ? x : untitled(x),
        heading: index === 0 ? heading(words, run) : undefined,
        layers: [...curves(words, ratesOf(run, measure), step), limitLine(words, limitOf(run, measure))],
      }));
      return onOneScale(words, y, COLUMN_GAP, panels);
    }),
  );

  const clause = ({ arm, metrics: { jobs = 0, completed = 0, requests = 0 } }: DrawnRun): string =>
    words.say('finding.load', { arm: words.quotedArm(arm), jobs, completed, requests });
  const { title, description } = findingOf(
    input,
    point,
    drawn,
    clause,
    ({ metrics }) => metrics.completed ?? 0,
  );
  // A burst shorter than the limits' own minute has no rate to hold against them.
  const isSteady = first.lastArrivalMs >= MINUTE && sentEveryJob(first);
  const [requests, tokens] = (['requests', 'tokens'] as const).map((measure) => {
    const limit = limitOf(first, measure);
    if (!limit || !isSteady || drawn.some((run) => limitOf(run, measure) !== limit)) return undefined;
    return words.share(
      Number(((first[measure].fresh.total * MINUTE) / first.lastArrivalMs / limit).toPrecision(2)),
    );
  });
  const demand =
    requests && tokens && atPoint(input, point, words.say('finding.limits', { requests, tokens }));
  const isBucket = Object(experiment.record.scenario.provider).limits?.window === 'bucket';
  return {
    title: demand || title,
    caption,
    notes: [
      words.say('caption.steps', { step: words.time(step) }),
      !drawn.every(sentEveryJob) && words.say('caption.unsent'),
      hasLimit && isBucket && words.say('caption.bucket'),
    ],
    description,
    key: [
      { label: words.say('key.fresh'), dash: FRESH_DASH },
      { label: words.say('key.offered'), dash: [1, 0], colour: TROUBLE },
      { label: words.say('key.useful'), shape: SHAPES.bar, colour: LIGHT_ACCENT },
      hasLimit && { label: words.say('key.limit'), dash: LIMIT_DASH },
    ],
    rows,
  };
}

function sentEveryJob({ jobsSent, metrics }: DrawnRun): boolean {
  return jobsSent === metrics.jobs;
}

function heading(words: Wording, { arm, metrics }: DrawnRun): string {
  return words.say('heading.load', {
    arm: words.arm(arm),
    share: words.share(wholeShare([metrics])),
  });
}

function curves(words: Wording, { fresh, offered, useful }: Rates, step: number): Layer[] {
  const along = (rates: number[]): Datum[] =>
    [...rates, rates.at(-1) as number].map((rate, index) => ({ x: index * step, y: rate }));
  const tips = offered.map((rate, index) =>
    tooltip(
      words.range(index * step, (index + 1) * step, 'ms'),
      words.labelled('key.fresh', fresh[index] as number),
      words.labelled('key.offered', rate),
      words.labelled('key.useful', useful[index] as number),
    ),
  );
  const steps = { interpolate: 'step-after' };
  return [
    { mark: { type: 'area', ...steps, color: LIGHT_ACCENT }, data: along(useful) },
    { mark: { type: 'line', ...steps, color: TROUBLE, strokeWidth: 1.75 }, data: along(offered) },
    {
      mark: { type: 'line', ...steps, color: INK, strokeWidth: 1.75, strokeDash: FRESH_DASH },
      data: along(fresh),
    },
    hoverColumns(tips.map((text, index) => ({ x: index * step, x2: (index + 1) * step, tooltip: text }))),
  ];
}
