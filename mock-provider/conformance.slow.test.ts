// One suite for all three transports. On sockets time is real, so upper bounds on it are left to the virtual clock.

import { describe, expect, test } from 'vitest';
import { Stop } from '../lib/client/stop.ts';
import { ANSWER, FIVE_WORDS, onStage, WIRES, walkingAway } from './testing/stage.ts';

const USAGE = { inputTokens: 20, outputTokens: 13 };
/** Keeps a generation in its slot, after its first token, for longer than any test runs. */
const HOLD = { pause: '4m', after: 1 };

describe.each(WIRES)('$transport, $dialect', (wire) => {
  const it = (name, settings, play) => test.concurrent(name, () => onStage(wire, settings, play));

  describe.each([true, false])('stream: %s', (stream) => {
    it('answers in full, with usage, and bills it', {}, async ({ client, provider }) => {
      let chunks = 0;
      const outcome = await client({ stream })({ text: (_, count) => (chunks += count) });
      expect(outcome).toEqual({ kind: 'complete', text: ANSWER, usage: USAGE });
      expect(chunks).toBe(stream ? 13 : 1);
      expect(provider.report()).toEqual({
        requests: 1,
        rejected: 0,
        billed: 1,
        billed_tokens: 33,
        inflight: 0,
      });
    });

    it('takes its time', { firstTokenDelay: '30ms', tokenDelay: '5ms' }, async ({ client, clock }) => {
      const start = clock.now();
      const times = [];
      await client({ stream })({ text: () => times.push(clock.now() - start) });
      const due = [stream ? 35 : 95, 95];
      if (wire.transport !== 'http') expect([times[0], times.at(-1)]).toEqual(due);
      expect(times[0]).toBeGreaterThanOrEqual(due[0]);
      expect(times.at(-1)).toBeGreaterThanOrEqual(due[1]);
    });

    it('cuts at max_tokens, and only below the length of the answer', {}, async ({ client }) => {
      expect(await client({ stream, maxTokens: 5 })()).toEqual({
        kind: 'truncated',
        text: FIVE_WORDS,
        usage: { inputTokens: 20, outputTokens: 5 },
      });
      expect(await client({ stream, maxTokens: 13 })()).toMatchObject({ kind: 'complete' });
    });

    it('repeats the words for a long answer', { tokenDelay: '0ms' }, async ({ client, script }) => {
      const { text } = await client({ stream })({ job: script(20, 28) });
      expect(text).toBe(`${ANSWER} ${ANSWER} A tide`);
    });

    it('replays a finished answer under its key', {}, async ({ client, script, provider, exchanges }) => {
      const call = { job: script(), key: 'k' };
      expect(await client({ stream })(call)).toEqual(await client({ stream })(call));
      expect(exchanges.map(({ replayed }) => replayed)).toEqual([false, true]);
      expect(provider.report()).toMatchObject({ requests: 2, billed: 1, billed_tokens: 33 });
    });
  });

  describe('limits', () => {
    it('refuses past its concurrency', { concurrency: 3, faults: [HOLD] }, async ({ client, provider }) => {
      for (let held = 0; held < 3; held++) await client()(walkingAway());
      expect(await client()()).toMatchObject({ kind: 'failed', cause: { status: 429, retryAfterMs: 1000 } });
      expect(provider.report()).toMatchObject({ requests: 4, rejected: 1, billed: 3, inflight: 3 });
    });

    it('frees a slot before the client hears of the end', { concurrency: 1 }, async ({
      client,
      provider,
    }) => {
      const ask = client({ gate: 1 });
      await Promise.all([ask(), ask(), ask(), ask()]);
      expect(provider.report()).toMatchObject({ rejected: 0, billed: 4 });
    });

    for (const [window, waitMs] of Object.entries({ bucket: 30_000, fixed: 60_000, sliding: 60_000 })) {
      it(`limits requests in a ${window} window`, {
        limits: { rpm: 2, window },
        retryAfter: 'exact',
      }, async ({ client, clock }) => {
        const outcomes = [await client()(), await client()(), await client()()];
        expect(outcomes.map(({ kind }) => kind)).toEqual(['complete', 'complete', 'failed']);
        expect(outcomes[2].cause.retryAfterMs).toBeLessThanOrEqual(waitMs);
        expect(outcomes[2].cause.retryAfterMs).toBeGreaterThanOrEqual(waitMs - clock.now());
      });
    }

    // Each request has 20 tokens in, 13 out and a max_tokens of 40.
    for (const [charge, served] of Object.entries({ used: 4, larger: 3, reserved: 2 })) {
      it(`limits tokens, charged as ${charge}`, { limits: { tpm: 140, window: 'sliding', charge } }, async ({
        client,
        provider,
      }) => {
        for (let sent = 0; sent < 5; sent++) await client({ maxTokens: 40 })();
        expect(provider.report()).toMatchObject({ billed: served, rejected: 5 - served });
      });
    }

    for (const countRejected of [true, false]) {
      it(`countRejected: ${countRejected}`, {
        limits: { rpm: 2, tpm: 100, window: 'sliding', countRejected },
      }, async ({ client, script }) => {
        for (let sent = 0; sent < 2; sent++) await client()({ job: script(500) });
        expect((await client()()).kind).toBe(countRejected ? 'failed' : 'complete');
      });
    }

    it('slows with load', { slowdown: '40ms', faults: [HOLD] }, async ({ client, exchanges }) => {
      for (let held = 0; held < 3; held++) await client()(walkingAway());
      const untilFirstToken = exchanges.map(({ generation, arrivedAt }) => generation.timeOf(1) - arrivedAt);
      expect(untilFirstToken.map(Math.round)).toEqual([1, 41, 81]);
    });
  });

  describe('Retry-After', () => {
    const refusing = (settings) => ({ retryAfter: '2500ms', faults: [{ status: 429 }], ...settings });
    for (const [retryAfterFormat, ms] of Object.entries({
      auto: 2500,
      ms: 2500,
      seconds: 3000,
      junk: undefined,
    })) {
      it(`as ${retryAfterFormat}`, refusing({ retryAfterFormat }), async ({ client }) => {
        expect((await client()()).cause).toEqual({
          type: 'status',
          status: 429,
          message: 'Too Many Requests',
          retryAfterMs: ms,
        });
      });
    }
    for (const retryAfterFormat of ['date', 'rfc850', 'asctime']) {
      it(
        `as ${retryAfterFormat}`,
        refusing({ retryAfterFormat, retryAfter: '1m' }),
        async ({ client, clock }) => {
          const { retryAfterMs } = (await client()()).cause;
          expect(retryAfterMs).toBeGreaterThan(59_990 - clock.now());
          expect(retryAfterMs).toBeLessThanOrEqual(61_000);
        },
      );
    }
    it('none', refusing({ retryAfter: 'none' }), async ({ client }) => {
      expect((await client()()).cause).toMatchObject({ status: 429, retryAfterMs: undefined });
    });
  });

  describe('faults', () => {
    for (const status of [400, 401, 408, 500, 503, 529]) {
      it(`answers ${status}, unbilled`, { faults: [{ status }] }, async ({ client, provider }) => {
        expect(await client()()).toMatchObject({ kind: 'failed', cause: { type: 'status', status } });
        expect(provider.report()).toMatchObject({ requests: 1, rejected: 0, billed: 0 });
      });
    }
    for (const fault of [{ status: 402 }, { status: 429, quota: true }]) {
      it(`has no credit as ${fault.status}`, { faults: [fault] }, async ({ client }) => {
        expect((await client()()).cause).toMatchObject({ type: 'no-credit', status: fault.status });
      });
    }

    it('hangs before the headers', { faults: [{ connection: 'hang' }] }, async ({
      client,
      exchanges,
      until,
      clock,
    }) => {
      const stop = new Stop();
      const outcome = client()({ stop });
      await until(() => exchanges.length === 1);
      await clock.sleep(50);
      stop.fire({ type: 'cancelled' });
      expect(await outcome).toEqual({ kind: 'failed', cause: { type: 'cancelled' } });
      expect(exchanges[0].status).toBeUndefined();
    });

    it('resets before the headers', { faults: [{ connection: 'reset' }] }, async ({ client, provider }) => {
      expect(await client()()).toMatchObject({ kind: 'failed', cause: { type: 'network', sent: true } });
      expect(provider.ledger.billed).toBe(0);
    });

    const breaks = { close: 'unfinished', done: 'unfinished', error: 'status', garble: 'malformed' };
    for (const [how, type] of Object.entries(breaks)) {
      it(`breaks a stream by ${how}`, { faults: [{ stream: how, after: 5 }] }, async ({
        client,
        provider,
      }) => {
        expect(await client()()).toMatchObject({ kind: 'partial', text: FIVE_WORDS, cause: { type } });
        expect(provider.report()).toMatchObject({ billed_tokens: 25, inflight: 0 });
        expect((await client({ stream: false })()).kind).toBe('failed');
      });
    }

    it('loses the fifth chunk to a reset after five', {
      tokenDelay: '60ms',
      faults: [{ stream: 'reset', after: 5 }],
    }, async ({ client, provider }) => {
      expect(await client()()).toMatchObject({
        kind: 'partial',
        text: 'A tide gauge is',
        cause: { type: 'network' },
      });
      expect(provider.report()).toMatchObject({ billed_tokens: 25, inflight: 0 });
    });

    it('stalls in its slot until the client leaves', { faults: [{ stream: 'stall', after: 5 }] }, async ({
      client,
      provider,
      until,
    }) => {
      const stop = new Stop();
      let shown = '';
      const outcome = client()({ stop, text: (text) => (shown += text) });
      await until(() => shown === FIVE_WORDS);
      await provider.clock.sleep(50);
      expect(provider.inflight).toBe(1);
      stop.fire({ type: 'cancelled' });
      expect(await outcome).toMatchObject({ kind: 'partial', text: FIVE_WORDS });
      await until(() => provider.inflight === 0);
    });

    it('applies the first rule that matches', {
      faults: [
        { status: 400, from: '1h' },
        { status: 500, first: 1 },
        { status: 503, first: 2 },
      ],
    }, async ({ client, script }) => {
      const job = script();
      const outcomes = [await client()({ job }), await client()({ job }), await client()({ job })];
      expect(outcomes.map(({ cause }) => cause?.status)).toEqual([500, 503, undefined]);
    });

    it('ends a fault at its time', { faults: [{ status: 500, until: '20ms' }] }, async ({
      client,
      clock,
    }) => {
      if (wire.transport !== 'http') expect((await client()()).kind).toBe('failed');
      await clock.sleep(20);
      expect((await client()()).kind).toBe('complete');
    });

    it('hits the same jobs at a rate', { tokenDelay: '0ms', faults: [{ status: 500, rate: 0.25 }] }, async ({
      client,
    }) => {
      const hit = async (ask) =>
        (await Promise.all(Array.from({ length: 40 }, () => ask()))).map(({ kind }) => kind);
      const settings = { faults: [{ status: 500, rate: 0.25 }] };
      const kinds = await hit(client());
      expect(new Set(kinds)).toEqual(new Set(['complete', 'failed']));
      if (wire.transport === 'http')
        expect(kinds).toEqual(await onStage(WIRES[0], settings, (other) => hit(other.client())));
    });
  });

  describe('framing', () => {
    const answer = 'مقياس المدّ 🌊 naïve';
    for (const lineEnding of ['lf', 'crlf', 'cr']) {
      it(`${lineEnding}, a byte at a time`, { answer, lineEnding, splitBytes: 1 }, async ({
        client,
        script,
      }) => {
        expect(await client()({ job: script(20, 4) })).toMatchObject({ kind: 'complete', text: answer });
      });
    }
    it('keep-alives add no text', { faults: [{ pause: '30ms', after: 2, keepAlive: '5ms' }] }, async ({
      client,
    }) => {
      expect(await client()()).toMatchObject({ kind: 'complete', text: ANSWER });
    });
  });

  describe('after the client has left', () => {
    it('goes on generating and billing', { tokenDelay: '20ms' }, async ({ client, provider, until }) => {
      await client()(walkingAway());
      await until(() => provider.inflight === 0);
      expect(provider.report().billed_tokens).toBe(33);
    });

    it('stops if set to', { afterDisconnect: 'stop', faults: [HOLD] }, async ({
      client,
      provider,
      until,
    }) => {
      await client()(walkingAway());
      await until(() => provider.inflight === 0);
      expect(provider.report().billed_tokens).toBe(21);
    });
  });

  describe('a queue with batching', () => {
    const batching = { perRequest: '1ms', perInputToken: '0.1ms' };

    it('answers all of a herd in full', { concurrency: 2, queue: {}, batching }, async ({
      client,
      provider,
    }) => {
      const outcomes = await Promise.all(
        [true, false, true, false, true].map((stream) => client({ stream })()),
      );
      expect(outcomes).toEqual(Array(5).fill({ kind: 'complete', text: ANSWER, usage: USAGE }));
      expect(provider.report()).toMatchObject({ rejected: 0, billed: 5, inflight: 0, queued: 0 });
    });

    it('refuses after its timeout, and lets a client that leaves go', {
      concurrency: 1,
      queue: { timeout: '20ms' },
      batching,
      afterDisconnect: 'stop',
      faults: [HOLD],
    }, async ({ client, provider, until }) => {
      const stop = new Stop();
      const holding = client()({ stop });
      await until(() => provider.inflight === 1);
      expect(await client()()).toMatchObject({ kind: 'failed', cause: { status: 503 } });
      stop.fire({ type: 'cancelled' });
      await holding;
      await until(() => provider.inflight === 0);
      expect(provider.report()).toMatchObject({ requests: 2, billed: 1, queued: 0 });
    });
  });

  describe('idempotency keys', () => {
    it('a duplicate joins the running generation, past a full provider', {
      concurrency: 1,
      faults: [HOLD],
    }, async ({ client, script, provider }) => {
      const job = script();
      await client()({ job, key: 'k', ...walkingAway() });
      expect(await client()({ job, key: 'k', ...walkingAway() })).toMatchObject({
        kind: 'partial',
        text: 'A',
      });
      expect(provider.report()).toMatchObject({ requests: 2, rejected: 0, billed: 1, inflight: 1 });
    });

    it('two readers of one generation both get all of it', { tokenDelay: '10ms' }, async ({
      client,
      script,
      provider,
    }) => {
      const call = { job: script(), key: 'k' };
      const outcomes = await Promise.all([client()(call), client()(call)]);
      expect(outcomes.map(({ text }) => text)).toEqual([ANSWER, ANSWER]);
      expect(provider.ledger.billed).toBe(1);
    });

    it('another body is refused', {}, async ({ client }) => {
      await client()({ key: 'k' });
      expect((await client()({ key: 'k' })).cause).toMatchObject({ status: 422 });
    });

    for (const [settings, billed] of [
      [{ faults: [{ stream: 'close', first: 1 }] }, 2],
      [{ faults: [{ status: 429, first: 1 }] }, 1],
      [{ idempotencyKeys: false }, 2],
    ]) {
      it(
        `nothing is replayed with ${JSON.stringify(settings)}`,
        settings,
        async ({ client, script, provider }) => {
          const call = { job: script(), key: 'k' };
          await client()(call);
          expect((await client()(call)).kind).toBe('complete');
          expect(provider.ledger.billed).toBe(billed);
        },
      );
    }
  });
});
