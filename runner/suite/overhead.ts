import { Bench } from 'tinybench';
import type { Manifest } from '../../engine/results/manifest.ts';
import { createClient } from '../../lib/client/client.ts';
import { startMock } from '../../mock-provider/http/mock.ts';
import { providerSettings } from '../../mock-provider/settings.ts';

const CALLS = 200;

/** How long a call takes when the provider adds no delay at all. It also warms the code that real runs use. */
export async function measureOverhead(): Promise<NonNullable<Manifest['overhead']>> {
  const mock = await startMock(providerSettings.parse({ tokenDelay: '0ms' }));
  try {
    const chat = createClient({ baseURL: `${mock.url}/v1`, apiKey: 'mock-key' });
    const call = async (): Promise<void> => {
      const outcome = await chat({ messages: [{ role: 'user', content: 'What is a tide gauge?' }] });
      if (outcome.kind !== 'complete') throw new Error(`A loopback call ended as ${JSON.stringify(outcome)}`);
    };
    const bench = new Bench({
      iterations: CALLS,
      time: 0,
      warmupIterations: CALLS,
      warmupTime: 0,
      throws: true,
    });
    const [task] = await bench.add('call', call, { async: true }).run();
    if (task?.result.state !== 'completed') throw new Error('The overhead could not be measured.');
    const { p50, p99 } = task.result.latency;
    return { medianMs: Number(p50.toPrecision(3)), p99Ms: Number(p99.toPrecision(3)), calls: CALLS };
  } finally {
    await mock.close();
  }
}
