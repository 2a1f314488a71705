import fc from 'fast-check';
import { expect, test } from 'vitest';
import { NODE_LOOP } from '../../runner/stages/node-loop.ts';
import { historyOf } from '../explain/history.ts';
import { historyRows } from '../explain/rows.ts';
import { planWith, refusal } from '../scenario/testing/scenarios.ts';
import { runOnce } from './run.ts';
import { virtualStage } from './stage.ts';
import { armsOf } from './testing/outcomes.ts';

const route = { to: ['a', 'b'] };
const failing = (rate) => ({ faults: [{ status: 503, rate }] });

/** Within four standard errors. */
function expectShare(count, total, share) {
  expect(Math.abs(count / total - share)).toBeLessThan(4 * Math.sqrt((share * (1 - share)) / total));
}

test('providers tried in turn fail together at the product of their rates', async () => {
  const providers = { a: failing(0.5), b: failing(0.4), c: failing(0.5) };
  const arms = { alone: {}, routed: { route: { to: ['a', 'b', 'c'] } } };
  const { alone, routed } = await armsOf({ providers, workload: { herd: 2000 }, arms });
  expectShare(alone.failed, 2000, 0.5);
  expectShare(routed.failed, 2000, 0.1);
  expect(routed.providers.b.requests).toBe(alone.failed);
  expect(routed).toMatchObject({ max_retries: 0, failovers: routed.requests - 2000 });
});

test('a hedge after h adds S(h) requests, and leaves S(t) × S(t − h) waiting', async () => {
  const { a } = await armsOf({
    provider: { firstTokenDelay: { distribution: 'exponential', mean: '1s' }, tokenDelay: '0ms' },
    slo: { firstText: '1.5s' },
    workload: { herd: 2000 },
    arms: { a: { hedge: { after: '500ms', budget: 'unlimited' } } },
  });
  expectShare(a.hedges, 2000, Math.exp(-0.5));
  expectShare(2000 * (1 - a.goodput), 2000, Math.exp(-1.5) * Math.exp(-1));
  expect(a).toMatchObject({ requests: 2000 + a.hedges, max_retries: 0, peak_retries_50ms: 0 });
});

test('a common outage reaches a provider that has faults of its own', async () => {
  const scenario = { provider: failing(1), providers: { a: {}, b: failing(0) }, arms: { a: { route } } };
  expect((await armsOf(scenario)).a).toMatchObject({ failed: 2, requests: 4 });
});

test('each provider bills at its own price, in its own dialect', async () => {
  const { a } = await armsOf({
    provider: { price: { input: 1e6 } },
    providers: { a: { concurrency: 1 }, b: { dialect: 'anthropic', price: { output: 1e6 } } },
    arms: { a: { route } },
  });
  expect(a).toMatchObject({
    completed: 2,
    cost: 53,
    providers: { a: { cost: 20, rejected: 1 }, b: { cost: 33 } },
  });
});

test('only a shared limiter keeps a fleet under the quota', async () => {
  const limiter = { rpm: '95%' };
  const { one, apart, shared } = await armsOf({
    provider: { limits: { rpm: 100 } },
    workload: { herd: 300, clients: 40 },
    arms: {
      one: { limiter, clients: 1 },
      apart: { limiter },
      shared: { limiter: { ...limiter, shared: true } },
    },
  });
  expect([one.rejected, apart.rejected, shared.rejected]).toEqual([0, 200, 0]);
});

test('a class goes first by its priority, and has policies of its own', async () => {
  const { a } = await armsOf({
    provider: { faults: [{ status: 500, first: 1, from: '1s', until: '2s' }] },
    workload: { classes: { batch: { herd: 20 }, chat: { herd: 1, from: '1s', priority: 1 } } },
    arms: { a: { gate: 1, classes: { chat: { retry: { base: '1ms' } } } } },
  });
  expect(a.classes.chat).toMatchObject({ completed: 1, max_retries: 1 });
  expect(a.classes.chat.wall_ms).toBeLessThan(3000);
  expect(a.classes.batch.max_retries).toBe(0);
});

test('explain tells of a failover and of the hedge that beat it', async () => {
  const { cells } = await planWith({
    providers: { a: failing(1), b: { firstTokenDelay: '9s' }, c: {} },
    workload: { herd: 1 },
    arms: { a: { route: { to: ['a', 'b', 'c'] }, hedge: { after: '1s' } } },
  });
  const history = await historyOf({ cell: cells[0], row: { run: 1 } }, virtualStage(NODE_LOOP), 1);
  expect(
    historyRows(history, cells[0].arm)
      .slice(1, 4)
      .map((row) => row.join(' | ')),
  ).toEqual([
    '0 ms | attempt 1 to a: 503 | refused by a fault of the provider, took 0 ms',
    '0 ms | attempt 2 to b: 200, then cancelled | a failover, cancelled when the other copy gave text, took 1,060 ms',
    '1,000 ms | attempt 3 to c: 200 | a hedge, as no text had come, complete, 13 chunks, took 780 ms',
  ]);
});

