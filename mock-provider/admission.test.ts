import { expect, test } from 'vitest';
import * as z from 'zod';
import { check } from '../lib/input/check.ts';
import { providerKeys, providerSettings } from './settings.ts';
import { coreOf, scriptOf } from './testing/core.ts';
import { onStage, WIRES } from './testing/stage.ts';

function admitted({ send }, requests, more) {
  const answers = Array.from({ length: requests }, (_, id) => send(scriptOf(id), more));
  return answers.filter(({ refusal }) => !refusal).length;
}

test.each([
  [{ limits: { rpm: 300 } }, 100],
  [{ limits: { rpm: 300, per: '1s' } }, 5],
  [{ limits: { rpm: 300 }, like: 'azure' }, 50],
  [{ limits: { rpm: 300, per: '1m' }, like: 'azure' }, 100],
  [{ limits: { inputTpm: 1000 } }, 10],
  [{ limits: { outputTpm: 200 }, like: 'anthropic' }, 20],
  [{ limits: { tpm: 2000 }, like: 'openai' }, 5],
])('%j admits %d of a burst of 100', (settings, count) => {
  expect(admitted(coreOf(settings), 100, { maxTokens: 400 })).toBe(count);
});

test.each([
  [false, 0],
  [true, 7],
])('with refund: %s, %d more fit once 8 reservations have ended', async (refund, count) => {
  const core = coreOf({ limits: { tpm: 32_000, charge: 'reserved', window: 'fixed', refund } });
  expect(admitted(core, 20, { maxTokens: 3900 })).toBe(8);
  await core.wait(1000);
  expect(admitted(core, 20, { maxTokens: 3900 })).toBe(count);
});

test.each(WIRES)('a request larger than a whole limit is sent once: $transport, $dialect', (wire) =>
  onStage(wire, { limits: { inputTpm: 100 } }, async ({ client, script, provider }) => {
    const { cause } = await client({ retry: { attempts: 'unlimited' } })({ job: script(101) });
    expect(cause).toMatchObject({ status: 429, message: expect.stringMatching(/^Request too large/) });
    expect(provider.report()).toMatchObject({ requests: 1, billed: 0 });
  }),
);

test('like ignores idempotency keys, unless it is overridden', () => {
  const billed = (settings) => {
    const core = coreOf(settings);
    admitted(core, 2, { idempotency: { key: 'k', fingerprint: '' } });
    return core.provider.ledger.billed;
  };
  expect([{}, { like: 'openai' }, { like: 'openai', idempotencyKeys: true }].map(billed)).toEqual([1, 2, 1]);
});

test('a block that has been written out with its defaults still yields to another like', () => {
  const written = { like: 'openai', limits: { tpm: 1000, window: 'sliding' }, cache: {} };
  const resolved = z.encode(providerKeys, check(providerKeys, written));
  expect(check(providerSettings, { ...resolved, like: 'anthropic' })).toMatchObject({
    limits: { window: 'sliding', charge: 'used', countRejected: false },
    cache: { write: 1.25 },
    retryAfterFormat: 'seconds',
  });
});
