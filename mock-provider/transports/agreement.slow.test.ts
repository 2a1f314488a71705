// The direct transport hands tokens over in batches and skips the bytes. None of that may show in a result.

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { causeOf } from '../../lib/client/outcome.ts';
import { streamBreak } from '../faults/fault.ts';
import { DIALECTS, onStage } from '../testing/stage.ts';

/** Multiples of 10 ms, so that timers often fall due together. */
const ms = (min, max) => fc.integer({ min, max }).map((tens) => `${tens * 10}ms`);
const some = (keys, requiredKeys = []) => fc.record(keys, { requiredKeys, noNullPrototype: true });
const when = { rate: fc.constantFrom(0.3, 0.7), first: fc.integer({ min: 1, max: 2 }), from: ms(0, 20) };

const status = fc.constantFrom(400, 401, 402, 403, 404, 408, 409, 413, 429, 500, 502, 503, 504, 529);

const fault = fc.oneof(
  some(
    {
      status,
      shouldRetry: fc.boolean(),
      model: fc.constantFrom('test', 'other'),
      ...when,
    },
    ['status'],
  ),
  some({ connection: fc.constantFrom('hang', 'reset'), ...when }, ['connection']),
  some(
    {
      stream: fc.constantFrom(...streamBreak.options),
      after: fc.nat(15),
      ...when,
    },
    ['stream'],
  ),
  some({ pause: ms(1, 30), after: fc.nat(15), keepAlive: ms(1, 10), ...when }, ['pause']),
  some({ stream: fc.constant('error'), as: status, ...when }, ['stream', 'as']),
  some({ status: fc.constantFrom(400, 429), quota: fc.constantFrom(true, 'project_spend_limit_exceeded') }, [
    'status',
    'quota',
  ]),
  some({ slow: fc.integer({ min: 2, max: 5 }), ...when }, ['slow']),
);
const settings = some(
  {
    concurrency: fc.integer({ min: 1, max: 3 }),
    like: fc.constantFrom('openai', 'anthropic', 'azure', 'vllm', 'llama.cpp'),
    firstTokenDelay: fc.oneof(
      ms(0, 10),
      fc.constant({ distribution: 'quantiles', p50: '30ms', p95: '200ms' }),
    ),
    cache: some({ minTokens: fc.constant(10), countsAgainstLimits: fc.boolean() }, ['minTokens']),
    gateway: some({ timeout: ms(1, 40), buffer: fc.constantFrom('500B', '2KB') }),
    tokenDelay: ms(0, 6),
    slowdown: ms(0, 3),
    retryAfter: fc.oneof(ms(0, 150), fc.constantFrom('exact', 'none')),
    retryAfterFormat: fc.constantFrom(
      'auto',
      'seconds',
      'ms',
      'both',
      'body',
      'date',
      'rfc850',
      'asctime',
      'junk',
    ),
    limits: some({
      rpm: fc.integer({ min: 1, max: 9 }),
      tpm: fc.integer({ min: 50, max: 300 }),
      outputTpm: fc.integer({ min: 20, max: 100 }),
      inputTpm: fc.integer({ min: 20, max: 200 }),
      charge: fc.constantFrom('used', 'reserved', 'larger'),
      per: fc.constantFrom('1s', '10s'),
      refund: fc.boolean(),
      window: fc.constantFrom('bucket', 'fixed', 'sliding'),
    }),
    faults: fc.array(fault, { maxLength: 2 }),
    afterDisconnect: fc.constantFrom('continue', 'stop', 'prompt'),
    lineEnding: fc.constantFrom('lf', 'crlf', 'cr'),
    streamReasoning: fc.boolean(),
    contextWindow: fc.constantFrom(19, 20, 20, 20),
    splitBytes: fc.integer({ min: 40, max: 200 }),
  },
  ['tokenDelay', 'faults'],
);
/** A provider that queues and slows under load. */
const loaded = some(
  {
    concurrency: fc.integer({ min: 1, max: 3 }),
    queue: some({ max: fc.nat(3), timeout: ms(1, 80), status: fc.constantFrom(429, 503) }),
    batching: some({
      perRequest: fc.constantFrom('3.17ms', '41.3ms'),
      perInputToken: fc.constantFrom('0.213ms', '7.19ms'),
      memory: fc.integer({ min: 40, max: 120 }),
    }),
  },
  ['concurrency'],
);
const arm = some({
  stream: fc.boolean(),
  maxTokens: fc.integer({ min: 1, max: 20 }),
  acceptDone: fc.boolean(),
  acceptEmpty: fc.boolean(),
  deadline: ms(1, 300),
  idempotencyKey: fc.boolean(),
  retry: some({
    attempts: fc.integer({ min: 1, max: 4 }),
    backoff: fc.constantFrom('none', 'exponential', 'full-jitter'),
  }),
  gate: fc.oneof(fc.integer({ min: 1, max: 3 }), fc.constant({})),
  errors: fc.constant([
    { code: 'insufficient_quota', as: 'retry' },
    { status: 503, as: 'stop' },
  ]),
  hedge: some({ after: ms(1, 30) }, ['after']),
  limiter: some({ follow: fc.constant(true), tpm: fc.integer({ min: 100, max: 400 }) }, ['follow']),
  timeout: some({
    total: ms(1, 100),
    firstEvent: ms(1, 20),
    firstText: ms(1, 60),
    idle: ms(1, 30),
    keepAlives: fc.boolean(),
  }),
});
const world = fc.record({
  settings,
  arm,
  dialect: fc.constantFrom(...DIALECTS, 'responses'),
  network: some({ latency: ms(0, 4), dispatch: ms(0, 1) }),
  reasoningTokens: fc.constantFrom(0, 4, 15),
  answers: fc.array(fc.integer({ min: 0, max: 30 }), { minLength: 1, maxLength: 4 }),
});