const hedge = { after: '1s' };
const paying = { herd: 1, steps: [{ name: 'pay', sideEffect: true }] };
test.each([
  [{ arms: { x: { route: { to: ['a', 'z'] } } } }, 'arms.x.route.to.1: there is no provider "z"'],
  [{ arms: { x: { route: { to: [] } } } }, 'arms.x.route.to: '],
  [{ arms: { x: { classes: { chat: {} } } } }, 'arms.x.classes.chat: there is no class "chat"'],
  [{ providers: { a: { tokenDely: '1s' } } }, 'providers.a.tokenDely: unknown key'],
  [{ provider: failing(1), providers: { a: failing(2) } }, 'providers.a.faults.0.rate: must be at most 1'],
  [
    { providers: Object.fromEntries(Array.from({ length: 21 }, (_, n) => [`p${n}`, {}])) },
    'at most 20 providers',
  ],
  [{ workload: paying, arms: { x: { hedge } } }, 'Add idempotencyKey: true'],
  [{ workload: paying, arms: { x: { hedge, route, idempotencyKey: true } } }, "does not know another's"],
  [
    { workload: paying, provider: { like: 'openai' }, arms: { x: { hedge, idempotencyKey: true } } },
    'ignores idempotency keys',
  ],
])('bad input %# is refused with its place or remedy', async (keys, message) => {
  expect(await refusal(planWith({ providers: { a: {}, b: {} }, ...keys }))).toContain(message);
});

const maybe = (...values) => fc.constantFrom(undefined, ...values);
const anyProvider = fc.record({
  concurrency: maybe(2),
  dialect: maybe(undefined, undefined, 'anthropic'),
  firstTokenDelay: fc.constant({ distribution: 'exponential', mean: '1s' }),
  price: fc.record({ input: fc.nat(5), output: fc.nat(5) }),
  faults: fc.subarray([
    { status: 503, rate: 0.3 },
    { stream: 'close', rate: 0.2 },
    { connection: 'reset', rate: 0.1 },
  ]),
});
const anyScenario = fc.record({
  seed: fc.nat(1000),
  warmup: maybe('1s'),
  provider: fc.record({ afterDisconnect: maybe('stop'), cache: maybe({ minTokens: 1 }) }),
  providers: fc.record({ a: anyProvider, b: anyProvider }),
  workload: fc.constantFrom(
    { poisson: { perSecond: 4, for: '5s' }, deadline: '4s' },
    { users: { count: 4, for: '10s', think: '1s', turns: 3, patience: '3s' }, clients: 2 },
  ),
  arms: fc.record({
    x: fc.record({
      route: maybe(route, { ...route, cooldown: '1s' }, { ...route, by: 'fewest-in-flight' }),
      hedge: maybe({ after: '300ms' }, { after: '1s' }),
      retry: maybe({}),
      gate: maybe(3),
      timeout: maybe({ firstEvent: '1h', total: '2h' }),
      stream: fc.boolean(),
    }),
  }),
});

test('every job ends once, the ledgers add up, and no timer is left', async () => {
  const property = fc.asyncProperty(anyScenario, async (scenario) => {
    const [cell] = (await planWith(JSON.parse(JSON.stringify(scenario)))).cells;
    const [ends, attempts] = [[], []];
    const recorder = {
      attempt: (row) => attempts.push(row),
      job: (job, state) => state !== 'running' && ends.push(job.id),
    };
    const stages = [];
    const keepStage = (...given) => {
      stages.push(virtualStage(NODE_LOOP)(...given));
      return stages[0];
    };
    const { metrics, providers } = await runOnce(cell, keepStage, 1, { recorder });
    expect(ends.toSorted((a, b) => a - b)).toEqual(ends.map((_, index) => index + 1));
    expect(metrics).toMatchObject({ lost: 0, pending: 0, false_completions: 0, cut_at_ms: undefined });
    const measured = attempts.filter((row) => row.arrived_ms >= (cell.warmup ?? 0));
    for (const [name, bill] of Object.entries(providers)) {
      const rows = measured.filter(({ provider }) => provider === name);
      expect(rows.length).toBe(bill.requests);
      expect(rows.reduce((sum, row) => sum + (row.billed_tokens ?? 0), 0)).toBe(bill.billed_tokens);
    }
    for (const key of ['requests', 'rejected', 'billed', 'billed_tokens', 'cost'])
      expect(providers.a[key] + providers.b[key]).toBeCloseTo(metrics[key], 9);
    expect(attempts.filter((row) => row.ended_ms === undefined)).toEqual([]);
    // The one timer left is the horizon's.
    expect(stages[0].clock.pendingTimers).toBe(1);
    expect((await runOnce(cell, virtualStage(NODE_LOOP), 1)).metrics).toEqual(metrics);
  });
  await fc.assert(property, { seed: 14, numRuns: 40 });
});

test('a fault for a model that no arm can ask for is refused', async () => {
  const planFor = (model) => planWith({ provider: { faults: [{ status: 503, model }] } });
  expect(await refusal(planFor('big'))).toContain('the model "big" would never apply');
  expect((await planFor('tidegauge')).cells).toHaveLength(1);
});
