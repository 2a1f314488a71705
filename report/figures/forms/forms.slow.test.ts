// The figures against what can be worked out by hand, or against runs.csv, which is counted separately.

import { beforeAll, expect, test } from 'vitest';
import { formatShare, formatValue } from '../../../engine/results/format.ts';
import { evaluateAll, figuresOf, layersOf } from '../../testing/figures.ts';

const busy = {
  name: 'busy',
  provider: { concurrency: 20, tokenDelay: '5ms', retryAfter: 'none', price: { input: 1e6, output: 0 } },
  workload: { poisson: { perSecond: 600, for: '8s' }, inputTokens: 1 },
  arms: { thrice: { retry: { attempts: 3 } } },
  figures: ['runs', 'latency', 'cost', 'herd', 'slots', 'load'].map((form) => ({ name: form, form })),
};
const BUILT_INS = ['streaming', 'gate', 'idempotency', 'nested-retries', 'truncation', 'envelope-gaps'];

let figures: Awaited<ReturnType<typeof figuresOf>>;
let busyRun: Record<string, number>;
beforeAll(async () => {
  const experiments = await evaluateAll([busy, ...BUILT_INS], { runs: 1 });
  figures = await figuresOf(experiments);
  [busyRun] = experiments[0].groups[0].rows;
});

const marks = (name, type, keep = () => true) =>
  layersOf(figures[name].spec, type)
    .filter(keep)
    .flatMap(({ rows }) => rows);

test('words: 13 words come 60 ms apart, or all at 780 ms', () => {
  const words = marks('streaming/words', 'text').filter(
    ({ dx, text }) => dx !== undefined && !/ms$/.test(text),
  );
  const [whole, ...streamed] = words;
  expect(whole).toMatchObject({
    x: 780,
    text: 'A tide gauge is a device that measures sea level over time .',
  });
  expect(streamed.map(({ text }) => text).join(' ')).toBe(whole.text);
  expect(streamed.map(({ x }) => x)).toEqual(streamed.map((_, index) => 60 * (index + 1)));
});

test('runs: the title has the lesson, and the published figures are marked', () => {
  expect(figures['streaming/runs'].title).toBe(
    'Streaming shortens the wait for the first word, not for the last',
  );
  const published = marks('streaming/runs', 'point', ({ shape }) => shape === 'triangle-up');
  expect(published.map(({ x }) => x)).toEqual([791, 65, 791, 793]);
});

test('a caption names the set-up, the clock, the run, the seed and what was fitted', () => {
  expect(figures['gate/slots'].caption).toMatch(
    /20 clients meet 3 slots.* Drawn at 60 ms a token\. Simulated .* Run 1 of n = 1.* Seed 1\. Fitted, not measured: we chose how long a client takes to send/,
  );
});

test('slots: behind the gate, 20 generations fill 7 waves of 3 slots, and none shares a slot', () => {
  expect(figures['gate/slots'].description).toContain('“Gate of 3” keeps the slots 95.2% busy');
  for (const { rows } of layersOf(figures['gate/slots'].spec, 'rect').filter(({ fill }) => fill)) {
    expect(rows).toHaveLength(20);
    const clash = (a, b) => a !== b && a.y === b.y && a.x < b.x2 && b.x < a.x2;
    expect(rows.filter((a) => rows.some((b) => clash(a, b)))).toEqual([]);
  }
});

test('billing: without a key two generations go unread, and with one the first is read', () => {
  const bars = marks('idempotency/billing', 'rect').map(({ x, x2, tooltip }) => [
    x,
    x2,
    !tooltip.includes('never read'),
  ]);
  expect(bars).toEqual([
    [0, 780, false],
    [500, 1280, false],
    [0, 780, true],
  ]);
});

test("attempts: the sleeps of all layers add up to the job's time", () => {
  const oneLayer = 200 + 400 + 800 + 1600 + 3200;
  const slept = marks('nested-retries/attempts', 'rect').reduce((sum, { x, x2 }) => sum + x2 - x, 0);
  expect(slept).toBe(oneLayer * (1 + (1 + 6) + (1 + 6 + 36)));
  expect(figures['nested-retries/attempts'].description).toContain(
    '“Three layers” makes 216 attempts in 267 s',
  );
});

test('answers: the same five words are told apart by the finish reason', () => {
  const texts = marks('truncation/endings', 'text').map(({ text }) => text);
  const start = texts.indexOf('A tide gauge is a');
  expect(texts.slice(start, start + 16)).toEqual([
    ...['A tide gauge is a', 'length', 'no', 'cut short'],
    ...['A tide gauge is a', 'none', 'no', 'cut short'],
    ...['A tide gauge is', 'none', 'yes', 'cut short'],
    ...['A tide gauge is a', 'none', 'no', 'whole, wrongly'],
  ]);
});

test('outcomes: the parts of each bar add up to all the jobs', () => {
  const bars = layersOf(figures['envelope-gaps/costs'].spec, 'rect').filter(({ rows }) => rows[0].fill);
  expect(bars.map(({ rows }) => [rows[0].x, rows.at(-1).x2])).toEqual(Array(5).fill([0, 1]));
  expect(bars[3].rows.at(-1).tooltip).toMatch(/^No preserved state\nLost: /);
});

