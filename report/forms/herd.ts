// A row for each client and a mark for each attempt, above the retries in each 50 ms.

import { type Axis, axis, unlabelled } from '../chart/axis.ts';
import type { Chart } from '../chart/chart.ts';
import { SHAPES } from '../chart/key.ts';
import { above, beside, type Datum, inRowsOf, type Layer, panel, tooltip } from '../chart/panel.ts';
import { AXIS_GUTTER, columnsFor, plotWidth } from '../chart/size.ts';
import { type Attempt, type DrawnRun, isAnswered, RETRY_WINDOW_MS } from '../folder/drawn-run.ts';
import { GREY, INK } from '../render/theme.ts';
import type { Wording } from '../wording/wording.ts';
import { findingOf, LIMIT_DASH, limitLine, oneRun, timeAxis } from './one-run.ts';
import type { Subject } from './subject.ts';

const COLUMN_GAP = 36;
const MARK_WIDTH = 2;
/** Arms share a time axis unless the shortest would be squeezed into less than this share of it. */
const LEAST_SHARE_OF_AXIS = 0.3;

export async function herd(subject: Subject): Promise<Chart> {
  const { experiment, words } = subject;
  const { point, drawn, caption } = await oneRun(subject);
  const columns = columnsFor(drawn.length);
  const width = plotWidth(AXIS_GUTTER, columns, COLUMN_GAP);
  const ends = drawn.map(({ endMs }) => endMs);
  const sharesAxis = Math.min(...ends) >= LEAST_SHARE_OF_AXIS * Math.max(...ends);
  const slotsOf = ({ arm }: DrawnRun): number | undefined => experiment.limitsOf(point, arm).concurrency;
  const peakOf = ({ retries }: DrawnRun): number => [...retries.values()].reduce((a, b) => Math.max(a, b), 0);

  const lastJob = Math.max(1, ...drawn.flatMap(({ jobs }) => [...jobs.keys()]));
  const upright = { unit: 'count', upright: true } as const;
  const clients = axis(words, {
    ...upright,
    length: 230,
    values: [lastJob + 0.5],
    title: words.say('axis.client'),
    tight: true,
  });
  const peaks = drawn.flatMap((run) => [peakOf(run), slotsOf(run) ?? 0]);
  const retries = axis(words, { ...upright, length: 100, values: peaks, title: words.say('axis.retries') });

  const rows = inRowsOf(columns, drawn).map((row) => {
    const pairs = row.map((run, column) => {
      const x = timeAxis(words, width, sharesAxis ? ends : [run.endMs], 'run');
      const side = column === 0 ? (each: Axis) => each : unlabelled;
      const bars: Layer = {
        mark: { type: 'rule', color: run.arm.colour, strokeWidth: MARK_WIDTH },
        data: retryBars(words, run, x),
      };
      return {
        top: panel(words, {
          x: unlabelled(x),
          y: side(clients),
          heading: words.verbatim(run.arm.name),
          layers: raster(words, run, x, lastJob),
        }),
        bottom: panel(words, { x, y: side(retries), layers: [bars, limitLine(words, slotsOf(run))] }),
      };
    });
    return above(
      [
        beside(
          pairs.map(({ top }) => top),
          COLUMN_GAP,
        ),
        beside(
          pairs.map(({ bottom }) => bottom),
          COLUMN_GAP,
        ),
      ],
      10,
    );
  });

  const clause = (run: DrawnRun): string =>
    words.say('finding.herd', {
      arm: words.quoted(run.arm.name),
      peak: peakOf(run),
      time: words.time(run.metrics.wall_ms ?? 0),
      requests: run.metrics.requests ?? 0,
    });
  const { title, facts } = findingOf(subject, point, drawn, clause, peakOf);
  return {
    title,
    caption: [
      ...caption,
      ...(sharesAxis ? [] : [words.say('caption.own-axes')]),
      ...(drawn.every(({ isWhole }) => isWhole) ? [] : [words.say('caption.first-clients')]),
      words.say('caption.retry-bars'),
    ],
    description: [words.say('describe.herd'), facts],
    key: [
      { label: words.say('key.unanswered'), shape: SHAPES.tick, colour: GREY },
      { label: words.say('key.answered'), shape: 'circle' },
      ...(drawn.some(slotsOf) ? [{ label: words.say('key.slots'), dash: LIMIT_DASH }] : []),
    ],
    gutter: AXIS_GUTTER,
    rows,
  };
}

function raster(words: Wording, { arm, jobs }: DrawnRun, x: Axis, rows: number): Layer[] {
  const attempts = [...jobs].sort(([a], [b]) => a - b).flatMap(([, story]) => story);
  const answered = attempts.filter(isAnswered).map(({ job, attempt, sent_ms: sent }) => ({
    x: sent,
    y: job,
    tooltip: tooltip(words.say('tip.attempt', { attempt, job }), words.time(sent)),
  }));
  const marks = stripes(
    attempts.filter((attempt) => !isAnswered(attempt)),
    x,
  ).map(({ at, first, last }) => ({
    x: at,
    y: first - 0.5,
    y2: last + 0.5,
    tooltip: tooltip(words.labelled('axis.client', words.range(first, last)), words.time(at)),
  }));
  return [
    { mark: { type: 'rule', color: arm.colour, strokeWidth: MARK_WIDTH }, data: marks },
    { mark: { type: 'point', color: INK, size: rows > 40 ? 16 : 45 }, data: answered },
  ];
}

/** Joins the marks of neighbouring clients that fall on the same pixel. `attempts` is in order of job. */
function stripes(attempts: Attempt[], x: Axis): { at: number; first: number; last: number }[] {
  const all: ReturnType<typeof stripes> = [];
  const latest = new Map<number, (typeof all)[number]>();
  for (const { job, sent_ms: at } of attempts) {
    const column = Math.round(x.at(at));
    const stripe = latest.get(column);
    if (stripe && job <= stripe.last + 1) stripe.last = job;
    else latest.set(column, all[all.push({ at, first: job, last: job }) - 1] as (typeof all)[number]);
  }
  return all;
}

/** Where several windows fall on one bar, the fullest. */
function retryBars(words: Wording, { retries }: DrawnRun, x: Axis): Datum[] {
  const fullest = new Map<number, { at: number; count: number }>();
  for (const [window, count] of retries) {
    const at = Math.min(x.end, (window + 0.5) * RETRY_WINDOW_MS);
    const column = Math.round(x.at(at) / MARK_WIDTH);
    if (count > (fullest.get(column)?.count ?? 0)) fullest.set(column, { at, count });
  }
  return [...fullest.values()].map(({ at, count }) => ({
    x: at,
    y: 0,
    y2: count,
    tooltip: tooltip(words.time(at), words.labelled('axis.retries', count)),
  }));
}
