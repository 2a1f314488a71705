// A row for each client and a mark for each attempt, above the retries in each 50 ms.

import type { Wording } from '../../wording/wording.ts';
import { axis, type ChartAxis, unlabelled } from '../chart/axis.ts';
import type { Chart } from '../chart/chart.ts';
import { SHAPES } from '../chart/key.ts';
import { above, inRowsOf, type Layer, onOneScale, tooltip } from '../chart/panel.ts';
import { columnsFor } from '../chart/size.ts';
import { ACCENT, LIMIT_DASH } from '../chart/theme.ts';
import { type AttemptRow, type DrawnRun, isAnswered, RETRY_WINDOW_MS } from '../data/drawn-run.ts';
import type { FormInput } from './form-input.ts';
import { insetFor } from './inset.ts';
import { findingOf, limitLine, oneRun, runTimeAxis } from './one-run.ts';

const COLUMN_GAP = 36;
const MARK_WIDTH = 3;
/** Lighter than an answer's dot, which it touches, so that the two stay apart in grey. */
const FAILED = '#f0767c';

export async function herd(input: FormInput): Promise<Chart> {
  const { experiment, words } = input;
  const { point, drawn, caption } = await oneRun(input);
  const columns = columnsFor(drawn.length);
  const ends = drawn.map(({ endMs }) => endMs);
  const x = runTimeAxis(words, ends, columns, COLUMN_GAP);
  // A slot takes a new request each time that a generation of the mean length ends.
  const capacityOf = ({ arm, generations, metrics: { billed = 0 } }: DrawnRun): number | undefined => {
    const { concurrency } = experiment.limitsOf(point, arm);
    if (!concurrency || generations.totalMs === 0) return undefined;
    return concurrency * Math.ceil((RETRY_WINDOW_MS * billed) / generations.totalMs);
  };
  const peakOf = ({ retries }: DrawnRun): number => [...retries.values()].reduce((a, b) => Math.max(a, b), 0);

  const clientCount = Math.max(1, ...drawn.map(({ jobs }) => jobs.size));
  const upright = { unit: 'count', upright: true } as const;
  const clients = axis(words, {
    ...upright,
    length: 230,
    values: [clientCount + 0.5],
    title: words.say('axis.clients-in-order'),
    tight: true,
  });
  const peaks = drawn.flatMap((run) => [peakOf(run), capacityOf(run) ?? 0]);
  const retries = axis(words, { ...upright, length: 100, values: peaks, title: words.say('axis.retries') });

  const rows = inRowsOf(columns, drawn).map((row) => {
    const pairs = row.map((run) => {
      const inset = insetFor(words, x, run.endMs);
      const twice = (draw: (along: ChartAxis) => Layer[]): Layer[] => [
        ...draw(x),
        ...(inset?.layers(draw) ?? []),
      ];
      return {
        top: {
          x: unlabelled(x),
          heading: heading(words, run),
          layers: [
            ...twice((along) => raster(words, run, along, clientCount)),
            ...(inset ? [inset.label(clients.length - 14)] : []),
          ],
        },
        bottom: {
          x: inset?.outer ?? x,
          layers: [
            ...twice((along) => [retryBars(words, run, along)]),
            limitLine(words, capacityOf(run)),
            ...(inset ? [inset.ticks(retries.length)] : []),
          ],
        },
      };
    });
    const [tops, bottoms] = [pairs.map(({ top }) => top), pairs.map(({ bottom }) => bottom)];
    return above(
      [onOneScale(words, clients, COLUMN_GAP, tops), onOneScale(words, retries, COLUMN_GAP, bottoms)],
      10,
    );
  });

  const clause = (run: DrawnRun): string =>
    words.say('finding.herd', {
      arm: words.quotedArm(run.arm),
      peak: peakOf(run),
      time: words.time(run.metrics.wall_ms ?? 0),
    });
  return {
    ...findingOf(input, point, drawn, clause, peakOf),
    caption: [...caption, !drawn.every(({ isWhole }) => isWhole) && words.say('caption.first-clients')],
    notes: [words.say('caption.retry-bars')],
    key: [
      { label: words.say('key.unanswered'), shape: SHAPES.tick, colour: FAILED },
      { label: words.say('key.answered'), shape: 'circle', colour: ACCENT },
      drawn.some(capacityOf) && { label: words.say('key.capacity'), dash: LIMIT_DASH },
    ],
    rows,
  };
}

function heading(
  words: Wording,
  { arm, metrics: { requests = 0, rejected = 0, wall_ms = 0 } }: DrawnRun,
): string {
  return words.say('heading.herd', { arm: words.arm(arm), time: words.time(wall_ms), requests, rejected });
}

/** Clients are ranked by when they were last heard of, so that those still retrying stay together. */
function raster(words: Wording, { jobs }: DrawnRun, x: ChartAxis, rows: number): Layer[] {
  const lastSent = (ofJob: AttemptRow[]): number => ofJob.at(-1)?.sent_ms ?? 0;
  const marks = [...jobs.values()]
    .sort((a, b) => lastSent(a) - lastSent(b))
    .flatMap((ofJob, index) => ofJob.map((attempt) => ({ attempt, row: index + 1 })));
  const answered = marks
    .filter(({ attempt }) => isAnswered(attempt))
    .map(({ attempt: { job, attempt, sent_ms: sent }, row }) => ({
      x: sent,
      y: row,
      tooltip: tooltip(words.say('tip.attempt', { attempt, job }), words.time(sent)),
    }));
  const failed = stripes(
    marks.filter(({ attempt }) => !isAnswered(attempt)),
    x,
  ).map(({ at, first, last }) => ({
    x: at,
    y: first - 0.5,
    y2: last + 0.5,
    tooltip: tooltip(words.time(at), words.labelled('axis.clients', last - first + 1)),
  }));
  return [
    { mark: { type: 'rule', color: FAILED, strokeWidth: MARK_WIDTH }, data: failed },
    { mark: { type: 'point', color: ACCENT, size: rows > 40 ? 12 : 45 }, data: answered },
  ];
}

interface Stripe {
  at: number;
  first: number;
  last: number;
}

/** Joins the marks of neighbouring rows that fall on the same pixel. `marks` is in order of row. */
function stripes(marks: { attempt: AttemptRow; row: number }[], x: ChartAxis): Stripe[] {
  const byColumn = new Map<number, Stripe[]>();
  for (const { attempt, row } of marks) {
    const column = Math.round(x.at(attempt.sent_ms));
    const own = byColumn.get(column) ?? [];
    const latest = own.at(-1);
    if (latest && row <= latest.last + 1) latest.last = row;
    else own.push({ at: attempt.sent_ms, first: row, last: row });
    byColumn.set(column, own);
  }
  return [...byColumn.values()].flat();
}

/** Where several windows fall on one bar, the fullest. */
function retryBars(words: Wording, { retries }: DrawnRun, x: ChartAxis): Layer {
  const windowsABar = Math.ceil((MARK_WIDTH * x.end) / x.length / RETRY_WINDOW_MS);
  const span = windowsABar * RETRY_WINDOW_MS;
  const fullest = new Map<number, number>();
  for (const [window, count] of retries) {
    const bar = Math.floor(window / windowsABar);
    fullest.set(bar, Math.max(count, fullest.get(bar) ?? 0));
  }
  const data = [...fullest].map(([bar, count]) => ({
    x: bar * span,
    x2: Math.min(x.end, (bar + 1) * span),
    y: 0,
    y2: count,
    tooltip: tooltip(words.time(bar * span), words.labelled('axis.retries', count)),
  }));
  return { mark: { type: 'rect', color: FAILED }, data };
}
