import { afterEach, expect, test, vi } from 'vitest';
import { ResponseWriter } from '../../mock-provider/transports/response-writer.ts';
import { runArm } from '../clients/testing/arms.ts';

afterEach(() => vi.restoreAllMocks());

test.each([
  [{ dialect: 'anthropic' }, {}],
  [{}, { splitBytes: 3 }],
  [{}, { lineEnding: 'crlf' }],
])('the built-in client meets real bytes with %j and %j, to the same result', async (arm, provider) => {
  const written = vi.spyOn(ResponseWriter.prototype, 'end');
  const faults = [{ stream: 'close', rate: 0.4 }];
  const workload = { herd: 10 };
  const direct = await runArm({ retry: {} }, { workload, provider: { faults } });
  expect(written).not.toHaveBeenCalled();
  expect(await runArm({ retry: {}, ...arm }, { workload, provider: { faults, ...provider } })).toEqual(
    direct,
  );
  expect(written).toHaveBeenCalledTimes(direct.requests);
});