test('herd and backoff: the arms share an axis, the short one has an inset, and the waits double', async () => {
  const herd = await figuresOf(await evaluateAll(['herd-100'], { runs: 1 }));
  const { spec } = herd['herd-100/herd'];
  const [slow, quick] = spec.vconcat[1].vconcat[0].hconcat;
  expect(quick.encoding.x.scale).toEqual(slow.encoding.x.scale);
  expect([slow, quick].map((side) => JSON.stringify(side).includes('magnified'))).toEqual([false, true]);
  // The inset's times are the only ones under it.
  expect(spec.vconcat[1].vconcat[1].hconcat[1].encoding.x.axis).toMatchObject({
    values: [0],
    labelExpr: '"To scale"',
  });
  const [unjittered] = layersOf(herd['herd-100/backoff'].spec.vconcat[1], 'point').filter(
    ({ color }) => color,
  );
  expect(unjittered.rows.map(({ y }) => y).sort((a, b) => a - b)).toEqual(
    Array.from({ length: 10 }, (_, n) => Math.min(20_000, 200 * 2 ** n)),
  );
});

test('backlog: work that waits with no pending location is drawn as unseen', () => {
  const tips = marks('envelope-gaps/backlog', 'rect')
    .map(({ tooltip }) => tooltip)
    .join('\n');
  for (const state of ['Queued', 'Waiting unseen', 'Failed', 'Lost']) expect(tips).toContain(state);
});

test('latency: the curve stops at the share completed, and the title agrees with runs.csv', () => {
  const { completed, jobs, latency_p95_ms: p95 } = busyRun;
  expect(completed).toBeLessThan(jobs);
  expect(marks('busy/latency', 'line').at(-1).y).toBeCloseTo(completed / jobs, 5);
  expect(figures['busy/latency'].title).toContain(
    `${formatValue(p95, 'ms')} (${formatShare(1 - completed / jobs)} not completed)`,
  );
});

test('wherever a time is charted, so is the share not completed', () => {
  const texts = marks('busy/runs', 'text').map(({ text }) => text);
  expect(texts).toContain(formatShare(1 - busyRun.completed / busyRun.jobs));
});

test('the share not completed is of all runs together, and the caption does not pass it off as a median', async () => {
  const experiments = await evaluateAll([{ ...busy, figures: [{ name: 'runs', form: 'runs' }] }, 'gate'], {
    runs: 3,
  });
  const pooled = await figuresOf(experiments);
  const { rows } = experiments[0].groups[0];
  const total = (metric) => rows.reduce((sum, row) => sum + row[metric], 0);
  const texts = layersOf(pooled['busy/runs'].spec, 'text').flatMap((layer) =>
    layer.rows.map(({ text }) => text),
  );
  expect(texts).toContain(formatShare(1 - total('completed') / total('jobs')));
  expect(pooled['busy/runs'].caption).toContain('all runs together');
  expect(pooled['gate/runs'].caption).not.toContain('all runs together');
});

test('cost: at one unit a generation, the bill is their number', () => {
  expect(marks('busy/cost', 'point').at(-1).x).toBe(busyRun.billed);
});

test("herd: the tallest bar is the provider's own peak", () => {
  expect(Math.max(...marks('busy/herd', 'rect').map(({ y2 }) => y2))).toBe(busyRun.peak_retries_50ms);
});

test('load and slots: the areas under the curves are the counts of runs.csv', () => {
  const area = (rows) =>
    rows.slice(1).reduce((sum, { x }, index) => sum + (x - rows[index].x) * rows[index].y, 0);
  const [offered, fresh] = layersOf(figures['busy/load'].spec, 'line').map(({ rows }) => area(rows) / 1000);
  expect([offered, fresh, area(marks('busy/load', 'area')) / 1000]).toEqual([
    busyRun.requests,
    busyRun.jobs,
    busyRun.completed,
  ]);
  expect(area(marks('busy/slots', 'area')) / (busyRun.billed * 13 * 5)).toBeCloseTo(1, 2);
});

test('sweep: long lines are thinned, and the caption names the file with the rest', async () => {
  const wide = {
    name: 'wide',
    workload: { herd: 1 },
    arms: Object.fromEntries([...'abcdefghij'].map((name) => [name, {}])),
    sweep: { 'provider.tokenDelay': Array.from({ length: 101 }, (_, index) => `${index + 1}ms`) },
    figures: [{ name: 'sweep', form: 'sweep', metrics: ['wall_ms', 'requests', 'jobs', 'completed'] }],
  };
  const { spec, caption } = (await figuresOf(await evaluateAll([wide], { runs: 1 })))['wide/sweep'];
  const lines = layersOf(spec, 'line').map(({ rows }) => rows);
  expect(lines.flat().length).toBeLessThanOrEqual(4000);
  expect([lines[0][0], lines[0].at(-1)]).toEqual([
    { x: 1, y: 13 },
    { x: 101, y: 13 * 101 },
  ]);
  expect(caption).toMatch(/Of 101 sweep points, each line joins at most 100.*summary\.csv/);
});

test('a run of over 10,000 attempts is binned', () => {
  expect(busyRun.requests).toBeGreaterThan(10_000);
  for (const { name } of busy.figures)
    expect(JSON.stringify(figures[`busy/${name}`].spec).length).toBeLessThan(60_000);
});
