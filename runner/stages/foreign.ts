import { memoryStage, type Stage } from '../../engine/run/stage.ts';
import type { Cell } from '../../engine/scenario/plan.ts';
import type { Streams } from '../../lib/time/random.ts';
import { VirtualClock } from '../../lib/time/virtual-clock.ts';
import { Provider, type ProviderHooks } from '../../mock-provider/provider.ts';
import { memoryFetch } from '../../mock-provider/transports/memory-fetch.ts';
import { Network } from '../../mock-provider/transports/network.ts';
import { BatchingClock } from '../clients/batching-clock.ts';
import { foreignClient } from '../clients/choice.ts';
import { simulate } from '../clients/simulation.ts';
import { foreignTransport } from '../clients/transport.ts';
import { NODE_LOOP } from './node-loop.ts';

/** An SDK or a user's module on the virtual clock. */
export async function foreignStage(cell: Cell, streams: Streams, hooks: ProviderHooks): Promise<Stage> {
  // With latency, two deliveries to one reader can fall due together, and it must see them in turn.
  const batching = cell.network.latency === 0 ? new BatchingClock(NODE_LOOP) : undefined;
  const clock = batching ?? new VirtualClock(NODE_LOOP);
  const provider = new Provider(cell.provider, batching?.batched ?? clock, streams, hooks);
  const network = new Network(cell.network, provider.clock, streams);
  const client = await foreignClient(cell.arm, cell.directory);
  const { connect, connection, drive } = await simulate(
    client,
    clock,
    streams,
    memoryFetch(provider, network),
  );
  return {
    ...memoryStage(cell, clock, provider, network),
    transport: () => foreignTransport(connect, connection, provider),
    drive,
  };
}
