import type { EnvelopeInput } from '../../../engine/envelope/envelope.ts';
import type { ScenarioInput } from '../../../engine/scenario/schema.ts';
import type { Result, Setup } from '../tools/benchmark.ts';
import { measureGrowth } from '../tools/growth.ts';

function queued(items: number): ScenarioInput {
  const envelope: EnvelopeInput = {
    signal: [429],
    disposition: { kind: 'queue', capacity: 2 * items, whenFull: 'fail-newest' },
    preserve: ['item', 'position', 'steps'],
    pending: { location: 'backlog', owner: 'operations', alertAfter: '10m' },
  };
  const workload = { poisson: { perSecond: items / 10, for: '10s' } };
  return { provider: { concurrency: 50 }, workload, arms: { queue: { envelope } } };
}

export default async function backlog({ rounds = 3 }: Setup): Promise<Result> {
  return {
    work: 'a backlog that arrives in 10 s, and that a queue envelope drains through 50 slots',
    readings: await measureGrowth(queued, rounds, { time: { max: 10_000 } }),
  };
}
