import { expect, test } from 'vitest';
import { startMock } from '../../../mock-provider/http/mock.ts';
import { providerSettings } from '../../../mock-provider/settings.ts';
import { judge } from './benchmark.ts';
import { finish } from './processes.ts';
import { timeRounds } from './rounds.ts';
import { cellOf, runToEnd } from './runs.ts';
import { onLines } from './sockets.ts';

test('a target is judged on the median, not on the best round', () => {
  const reading = { label: 'speed', unit: 'ratio', values: [9, 1, 4] };
  expect(judge({ ...reading, target: { min: 5 } })).toMatchObject({ median: 4, min: 1, max: 9, met: false });
  expect(judge({ ...reading, target: { max: 5 } }).met).toBe(true);
  expect(judge(reading).met).toBeUndefined();
});

test('rounds alternate their order, and leave out the warm-up', async () => {
  let turn = 0;
  const task = async () => ({ overriddenDuration: ++turn });
  expect(await timeRounds({ a: task, b: task }, 2)).toEqual({ a: [3, 6], b: [4, 5] });
});

test('work that fails is never timed as if it were done', async () => {
  const refused = { provider: { concurrency: 1 }, workload: { herd: 2 }, arms: { bare: {} } };
  await expect(runToEnd(await cellOf(refused))).rejects.toThrow('Only 1 of 2');
  await expect(finish(['-e', 'process.exit(3)'])).rejects.toThrow('exited with 3');
});

test('peak memory is that of the measured process', async () => {
  const { peakMb } = await finish(['-e', 'Buffer.alloc(200e6, 1)']);
  expect(peakMb).toBeGreaterThan(200);
  expect(peakMb).toBeLessThan(400);
});

test("the load generator's count is the provider's, and a refusal stops it", async () => {
  const mock = await startMock(providerSettings.parse({ tokenDelay: '1ms' }));
  const refusing = await startMock(providerSettings.parse({ faults: [{ status: 503 }] }));
  try {
    await onLines(new URL(mock.url), 3, async (line) => {
      for (let request = 0; request < 4; request++) await line.ask();
    });
    expect(mock.provider.report()).toMatchObject({ requests: 12, billed: 12, inflight: 0 });
    await expect(onLines(new URL(refusing.url), 1, (line) => line.ask())).rejects.toThrow('503');
  } finally {
    await Promise.all([mock.close(), refusing.close()]);
  }
});
