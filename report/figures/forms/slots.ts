// The provider's slots over time: each generation in its slot or, where there are too many, their number.

import type { Wording } from '../../wording/wording.ts';
import { axis, type ChartAxis, roundUp, untitled } from '../chart/axis.ts';
import type { Chart } from '../chart/chart.ts';
import { SHAPES } from '../chart/key.ts';
import { type Datum, hoverColumns, type Layer, panel, tooltip } from '../chart/panel.ts';
import { ACCENT, LIMIT_DASH, PALE, TROUBLE } from '../chart/theme.ts';
import type { DrawnRun } from '../data/drawn-run.ts';
import type { FormInput } from './form-input.ts';
import { attemptTip, findingOf, limitLine, oneRun, runTimeAxis } from './one-run.ts';

const MOST_SLOTS = 8;
const STEPS = 200;
/** Pixels. The refusals this close after a first one share its mark, with their number beside it. */
const REFUSALS_SPAN = 50;

export async function slots(input: FormInput): Promise<Chart> {
  const { experiment, words } = input;
  const { point, drawn, caption } = await oneRun(input);
  const x = runTimeAxis(
    words,
    drawn.map(({ endMs }) => endMs),
  );
  const slotsOf = ({ arm }: DrawnRun): number | undefined => experiment.limitsOf(point, arm).concurrency;
  const showsEach = drawn.every(
    (run) => run.isWhole && (slotsOf(run) ?? Number.POSITIVE_INFINITY) <= MOST_SLOTS,
  );
  const step = roundUp(Math.max(1, x.end / STEPS));
  const means = drawn.map(({ generations, endMs }) => generations.meansBy(step, endMs));
  const limits = drawn.map((run) => slotsOf(run) ?? 0);
  const y = axis(words, {
    length: drawn.length > 2 ? 110 : 140,
    // The refusals take one more row, above the slots.
    values: showsEach ? limits.map((limit) => limit + 1.5) : [...limits, ...means.flat()],
    unit: 'count',
    title: words.say(showsEach ? 'axis.slot' : 'axis.slots-in-use'),
    upright: true,
    tight: showsEach,
  });
  const slotNumbers = Array.from(
    { length: Math.max(...limits.map((n) => Math.min(n, MOST_SLOTS))) },
    (_, index) => index + 1,
  );
  const slotAxis = {
    ...y,
    scale: { ...y.scale, domain: [0.4, y.end] },
    guide: { ...y.guide, values: slotNumbers, grid: false, domain: false },
  };

  const rows = drawn.map((run, index) => {
    const layers = showsEach
      ? generationsInSlots(words, run, slotsOf(run) as number, x)
      : [...inUse(words, run, means[index] as number[], step), limitLine(words, slotsOf(run))];
    const { requests = 0, rejected = 0 } = run.metrics;
    const heading = words.say('heading.requests', { arm: words.arm(run.arm), requests, rejected });
    return panel(words, {
      x: index < drawn.length - 1 ? untitled(x) : x,
      y: showsEach ? slotAxis : y,
      heading,
      layers,
    });
  });

  const meanOf = ({ generations, endMs }: DrawnRun): number => (endMs > 0 ? generations.totalMs / endMs : 0);
  const clause = (run: DrawnRun): string => {
    const limit = slotsOf(run);
    const values = { arm: words.quotedArm(run.arm), time: words.time(run.endMs) };
    return limit
      ? words.say('finding.slots', { ...values, share: words.share(Math.min(1, meanOf(run) / limit)) })
      : words.say('finding.in-flight', { ...values, mean: meanOf(run) });
  };
  const key = [
    { label: words.say('key.generating'), shape: SHAPES.bar, colour: ACCENT },
    { label: words.say('key.idle'), shape: SHAPES.bar, colour: PALE },
    { label: words.say('key.refused'), shape: SHAPES.saltire, colour: TROUBLE },
  ];
  return {
    ...findingOf(input, point, drawn, clause, meanOf),
    caption: [...caption, !showsEach && words.say('caption.steps', { step: words.time(step) })],
    key: showsEach ? key : limits.some(Boolean) ? [{ label: words.say('key.slots'), dash: LIMIT_DASH }] : [],
    rows,
  };
}

function generationsInSlots(words: Wording, { jobs, endMs }: DrawnRun, limit: number, x: ChartAxis): Layer[] {
  const attempts = [...jobs.values()].flat();
  const slotRow = (slot: number): Datum => ({ y: slot + 0.58, y2: slot + 1.42 });
  const freeAt = new Array<number>(limit).fill(0);
  const generations = attempts
    .flatMap((attempt) => {
      const { generation_start_ms: start, generation_end_ms: end = endMs, replayed } = attempt;
      return start === undefined || replayed ? [] : { attempt, start, end };
    })
    .sort((a, b) => a.start - b.start)
    .map(({ attempt, start, end }) => {
      // The provider's slots have no names: any that is free will do.
      const slot = freeAt.findIndex((time) => time <= Math.max(start, Math.min(...freeAt)));
      freeAt[slot] = end;
      return { x: start, x2: end, ...slotRow(slot), tooltip: attemptTip(words, attempt) };
    });
  const refusals: { at: number; count: number }[] = [];
  for (const at of attempts
    .flatMap(({ status, sent_ms }) => (status === 429 ? sent_ms : []))
    .sort((a, b) => a - b)) {
    const latest = refusals.at(-1);
    if (latest && x.at(at) - x.at(latest.at) < REFUSALS_SPAN) latest.count++;
    else refusals.push({ at, count: 1 });
  }
  const crosses = refusals.map(({ at }) => ({ x: at, y: limit + 1, tooltip: words.time(at) }));
  const counts = refusals.map(({ at, count }) => ({ x: at, y: limit + 1, text: words.value(count) }));
  return [
    {
      mark: { type: 'rect', color: PALE },
      data: freeAt.map((_, slot) => ({ x: 0, x2: endMs, ...slotRow(slot) })),
    },
    { mark: { type: 'rect', fill: ACCENT, stroke: 'white', strokeWidth: 1.5 }, data: generations },
    { mark: { type: 'point', shape: SHAPES.saltire, size: 110, color: TROUBLE }, data: crosses },
    { mark: { type: 'text', color: TROUBLE, align: 'left', dx: 9 }, data: counts },
  ];
}

function inUse(words: Wording, { endMs }: DrawnRun, means: number[], step: number): Layer[] {
  const tips = means.map((mean, index) => ({
    x: index * step,
    x2: Math.min(endMs, (index + 1) * step),
    tooltip: tooltip(words.time(index * step), words.labelled('axis.slots-in-use', mean)),
  }));
  const data = [...means.map((y, index) => ({ x: index * step, y })), { x: endMs, y: means.at(-1) }];
  return [{ mark: { type: 'area', interpolate: 'step-after', color: ACCENT }, data }, hoverColumns(tips)];
}
