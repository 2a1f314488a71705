import { expect, test } from 'vitest';
import { Streams } from '../../lib/time/random.ts';
import { evaluate } from '../evaluate.ts';
import { inMemory, planWith, refusal } from '../scenario/testing/scenarios.ts';
import { arrivalsOf } from './arrivals.ts';
import { armsOf } from './testing/outcomes.ts';

/** Job n shows text after (n − 1) s + 100 ms, and ends after n s. */
const IN_LINE = {
  provider: { tokenDelay: '100ms' },
  workload: { herd: 10, outputTokens: 10 },
  arms: { a: { gate: 1 } },
};

test('goodput is the share of all jobs within both bounds', async () => {
  const goodput = async (slo) => (await armsOf({ ...IN_LINE, slo })).a.goodput;
  expect(await goodput({ latency: '4s' })).toBe(0.4);
  expect(await goodput({ latency: '4s', firstText: '2s' })).toBe(0.2);
  expect(await goodput(undefined)).toBeUndefined();
});

test('a horizon marks the run that it cuts, and open jobs are errors', async () => {
  expect((await armsOf({ ...IN_LINE, horizon: '3.5s' })).a).toMatchObject({
    cut_at_ms: 3500,
    error_rate: 0.7,
  });
  expect((await armsOf({ ...IN_LINE, horizon: '11s' })).a).toMatchObject({
    cut_at_ms: undefined,
    error_rate: 0,
    first_visible_p99_ms: 8100 + 0.91 * 1000,
  });
  const twoDays = { ...IN_LINE, provider: { tokenDelay: '3m' }, workload: { herd: 96, outputTokens: 10 } };
  expect((await armsOf(twoDays)).a.cut_at_ms).toBe(86_400_000);
});

test('a warm-up leaves out early jobs with their requests and bills, even those made after it', async () => {
  const late = { herd: 3, from: '10s' };
  const scenario = {
    provider: { price: { input: 1, output: 2 }, faults: [{ status: 429, first: 1 }], retryAfter: '20s' },
    arms: { a: { retry: { backoff: 'constant' } } },
  };
  const { a: warmed } = await armsOf({
    ...scenario,
    warmup: '5s',
    workload: { classes: { early: { herd: 7 }, late } },
  });
  const { a: alone } = await armsOf({ ...scenario, workload: { classes: { late } } });
  expect(warmed.metrics).toEqual({ ...alone.metrics, warmup_jobs: 7, warmup_errors: 0 });
  expect(warmed).toMatchObject({ jobs: 3, requests: 6, rejected: 3 });
  expect(await refusal(planWith({ warmup: '1s' }))).toContain('warmup: leaves no job to measure');
});

test('the baseline is the arm that is named', async () => {
  const arms = { a: {}, b: {} };
  const { comparison } = await evaluate(await planWith({ runs: 1, arms, baseline: 'b' }), inMemory);
  expect(comparison[0]).toMatchObject({ arm: 'a', baseline: 'b' });
  expect(await refusal(planWith({ arms, baseline: 'c' }))).toContain('baseline: there is no arm "c"');
});

test('reasoning is billed and silent, and a step has its own sizes', async () => {
  const steps = [
    { name: 'plan', inputTokens: 100, outputTokens: 1 },
    { name: 'write', reasoningTokens: 0 },
  ];
  const { a } = await armsOf({ ...IN_LINE, workload: { herd: 1, reasoningTokens: 50, steps } });
  expect(a).toMatchObject({ billed_tokens: 151 + 33, first_visible_ms: 5100 });
});

test('a cancel is no timeout, and is not retried', async () => {
  const { a } = await armsOf({ workload: { herd: 1 }, arms: { a: { cancelAfter: '100ms', retry: {} } } });
  expect(a).toMatchObject({ cancelled: 1, timeouts: 0, requests: 1, wall_ms: 100 });
});

test.each(['poisson', 'trace'])(
  'a larger scale of a %s holds the jobs of a smaller, over the same time',
  async (kind) => {
    const workload = {
      poisson: { perSecond: 20, for: '100s' },
      outputTokens: { distribution: 'exponential', mean: 99 },
    };
    const [plain] = (await planWith({ workload })).cells[0].classes;
    const streams = Streams.fromSeed(1);
    const { times: timesMs, outputTokens } = arrivalsOf(plain, streams);
    const workClass =
      kind === 'trace' ? { ...plain, trace: { speed: 1 }, recorded: { timesMs, outputTokens } } : plain;
    let smaller = [];
    for (const scale of [0.5, 1, 1.2, 2.5]) {
      const arrivals = arrivalsOf({ ...workClass, scale }, streams);
      const jobs = new Set(
        Array.from(arrivals.times, (time, index) => `${time} ${arrivals.outputTokens[index]}`),
      );
      expect(Math.abs(jobs.size / (2000 * scale) - 1)).toBeLessThan(0.1);
      expect(arrivals.times.at(-1)).toBeCloseTo(99_500, -3);
      expect(smaller.filter((job) => !jobs.has(job))).toEqual([]);
      smaller = [...jobs];
    }
  },
);

test("a class's scale multiplies the workload's, for herds and users too", async () => {
  const classes = { a: { herd: 10, scale: 2 }, b: { users: { count: 4, for: '1s', think: '1s' } } };
  const [a, b] = (await planWith({ workload: { scale: 1.5, classes } })).cells[0].classes;
  expect([a.herd, b.users.count]).toEqual([30, 6]);
});
