// A log and its replay over time: requests, refusals, failed jobs and latency.

import { mean, sum } from 'simple-statistics';
import { counted } from '../../engine/results/phrase.ts';
import { formatSpan } from '../../engine/scenario/trace.ts';
import { axis, roundUp, untitled } from '../../report/figures/chart/axis.ts';
import { compose } from '../../report/figures/chart/chart.ts';
import { above, type Datum, panel, type View } from '../../report/figures/chart/panel.ts';
import { AXIS_GUTTER, plotWidth } from '../../report/figures/chart/size.ts';
import { type Drawing, drawSvg } from '../../report/render/svg.ts';
import { textWidth } from '../../report/render/typeset.ts';
import { Wording } from '../../report/wording/wording.ts';
import type { LoggedRequest } from '../../runner/logs/log.ts';
import { CANCELLED, RATE_LIMITED, SUCCEEDED } from '../../runner/logs/status-codes.ts';
import { nameFigure, spellFigure } from './figures.ts';
import { firstAttempt, jobsIn, lastAttempt } from './jobs.ts';
import { sharesServer } from './model.ts';
import { about, type LogPart } from './parts.ts';
import { SERIES } from './plot.ts';
import type { LogReplay } from './replay.ts';

const MOST_STEPS = 100;
const MOST_PROVIDERS = 3;
const TIME_UNITS = Object.entries({ h: 3_600_000, min: 60_000, s: 1000 });

interface Row {
  title: string;
  /** Each event's time and value. */
  events(requests: LoggedRequest[]): [number, number][];
  /** A step shows the mean of its values, and not their sum. */
  isTime?: boolean;
}

const each = (requests: LoggedRequest[]): [number, number][] => requests.map(({ timeMs = 0 }) => [timeMs, 1]);
const ROWS: Row[] = [
  { title: 'Requests', events: each },
  { title: 'Refused', events: (requests) => each(requests.filter(({ status }) => status === RATE_LIMITED)) },
  {
    title: 'Failed',
    events: (requests) =>
      each(
        jobsIn(requests)
          .filter((job) => ![SUCCEEDED, CANCELLED].includes(lastAttempt(job).status))
          .map(firstAttempt),
      ),
  },
  {
    title: 'Latency',
    events: (requests) =>
      requests
        .filter(({ latencyMs }) => latencyMs)
        .map(({ timeMs = 0, latencyMs = 0 }) => [timeMs, latencyMs]),
    isTime: true,
  },
];

export function showsTrouble({ model, replay }: LogPart): boolean {
  const isMissed = replay?.comparisons.some(({ verdict }) => verdict === 'miss');
  return (
    !!replay?.logs.simulated.length &&
    (isMissed || sharesServer(model) || model.limits.length + model.spells.length > 0)
  );
}

export function drawReplays(troubled: LogPart[], seed: number): Promise<Drawing> {
  const words = new Wording('en', textWidth);
  const parts = troubled.slice(0, MOST_PROVIDERS);
  const { spec, title, description } = compose(words, {
    title: parts.map(headline).join(';\n'),
    caption: [
      `Observed: the log. Simulated: its jobs on the virtual clock (seed ${seed}), against the mock that was fitted to it, as the mean of ${counted(parts[0]?.replay?.runs ?? 1, 'run')}.`,
      'Failed work is drawn where it arrived. Latency is the mean of the requests that succeeded.',
      parts.some(({ model }) => model.spells.length > 0) && 'The spells that were found are shaded.',
    ],
    description: ['Requests, refusals, failed jobs and latency over time, in the log and in its replay.'],
    key: SERIES,
    gutter: AXIS_GUTTER,
    rows: parts.map((part) => above(panelsOf(words, part), 14)),
  });
  return drawSvg(spec, { id: 'replay', title, description });
}

/** The first miss, or else the figure that the incident is about. */
function headline({ name, replay }: LogPart): string {
  const { comparisons } = replay as LogReplay;
  const figure =
    comparisons.find(({ verdict }) => verdict === 'miss') ??
    comparisons.find(({ observed }) => observed > 0) ??
    comparisons[0];
  if (!figure) return about(name, 'The log and its replay');
  const [log, mock] = [figure.observed, figure.simulated].map((value) => spellFigure(figure, value));
  return about(
    name,
    `${nameFigure(figure)}: ${log} in the log, ${mock} in its replay${figure.verdict === 'miss' ? ', which is a miss' : ''}`,
  );
}

function panelsOf(words: Wording, { name, model, replay }: LogPart): View[] {
  const { observed, simulated } = (replay as LogReplay).logs;
  const [startMs = 0, endMs = 0] = [observed[0]?.timeMs, observed.at(-1)?.timeMs];
  const spanMs = Math.max(1, endMs - startMs);
  const [symbol, unitMs] = TIME_UNITS.find(
    ([, ms]) => spanMs >= 30 * ms || (ms > 60_000 && spanMs >= 3 * ms),
  ) ?? ['s', 1000];
  const stepMs = roundUp(spanMs / unitMs / MOST_STEPS) * unitMs;
  const steps = Math.floor(spanMs / stepMs) + 1;
  const x = axis(words, {
    length: plotWidth(words.frame, AXIS_GUTTER, 1, 0),
    values: [(steps * stepMs) / unitMs],
    unit: 'number',
    title: `Time from ${startMs < stepMs ? "the log's start" : `${formatSpan(startMs)} into the log`} (${symbol}), counted in steps of ${formatSpan(stepMs)}`,
    tight: true,
  });
  const at = (ms: number): number => Math.min(x.end, Math.max(0, ms - startMs) / unitMs);

  const curveOf = ({ events, isTime }: Row, logs: LoggedRequest[][]): Datum[] => {
    const bins = Array.from({ length: steps }, (): number[] => []);
    for (const [time, value] of logs.flatMap(events))
      bins[Math.floor((time - startMs) / stepMs)]?.push(value);
    // A step with no answer has no latency, and breaks the line.
    let detail = 0;
    return bins.flatMap((values, step) => {
      if (isTime && values.length === 0) {
        detail++;
        return [];
      }
      const y = isTime ? mean(values) : sum(values) / logs.length;
      return [step, step + 1].map((edge) => ({ x: (edge * stepMs) / unitMs, y, detail }));
    });
  };
  const rows = ROWS.map((row) => ({
    row,
    curves: [curveOf(row, [observed]), curveOf(row, simulated)],
  })).filter(({ curves }) => curves.flat().some(({ y }) => y));
  return rows.map(({ row, curves }, index) => {
    const values = curves.flat().map(({ y }) => y as number);
    const y = axis(words, {
      length: 110,
      values,
      unit: row.isTime ? 'ms' : 'count',
      title: row.title,
      upright: true,
    });
    const shades = model.spells
      .map(({ fromMs, untilMs }) => ({ x: at(fromMs), x2: at(untilMs), y: y.start, y2: y.end }))
      .filter((shade) => shade.x2 > shade.x);
    return panel(words, {
      heading: index === 0 ? name : undefined,
      x: index === rows.length - 1 ? x : untitled(x),
      y,
      layers: [
        { mark: { type: 'rect', color: '#8a94a3', opacity: 0.18 }, data: shades },
        ...SERIES.map(({ colour, dash }, side) => ({
          mark: { type: 'line' as const, color: colour, strokeDash: dash, strokeWidth: 1.6, order: false },
          data: curves[side] as Datum[],
        })),
      ],
    });
  });
}