/**
 * Cases that chance seldom finds: a pause just inside the idle timer, a token that ties with it, and a hedge
 * that the headers of its own call's answer let out of the limiter.
 */
const examples = [
  [{ tokenDelay: '10ms', faults: [{ pause: '180ms', after: 2 }] }, { timeout: { idle: '200ms' } }],
  [{ tokenDelay: '20ms' }, { timeout: { firstEvent: '30ms', idle: '20ms' } }],
  [{ tokenDelay: '20ms' }, { stream: false, hedge: { after: '100ms' }, limiter: { follow: true } }],
].map(([settings, arm]) => [{ settings, arm, dialect: 'openai', network: {}, answers: [13] }]);

/** Only the bytes can word a lost connection or an unreadable event as Node and the parser do. */
function comparable(cause) {
  return ['network', 'malformed'].includes(cause?.type) ? { ...cause, message: '' } : cause;
}

function play(transport, { settings, arm, dialect, network, answers, reasoningTokens = 0 }) {
  return onStage({ transport, dialect, network }, settings, async ({ client, script, clock, provider }) => {
    const ask = client(arm);
    const jobs = answers.map(async (outputTokens, index) => {
      const job = script(20, outputTokens);
      job.reasoningTokens = reasoningTokens;
      const seen = { chunks: 0, attempts: [] };
      // Which of two jobs goes first at one instant is not promised, so their times never coincide.
      await clock.sleep(index * (7 + 2 ** -(index + 1)));
      const { kind, text, usage } = await ask({
        job,
        text(_, chunks, at) {
          seen.chunks += chunks;
          seen.firstTextAt ??= at.toFixed(4);
        },
        ended(outcome) {
          seen.attempts.push([outcome.kind, comparable(causeOf(outcome)), clock.now().toFixed(4)]);
        },
      });
      // Nor is it promised which of a hedged call's attempts ends first at one instant.
      seen.attempts.sort((a, b) => a[2] - b[2] || JSON.stringify(a).localeCompare(JSON.stringify(b)));
      return { kind, text, usage, ...seen };
    });
    const outcomes = await Promise.all(jobs);
    await clock.sleep(10_000);
    return { outcomes, ledger: provider.report() };
  });
}

test('direct calls and bytes give the same outcomes, at the same times, and the same ledger', async () => {
  await fc.assert(
    fc.asyncProperty(world, async (input) => {
      expect(await play('direct', input)).toEqual(await play('memory', input));
    }),
    { seed: 1, numRuns: 1000, examples },
  );
});

test('so they do when the provider queues and batches', async () => {
  await fc.assert(
    fc.asyncProperty(world, loaded, fc.boolean(), async (plain, load, forLimits) => {
      const settings = { ...plain.settings, ...load };
      if (forLimits && load.queue && settings.limits?.rpm) settings.queue = { ...load.queue, forLimits };
      const input = { ...plain, settings };
      expect(await play('direct', input)).toEqual(await play('memory', input));
    }),
    { seed: 1, numRuns: 1000 },
  );
});
