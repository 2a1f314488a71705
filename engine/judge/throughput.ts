// The most work that a provider can finish, which is what bounds one that queues or batches.

import { meanGenerationMs } from '../../mock-provider/pace.ts';
import type { ProviderSettings } from '../../mock-provider/settings.ts';

/** Gives the mean, over the workload's calls, of a function of their sizes. */
type MeanOver = (of: (inputTokens: number, outputTokens: number) => number) => number;

/** Calls in a millisecond with all its room in use, and with no fault or cache. Infinite if nothing bounds it. */
export function throughput(settings: ProviderSettings, meanOver: MeanOver): number {
  const { concurrency, batching } = settings;
  const { perRequest = 0, perInputToken = 0, memory = Number.POSITIVE_INFINITY } = batching ?? {};
  // With n in flight, a call takes ownMs + n × sharedMs.
  const own = (input: number, output: number): number =>
    meanGenerationMs(settings, input, output) - output * perRequest;
  const shared = (input: number, output: number): number => output * perRequest + input * perInputToken;
  // Long answers stay longer, so they take more than their share of the memory.
  const heldByOne =
    meanOver((input, output) => (input + output) * (output + 1)) / meanOver((_, output) => output + 1);
  const inFlight = Math.min(
    concurrency === 'unlimited' ? Number.POSITIVE_INFINITY : concurrency,
    Math.max(1, memory / heldByOne),
  );
  return 1 / (meanOver(own) / inFlight + meanOver(shared));
}

/** Whether work that is too much for it waits without end, where another provider would refuse it. */
export function neverRefuses({ queue, batching, concurrency }: ProviderSettings): boolean {
  if (queue) return queue.max === undefined && queue.timeout === undefined;
  return batching !== undefined && batching.memory === undefined && concurrency === 'unlimited';
}
