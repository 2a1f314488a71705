import { memoryStage, type Stage } from '../../engine/run/stage.ts';
import type { Cell } from '../../engine/scenario/plan.ts';
import type { Streams } from '../../lib/time/random.ts';
import { VirtualClock } from '../../lib/time/virtual-clock.ts';
import { Provider, type ProviderHooks } from '../../mock-provider/provider.ts';
import { memoryFetch } from '../../mock-provider/transports/memory-fetch.ts';
import { Network } from '../../mock-provider/transports/network.ts';
import { BatchingClock } from '../clients/batching-clock.ts';
import { type Choice, foreignClient } from '../clients/choice.ts';
import { loadCopies } from '../clients/copies.ts';
import { Deliveries } from '../clients/deliveries.ts';
import { MEMORY_ADDRESS, simulate } from '../clients/simulation.ts';
import { foreignTransport } from '../clients/transport.ts';
import { NODE_LOOP } from './node-loop.ts';

/** An SDK or a user's module on the virtual clock. */
export async function foreignStage(cell: Cell, streams: Streams, hooks: ProviderHooks): Promise<Stage> {
  // With latency, two deliveries to one reader can fall due together, and it must see them in turn.
  const batching = cell.network.latency === 0 ? new BatchingClock(NODE_LOOP) : undefined;
  const clock = batching ?? new VirtualClock(NODE_LOOP);
  const deliveries = new Deliveries();
  const provider = new Provider(cell.provider, batching?.batched ?? clock, streams, deliveries.hear(hooks));
  deliveries.answers.push(provider.answer);
  const network = new Network(cell.network, provider.clock, streams);
  const client = await foreignClient(cell.arm as Choice, cell.directory);
  const { load, fetch, drive } = await simulate(client, clock, streams, memoryFetch(provider, network));
  const copies = await loadCopies(cell, load);
  const connection = { ...MEMORY_ADDRESS, fetch };
  let made = 0;
  return {
    ...memoryStage(cell, clock, provider, network),
    transport: () => foreignTransport(copies(made++, 0), connection, clock, deliveries),
    drive,
  };
}
