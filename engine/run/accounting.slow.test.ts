import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { Streams } from '../../lib/time/random.ts';
import { VirtualClock } from '../../lib/time/virtual-clock.ts';
import { Worker } from '../envelope/worker.ts';
import { arrivalsOf } from './arrivals.ts';
import { anyEnvelope, fullEnvelope, policies, scenario } from './testing/random-work.ts';
import { runWork } from './testing/work.ts';

const SEEDED = { seed: 5, numRuns: 300 };
const STATES = ['completed', 'degraded', 'failed', 'pending', 'lost'];
const { run } = VirtualClock.prototype;
const { accept, close } = Worker.prototype;
afterEach(() => vi.restoreAllMocks());

/** Between any two events of the run, each accepted item must be open, ended or vanished, and only one of them. */
function auditEveryMoment() {
  const books = { accepted: 0, gone: [], vanished: 0, worker: undefined };
  vi.spyOn(Worker.prototype, 'accept').mockImplementation(function (item) {
    if (books.accepted++ === 0) listenTo(this, books);
    accept.call(this, item);
  });
  vi.spyOn(Worker.prototype, 'close').mockImplementation(function () {
    books.worker = undefined;
    close.call(this);
  });
  vi.spyOn(VirtualClock.prototype, 'run').mockImplementation(function (work) {
    return run.call(this, work, () => {
      if (!books.worker) return;
      const ids = [...books.gone, ...[...books.worker.open()].map(({ item }) => item.id)];
      if (ids.length !== books.accepted || new Set(ids).size !== ids.length)
        throw new Error(`At ${this.now()} ms, ${books.accepted} items are accounted for as ${ids}`);
    });
  });
  return books;
}

function listenTo(worker, books) {
  books.worker = worker;
  for (const event of ['ended', 'vanished']) {
    const tell = worker.host[event];
    worker.host[event] = (item, ...rest) => {
      books.gone.push(item.id);
      if (event === 'vanished') books.vanished++;
      tell.call(worker.host, item, ...rest);
    };
  }
}

/** Runs a scenario and holds its tables and metrics against its arrivals. */
async function audit(written, clientPolicies, [shared, ownOfA]) {
  const books = auditEveryMoment();
  const arm = { ...clientPolicies, envelope: shared, ...(ownOfA && { envelopes: { a: ownOfA } }) };
  const { cell, metrics, classes, pending, items } = await runWork(written, arm);
  const endedAt = pending.at(-1)?.time_ms ?? 0;

  for (const workClass of cell.classes) {
    const { times } = arrivalsOf(workClass, Streams.fromSeed(cell.seed).for(1));
    const ofClass = (row) => row.class === workClass.name;
    const sampled = new Map();
    for (const row of pending.filter(ofClass))
      sampled.set(row.time_ms, (sampled.get(row.time_ms) ?? 0) + row.items);
    // At the very end, the horizon may have stopped the run just before an arrival.
    sampled.delete(endedAt);
    expect([...sampled.values()]).toEqual(
      [...sampled.keys()].map((at) => times.filter((time) => time <= at).length),
    );
    for (const state of STATES.slice(1))
      expect(items.filter((row) => ofClass(row) && row.state === state)).toHaveLength(
        classes[workClass.name][state],
      );
  }
  for (const metric of ['jobs', ...STATES, 'cancelled', 'requests'])
    expect(Object.values(classes).reduce((total, each) => total + each[metric], 0)).toBe(metrics[metric]);
  expect(metrics.jobs).toBe(books.accepted);
  expect(items.filter(({ reason }) => reason === 'cancelled at its deadline')).toHaveLength(
    metrics.cancelled,
  );
  return { metrics, books };
}

/** Checks `holds` on random cases, and gives the metrics that were ever above zero. */
async function forAll(envelope, holds) {
  const met = new Set();
  const envelopes = fc.tuple(envelope, fc.option(envelope));
  const property = fc.asyncProperty(scenario, policies, envelopes, async (...drawn) => {
    const result = await audit(...drawn);
    holds(result);
    for (const [metric, value] of Object.entries(result.metrics)) if (value > 0) met.add(metric);
  });
  await fc.assert(property, SEEDED);
  return [...met];
}

test('with any envelope, every accepted job is in exactly one state at every moment', async () => {
  const met = await forAll(anyEnvelope, ({ metrics }) => expect(metrics.false_completions).toBe(0));
  expect(met).toEqual(expect.arrayContaining([...STATES, 'cancelled', 'repeated_side_effects']));
});

test('with a full envelope, nothing is lost and nothing is done twice', async () => {
  const met = await forAll(fullEnvelope, ({ metrics, books }) => {
    const { lost, repeated_steps = 0, repeated_side_effects = 0 } = metrics;
    expect([books.vanished, lost, repeated_steps, repeated_side_effects]).toEqual([0, 0, 0, 0]);
  });
  expect(met).toEqual(
    expect.arrayContaining(['completed', 'degraded', 'failed', 'pending', 'cancelled', 'alerts']),
  );
});
