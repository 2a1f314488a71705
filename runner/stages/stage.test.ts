import { afterEach, expect, test, vi } from 'vitest';
import { ResponseWriter } from '../../mock-provider/transports/response-writer.ts';
import { runArm } from '../clients/testing/arms.ts';

afterEach(() => vi.restoreAllMocks());

/** A herd, so that much happens at the same instant. */
const workload = { herd: 20 };
const troubled = {
  limits: { rpm: 120, per: '5s' },
  faults: [
    { stream: 'close', rate: 0.2 },
    { stream: 'error', rate: 0.2 },
  ],
};

test.each([
  [{}, { splitBytes: 3 }],
  [{}, { lineEnding: 'crlf' }],
  [{}, { contentParts: true }],
  [{ dialect: 'anthropic' }, { lineEnding: 'crlf' }],
  [{ dialect: 'responses' }, { lineEnding: 'crlf' }],
  [{ limiter: { follow: true } }, { lineEnding: 'crlf' }],
  [{ dialect: 'anthropic', limiter: { follow: true }, stream: false }, { lineEnding: 'crlf' }],
])('an arm with %j meets real bytes only under %j, and gives the same rows', async (keys, framing) => {
  const written = vi.spyOn(ResponseWriter.prototype, 'end');
  const arm = { retry: {}, ...keys };
  const direct = await runArm(arm, { workload, provider: troubled });
  expect(written).not.toHaveBeenCalled();
  expect(await runArm(arm, { workload, provider: { ...troubled, ...framing } })).toEqual(direct);
  expect(written).toHaveBeenCalled();
});

test("a provider's dialect overrules the arm's", async () => {
  const providers = { only: { dialect: 'anthropic', faults: [{ stream: 'error' }] } };
  const { attempts } = await runArm({ dialect: 'responses' }, { providers });
  expect(attempts).toMatchObject([{ cause: '529' }]);
});
