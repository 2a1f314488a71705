// Failures that people have reported in production, each staged from provider settings and sent as bytes.

import { describe, expect, test } from 'vitest';
import { ANSWER, DIALECTS, FIVE_WORDS, onStage, walkingAway } from './testing/stage.ts';

describe.each(DIALECTS)('%s', (dialect) => {
  const it = (name, settings, play) =>
    test(name, () => onStage({ transport: 'memory', dialect }, { tokenDelay: '60ms', ...settings }, play));
  const arrivals = (exchanges) => exchanges.map(({ arrivedAt }) => arrivedAt);
  const retry = {};

  it('a 401 stops it after one request', { faults: [{ status: 401 }] }, async ({ client, provider }) => {
    expect((await client({ retry })()).cause).toMatchObject({ status: 401 });
    expect(provider.ledger.requests).toBe(1);
  });

  it('an exhausted quota stops it after one request, and is named', {
    faults: [{ status: 429, quota: true }],
  }, async ({ client, provider }) => {
    expect((await client({ retry })()).cause).toMatchObject({
      type: 'no-credit',
      message: expect.stringMatching(/no credit or quota/),
    });
    expect(provider.ledger.requests).toBe(1);
  });

  it('a 402 that names a wait is waited out', {
    faults: [{ status: 402, retryAfter: '4s', first: 1 }],
  }, async ({ client, exchanges }) => {
    expect((await client({ retry: { retryAfter: 'replace' } })()).text).toBe(ANSWER);
    expect(arrivals(exchanges)).toEqual([0, 4000]);
  });

  for (const [name, fault, cause] of [
    ['a 402 with no wait', { status: 402 }, { type: 'no-credit' }],
    [
      'a 429 about the balance',
      { status: 429, body: { error: { code: '7001', message: 'Insufficient balance.' } } },
      { type: 'no-credit' },
    ],
    [
      'a 200 with an error of its own',
      { status: 200, body: { choices: null, verdict: { text: 'No such plan' } } },
      { status: 200, message: expect.stringContaining('No such plan') },
    ],
  ]) {
    it(`${name} stops it after one request`, { faults: [fault] }, async ({ client, provider }) => {
      for (const stream of [true, false])
        expect((await client({ retry, stream })()).cause).toMatchObject(cause);
      expect(provider.ledger.requests).toBe(2);
    });
  }

  it('a limit a minute that is called a quota can be retried by a rule', {
    faults: [{ status: 429, body: { error: { code: 'insufficient_quota' } }, first: 1 }],
  }, async ({ client }) => {
    expect((await client({ retry })()).cause.type).toBe('no-credit');
    expect((await client({ retry, errors: [{ code: 'insufficient_quota', as: 'retry' }] })()).text).toBe(
      ANSWER,
    );
  });

  it('a prompt that is over the context is sent once', { contextWindow: 10 }, async ({
    client,
    provider,
  }) => {
    expect((await client({ retry: { on: 'all' } })()).cause).toMatchObject({
      status: 400,
      shouldRetry: false,
    });
    expect(provider.ledger.requests).toBe(1);
  });

  it('a cut tool call is not complete', { faults: [{ stream: 'cut-call' }] }, async ({ client }) => {
    expect(await client({ retry })()).toMatchObject({ kind: 'truncated', toolCalls: [] });
  });

  it('streamed reasoning is life, and firstText bounds it', { streamReasoning: true }, async ({
    client,
    script,
    clock,
  }) => {
    const thinking = () => ({ job: Object.assign(script(), { reasoningTokens: 500 }) });
    const { cause } = await client({ timeout: { idle: '2s', firstText: '10s' } })(thinking());
    expect([cause.timer, clock.now()]).toEqual(['first-text', 10_000]);
    expect((await client({ timeout: { idle: '2s' } })(thinking())).text).toBe(ANSWER);
  });

  for (const retryAfterFormat of ['seconds', 'ms', 'date', 'rfc850', 'asctime']) {
    it(`it never returns earlier than told, as ${retryAfterFormat}`, {
      retryAfter: '7500ms',
      retryAfterFormat,
      faults: [{ status: 429, first: 1 }],
    }, async ({ client, exchanges }) => {
      expect((await client({ retry })()).text).toBe(ANSWER);
      expect(exchanges[1].arrivedAt).toBeGreaterThanOrEqual(7500);
      expect(exchanges[1].arrivedAt).toBeLessThanOrEqual(8200);
    });
  }

  it('a Retry-After that cannot be read leaves the backoff', {
    retryAfterFormat: 'junk',
    faults: [{ status: 429, first: 3 }],
  }, async ({ client, exchanges }) => {
    await client({ retry: { backoff: 'exponential' } })();
    expect(arrivals(exchanges)).toEqual([0, 200, 600, 1400]);
  });

  it('endless 500s get a bounded number of requests', { faults: [{ status: 500 }] }, async ({
    client,
    provider,
  }) => {
    expect((await client({ retry })()).cause).toMatchObject({ status: 500 });
    expect(provider.ledger.requests).toBe(6);
  });

  it('a clean end with no finish reason is partial', { faults: [{ stream: 'close' }] }, async ({
    client,
  }) => {
    expect(await client({ acceptDone: true })()).toEqual({
      kind: 'partial',
      text: FIVE_WORDS,
      cause: { type: 'unfinished' },
    });
  });

  it('an end marker with no finish reason fails unless accepted', {
    faults: [{ stream: 'done', after: 13 }],
  }, async ({ client }) => {
    expect(await client()()).toMatchObject({ kind: 'partial', cause: { type: 'unfinished' } });
    expect(await client({ acceptDone: true })()).toEqual({ kind: 'complete', text: ANSWER });
  });

  it('silence in mid-stream ends on the idle timer', { faults: [{ stream: 'stall' }] }, async ({
    client,
    clock,
  }) => {
    expect(await client({ timeout: { idle: '2s' } })()).toEqual({
      kind: 'partial',
      text: FIVE_WORDS,
      cause: { type: 'timeout', timer: 'idle' },
    });
    expect(clock.now()).toBe(2300);
  });

  it('keep-alives can be set to count as life', {
    faults: [{ pause: '30s', after: 5, keepAlive: '1s' }],
  }, async ({ client }) => {
    expect((await client({ timeout: { idle: '2s' } })()).cause).toEqual({ type: 'timeout', timer: 'idle' });
    expect((await client({ timeout: { idle: '2s', keepAlives: true } })()).kind).toBe('complete');
  });

  for (const after of [0, 5]) {
    it(`an overload event after ${after} tokens is retried`, {
      faults: [{ stream: 'error', after, first: 1 }],
    }, async ({ client, provider }) => {
      expect(await client({ retry })()).toMatchObject({ kind: 'complete', text: ANSWER });
      expect(provider.ledger.requests).toBe(2);
    });
  }

  it('a provider slower than the timeout bills once', {}, async ({ client, provider }) => {
    const options = { stream: false, timeout: { total: '300ms' } };
    expect((await client({ ...options, retry, idempotencyKey: true })()).text).toBe(ANSWER);
    expect(provider.ledger.billed).toBe(1);
  });

  it('and once too where it ignores keys', { idempotencyKeys: false }, async ({ client, provider }) => {
    await client({ timeout: { total: '300ms' }, retry: { uncertain: 'stop' } })();
    expect(provider.ledger.billed).toBe(1);
  });

  for (const window of ['bucket', 'fixed', 'sliding']) {
    const limits = { rpm: 10, tpm: 5000 };
    it(`it paces itself on requests and tokens, against a ${window} window`, {
      limits: { ...limits, window },
    }, async ({ client, script, provider }) => {
      const ask = client({ limiter: limits });
      await Promise.all(
        Array.from({ length: 40 }, (_, index) => ask({ job: script(index < 15 ? 2000 : 20) })),
      );
      expect(provider.report()).toMatchObject({ billed: 40, rejected: 0 });
    });
  }

  it('its retries go through its limiter', {
    limits: { rpm: 5, window: 'sliding' },
    faults: [{ stream: 'reset', first: 2 }],
  }, async ({ client, provider }) => {
    const ask = client({ retry, limiter: { rpm: 5 } });
    const outcomes = await Promise.all([ask(), ask(), ask(), ask()]);
    expect(outcomes.map(({ text }) => text)).toEqual(Array(4).fill(ANSWER));
    expect(provider.report()).toMatchObject({ requests: 12, rejected: 0 });
  });

  it('a reader that walks away frees its slot and its connection', {}, async ({ client, exchanges }) => {
    const ask = client({ gate: 1 });
    const [, second] = await Promise.all([ask(walkingAway()), ask()]);
    expect([exchanges[0].closedAt, exchanges[1].arrivedAt, second.kind]).toEqual([60, 60, 'complete']);
  });

  for (const splitBytes of [1, 2, 3, 7]) {
    const answer = 'مدّ وجزر 🌊';
    it(`CRLF in pieces of ${splitBytes} bytes reads the same`, {
      answer,
      lineEnding: 'crlf',
      splitBytes,
    }, async ({ client, script }) => {
      const chunks = [];
      expect((await client()({ job: script(20, 3), text: (text) => chunks.push(text) })).kind).toBe(
        'complete',
      );
      expect(chunks).toEqual(['مدّ', ' وجزر', ' 🌊']);
    });
  }
});
