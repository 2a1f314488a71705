import { memoryStage, type Stage, type StageHooks } from '../../engine/run/stage.ts';
import type { Cell } from '../../engine/scenario/plan.ts';
import type { Streams } from '../../lib/time/random.ts';
import { VirtualClock } from '../../lib/time/virtual-clock.ts';
import type { Provider } from '../../mock-provider/provider.ts';
import { memoryFetch } from '../../mock-provider/transports/memory-fetch.ts';
import { Network } from '../../mock-provider/transports/network.ts';
import { BatchingClock } from '../clients/batching-clock.ts';
import { type Choice, foreignClient } from '../clients/choice.ts';
import { Deliveries } from '../clients/deliveries.ts';
import { memoryOrigin } from '../clients/real-world.ts';
import { simulate } from '../clients/simulation.ts';
import { inProcess, loadCopies } from './in-process.ts';
import { NODE_LOOP } from './node-loop.ts';

/** An SDK or a user's module on the virtual clock. */
export async function foreignStage(cell: Cell, streams: Streams, hooks: StageHooks): Promise<Stage> {
  // With latency, two deliveries to one reader can fall due together, and it must see them in turn.
  const batching = cell.network.latency === 0 ? new BatchingClock(NODE_LOOP) : undefined;
  const clock = batching ?? new VirtualClock(NODE_LOOP);
  const providersClock = batching?.batched ?? clock;
  const deliveries = new Deliveries();
  const providers = deliveries.providersOn(cell, providersClock, streams, hooks);
  const network = new Network(cell.network, providersClock, streams);
  const client = await foreignClient(cell.arm as Choice, cell.directory);
  const fetches = new Map(
    cell.providers.map(({ name }, index) => [name, memoryFetch(providers[index] as Provider, network)]),
  );
  const { load, fetch, drive } = await simulate(client, clock, streams, fetches);
  const origins = providers.map((_, index) => memoryOrigin(index));
  return {
    ...memoryStage(cell, clock, providers, network),
    transport: inProcess(cell, await loadCopies(cell, load), { origins, fetch, clock, deliveries }),
    carriesScripts: false,
    drive,
    ownErrors: () => deliveries.ownErrors(),
  };
}
