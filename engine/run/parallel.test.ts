import { describe, expect, test } from 'vitest';
import { armsOf } from './testing/outcomes.ts';

const STEPS = [{ name: 'plan' }, { name: 'review', parallel: 5 }, { name: 'write' }];
const SIZES = { inputTokens: 100, outputTokens: 10 };
const PENDING = { location: 'board', owner: 'ops', alertAfter: '1h' };
const QUEUE = { kind: 'queue', capacity: 10, whenFull: 'fail-newest' };
const keeping = (preserve, more = {}) => ({
  envelope: { signal: [429], disposition: QUEUE, preserve, pending: PENDING, ...more },
});

/** One job, whose every call takes 100 ms. */
function oneJob({ provider = {}, steps = STEPS, ...scenario } = {}) {
  const workload = { herd: 1, steps, ...SIZES };
  return armsOf({ provider: { tokenDelay: '10ms', ...provider }, workload, ...scenario });
}

const served = ({ attempts }) =>
  attempts.filter(({ outcome }) => outcome === 'complete').map(({ step }) => step);

describe('a parallel step', () => {
  test('makes its calls at once, and none is a retry or waste', async () => {
    const { a } = await oneJob();
    expect(a).toMatchObject({ completed: 1, requests: 7, billed_tokens: 770, latency_p50_ms: 300 });
    expect(a).toMatchObject({ max_retries: 0, wasted_tokens: 0, false_completions: 0, repeated_steps: 0 });
    expect(a.attempts.map(({ step, sent_ms }) => `${step} ${sent_ms}`)).toEqual([
      'plan 0',
      ...[1, 2, 3, 4, 5].map((call) => `review#${call} 100`),
      'write 200',
    ]);
  });

  test('is done when its last call is, and each call has its own waits', async () => {
    const { a } = await oneJob({ arms: { a: { gate: 2 } } });
    expect(a.latency_p50_ms).toBe(500);
    expect(a.attempts.map(({ gate_wait_ms = 0 }) => gate_wait_ms)).toEqual([0, 0, 0, 100, 100, 200, 0]);
  });

  test('repeats only its refused calls under an envelope that preserves steps', async () => {
    const arms = { kept: keeping(['item', 'position', 'steps']), lost: keeping(['item', 'position']) };
    const provider = { concurrency: 3, retryAfter: '1s' };
    const { kept, lost } = await oneJob({ provider, arms, horizon: '10s' });
    expect(kept).toMatchObject({ completed: 1, billed: 7, rejected: 2, wasted_tokens: 0, early_retries: 0 });
    // The wait runs from the refusal at 100 ms, and not from the end of the calls beside it.
    expect(kept.latency_p50_ms).toBe(1300);
    expect(lost.completed).toBe(0);
    expect(lost.repeated_steps).toBeGreaterThan(4);
  });

  test('keeps the calls that finished before a crash', async () => {
    const arms = { a: { gate: 3, ...keeping(['item', 'position', 'steps']) } };
    const { a } = await oneJob({ arms, crashes: [{ at: '250ms', for: '1s' }] });
    expect(a).toMatchObject({ completed: 1, billed: 9, repeated_steps: 0 });
    expect(new Set(served(a)).size).toBe(7);
  });

  test('fails the job with its first failure, and cancels the other calls', async () => {
    const { a } = await oneJob({ provider: { concurrency: 4 } });
    expect(a).toMatchObject({ failed: 1, lost: 0, requests: 6, wall_ms: 100 });
    expect(a.attempts.filter(({ cause }) => cause === 'cancelled')).toHaveLength(4);
    expect(a.attempts.filter(({ job_state }) => job_state)).toMatchObject([{ step: 'review#5' }]);
  });

  test('goes on without its refused calls if it is optional', async () => {
    const { a } = await oneJob({
      steps: STEPS.with(1, { ...STEPS[1], optional: true }),
      provider: { concurrency: 3 },
      arms: { a: keeping(['item'], { disposition: { kind: 'degrade', tag: 'fewer' } }) },
    });
    expect(a).toMatchObject({ degraded: 1, billed: 5, wasted_tokens: 0 });
  });

  test('gives each side effect its own key', async () => {
    const { a } = await oneJob({ steps: [{ name: 'book', parallel: 3, sideEffect: true }] });
    expect(a).toMatchObject({ completed: 1, billed: 3, repeated_side_effects: 0 });
  });

  test('starts each call from the conversation so far, which is all that they share in a cache', async () => {
    const { a } = await armsOf({
      provider: { cache: { minTokens: 1 } },
      workload: { users: { count: 1, for: '1s', think: '1s' }, steps: STEPS, ...SIZES },
    });
    expect(a.attempts.map(({ input_tokens }) => input_tokens)).toEqual([100, 210, 210, 210, 210, 210, 760]);
    // The first review reads the plan's prompt, and the other calls read its answer too.
    expect(a.cached_tokens).toBe(100 + 5 * 110);
  });
});

describe.each([
  ['directly', {}],
  ['as bytes', { lineEnding: 'crlf' }],
])('a shared prefix that is sent %s', (_, wire) => {
  const provider = { like: 'anthropic', cache: {}, price: { input: 1e6 }, firstTokenDelay: '1s', ...wire };
  const at = (from, more) => ({ herd: 1, from, ...more });

  test('is written once and read by later jobs, but missed by a herd', async () => {
    const classes = { first: at('0s', { herd: 2 }), later: at('5s', { herd: 3 }) };
    const { a } = await armsOf({ provider, workload: { sharedPrefix: 2000, ...SIZES, classes } });
    expect(a).toMatchObject({ billed_tokens: 5 * 2110, cached_tokens: 3 * 2000, wasted_tokens: 0 });
    expect(a.cost).toBe(1.25 * (2 * 2100 + 3 * 100) + 0.1 * 3 * 2000);
  });

  test('is not that of a class with its own', async () => {
    const classes = { first: at('0s'), other: at('5s', { sharedPrefix: 2000 }), same: at('9s') };
    const { a } = await armsOf({ provider, workload: { sharedPrefix: 2000, classes } });
    expect(Object.values(a.classes).map(({ cached_tokens }) => cached_tokens)).toEqual([0, 0, 2000]);
  });

  test('stands once at the start of a conversation', async () => {
    const users = { count: 1, for: '1m', think: '20s', turns: 2 };
    const { a } = await armsOf({ provider, workload: { sharedPrefix: 2000, users, ...SIZES } });
    expect(a.attempts.map(({ input_tokens }) => input_tokens)).toEqual([2100, 2210, 2100]);
    expect(a.cached_tokens).toBe(2100 + 2000);
  });
});
