import { expect, test } from 'vitest';
import { full, QUEUE, RETRY, without } from '../envelope/testing/envelopes.ts';
import { runWork } from './testing/work.ts';

const REFUSING = { faults: [{ status: 429 }] };
const rowsAt = (pending, time) => pending.filter(({ time_ms, items }) => time_ms === time && items > 0);

test('pending.csv has open work and the age of its oldest item, by class and location', async () => {
  const classes = { day: { herd: 2, from: '1s' }, night: { herd: 3, from: '2s' } };
  const night = full(
    { kind: 'defer', until: 'trigger', at: '8s' },
    { pending: { ...full().pending, location: 'batch' } },
  );
  const scenario = { provider: { faults: [{ status: 429, until: '5s' }] }, workload: { classes } };
  const { pending, items } = await runWork(scenario, { envelopes: { day: full(), night } });
  expect(rowsAt(pending, 500)).toEqual([]);
  expect(rowsAt(pending, 4500)).toEqual([
    { time_ms: 4500, class: 'day', state: 'queued', location: 'open-work', items: 2, oldest_age_ms: 3500 },
    { time_ms: 4500, class: 'night', state: 'deferred', location: 'batch', items: 3, oldest_age_ms: 2500 },
  ]);
  // One item, then two together, at 780 ms each.
  expect(rowsAt(pending, 8000 + 2 * 780)).toMatchObject([
    { class: 'day', state: 'completed', items: 2, oldest_age_ms: undefined },
    { class: 'night', state: 'completed', items: 3, oldest_age_ms: undefined },
  ]);
  expect(items).toEqual([]);
});

test.each([
  ['pending', full(), { location: 'open-work', reason: 'queued' }, []],
  ['lost', without('pending'), { location: undefined, reason: 'queued, where nobody can see it' }, []],
  ['lost', without('disposition'), { reason: 'refused, with no disposition' }, []],
  ['lost', without('preserve'), { reason: 'not preserved in a crash' }, [{ at: '500ms' }]],
  ['degraded', full({ kind: 'degrade', tag: 'no-summary' }), { reason: 'no-summary' }, []],
])('items.csv and the metrics agree on a %s item (%#)', async (state, envelope, row, crashes) => {
  const workload = { herd: 1, steps: [{ name: 'summarise', optional: true }] };
  const { items, metrics } = await runWork(
    { provider: REFUSING, workload, crashes, horizon: '2.5s' },
    { envelope },
  );
  expect(items).toMatchObject([{ job: 1, state, ...row }]);
  expect(metrics[state]).toBe(1);
});

test.each([
  ['an alert', full(QUEUE, { pending: { ...full().pending, alertAfter: '1.5s' } }), 1500],
  ['a failure', full(RETRY), 2000],
  ['a tagged result', full({ kind: 'degrade', tag: 'plain' }), 0],
  ['the end of the run', without('pending'), 9500],
])('a refusal goes unnoticed until %s', async (_, envelope, ms) => {
  const workload = { herd: 1, steps: [{ name: 'summarise', optional: true }] };
  const { metrics } = await runWork({ provider: REFUSING, workload, horizon: '9.5s' }, { envelope });
  expect(metrics.unnoticed_ms).toBe(ms);
});

test('the inbox is visible whatever the envelope says', async () => {
  const scenario = { workload: { herd: 2, from: '1s' }, crashes: [{ at: '0s', for: '1h' }], horizon: '3s' };
  const { pending, metrics } = await runWork(scenario, { envelope: without('pending') });
  expect(rowsAt(pending, 3000)).toMatchObject([{ state: 'inbox', location: 'inbox', items: 2 }]);
  expect(metrics).toMatchObject({ pending: 2, lost: 0 });
});

test('a long run is sampled at round times, not at every move', async () => {
  const { pending } = await runWork(
    { provider: REFUSING, workload: { herd: 1 }, horizon: '50m' },
    { envelope: full() },
  );
  const times = [...new Set(pending.map(({ time_ms }) => time_ms))];
  expect(times).toEqual(Array.from({ length: 61 }, (_, index) => index * 50_000));
});
