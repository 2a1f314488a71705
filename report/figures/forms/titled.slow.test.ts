import { expect, test } from 'vitest';
import { parseSetting } from '../../../engine/scenario/paths.ts';
import { evaluateAll, figuresOf, layersOf } from '../../testing/figures.ts';

const drawn = async (scenario, overrides = {}, language = 'en') =>
  Object.values(await figuresOf(await evaluateAll([scenario], { runs: 2, ...overrides }), language));
const set = (...texts) => ({ settings: texts.map(parseSetting) });
const forms = (...names) => names.map((form) => ({ name: form, form, metrics: ['wall_ms'] }));

test('after a --set, the computed title and the setting replace the lesson, the set-up and a stale label', async () => {
  const [{ title, caption }] = await drawn('gate', set('arms.gate.gate=2', 'provider.tokenDelay=5ms'));
  expect(title).toMatch(
    /^“Retry when refused” keeps .* “gate” keeps .* changed: the gate of 2 at once, 5 ms a token$/,
  );
  expect(caption).not.toContain('20 clients');
});

test('a --set of a title changes no parameter, and a text in one language serves the other', async () => {
  const [{ title }] = await drawn('triage', set('figures.0.title=Mine'), 'ar');
  expect(title).toMatch(/^.Mine.$/);
});

test('no computed title leaves out failed work, at any sweep point', async () => {
  const figures = await drawn({
    name: 's',
    workload: { herd: 10 },
    arms: { waits: { gate: 1 }, drops: {} },
    sweep: { 'provider.concurrency': [10, 4, 20] },
    figures: forms('runs', 'sweep', 'cost', 'outcomes').concat(
      forms('herd', 'slots', 'latency').map((figure) => ({ ...figure, at: { 'provider.concurrency': 4 } })),
    ),
  });
  expect(
    figures.filter(({ title }) => !title.includes('60% not completed')).map(({ title }) => title),
  ).toEqual([]);
});

test('degraded work is told apart from failed work', async () => {
  const figures = await drawn({
    name: 's',
    workload: { herd: 2 },
    arms: { whole: {}, short: { maxTokens: 2 } },
    sweep: { 'provider.tokenDelay': ['1ms', '2ms'] },
    figures: forms('runs', 'sweep', 'cost', 'outcomes', 'latency'),
  });
  for (const { title, caption } of figures) {
    expect(title).toContain('100% degraded');
    expect(title + caption).not.toMatch(/100% not completed|Every job completed/);
  }
});

test('a sweep draws a bound, and marks the statistic that breaks it; cost has every point', async () => {
  const [sweep, cost] = await drawn({
    name: 's',
    workload: { herd: 1 },
    arms: { only: {} },
    sweep: { 'workload.outputTokens': [10, 20, 30] },
    expect: [{ metric: 'wall_ms', max: '1.5s', over: 'worst' }],
    figures: forms('sweep', 'cost'),
  });
  const tipped = (spec, type, start) =>
    layersOf(spec, type).flatMap(({ rows }) => rows.filter(({ tooltip }) => tooltip?.includes(start)));
  expect(tipped(sweep.spec, 'rule', 'Expected bound')).toMatchObject([{ y: 1500 }]);
  expect(tipped(sweep.spec, 'point', 'Worst run')).toMatchObject([{ x: 30, y: 1800 }]);
  expect(tipped(cost.spec, 'point', 'billed').map(({ x }) => x)).toEqual([30, 40, 50]);
});
