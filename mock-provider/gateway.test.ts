import { describe, expect, test } from 'vitest';
import { ANSWER, FIVE_WORDS, onStage, WIRES } from './testing/stage.ts';

describe.each(WIRES.filter(({ dialect }) => dialect === 'openai'))('$transport', (wire) => {
  test.each([true, false])(
    'silence before the answer gets 504, and is billed on every try (stream: %s)',
    (stream) =>
      onStage(
        wire,
        { firstTokenDelay: '1m', gateway: { timeout: '20ms' } },
        async ({ client, provider, exchanges }) => {
          const outcome = await client({ stream, retry: { attempts: 2, backoff: 'none' } })();
          expect(outcome).toMatchObject({ kind: 'failed', cause: { status: 504 } });
          expect(exchanges.map(({ status }) => status)).toEqual([504, 504]);
          expect(provider.report()).toMatchObject({ billed: 2, inflight: 2 });
        },
      ),
  );

  test('silence in the middle of a stream drops the connection', () =>
    onStage(wire, { faults: [{ stream: 'stall' }], gateway: { timeout: '150ms' } }, async ({ client }) => {
      expect(await client()()).toMatchObject({ text: FIVE_WORDS, cause: { type: 'network' } });
    }));

  test('a buffered stream arrives whole', () =>
    onStage(wire, { gateway: { buffer: '1KB' } }, async ({ client }) => {
      expect(await client()()).toMatchObject({ kind: 'complete', text: ANSWER });
    }));
});

describe.each(['direct', 'memory'])('on the virtual clock: %s', (transport) => {
  const wire = { transport, dialect: 'openai' };

  test('a buffer makes bursts, which trip an idle timer, and leaves the end where it was', () =>
    onStage(wire, { tokenDelay: '100ms', gateway: { buffer: '1000B' } }, async ({ client, clock }) => {
      const times = new Set();
      await client()({ text: (_text, _chunks, at) => times.add(at) });
      expect([...times, clock.now()]).toEqual([500, 1000, 1300, 1300]);
      const outcome = await client({ timeout: { firstEvent: '1s', idle: '300ms' } })();
      expect(outcome).toMatchObject({ text: FIVE_WORDS, cause: { timer: 'idle' } });
    }));

  test('tokens and keep-alives hold the gateway off', () => {
    const faults = [{ pause: '90s', keepAlive: '15s' }];
    return onStage(wire, { tokenDelay: '7s', faults, gateway: { timeout: '1m' } }, async ({ client }) => {
      expect(await client()()).toMatchObject({ kind: 'complete' });
    });
  });
});
