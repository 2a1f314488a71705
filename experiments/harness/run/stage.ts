// The two ways to stand a provider and its clients up: in memory on the virtual clock, and on loopback.

import { setImmediate } from 'node:timers/promises';
import type { Call } from '../../../lib/client/call.ts';
import { fetchTransport } from '../../../lib/client/fetch-transport.ts';
import type { Clock } from '../../../lib/time/clock.ts';
import type { Streams } from '../../../lib/time/random.ts';
import { RealClock } from '../../../lib/time/real-clock.ts';
import { VirtualClock } from '../../../lib/time/virtual-clock.ts';
import { Provider, type ProviderHooks } from '../../../mock-provider/provider.ts';
import { directTransport } from '../../../mock-provider/transports/direct.ts';
import { listen } from '../../../mock-provider/transports/http.ts';
import { MEMORY_ORIGIN, memoryFetch } from '../../../mock-provider/transports/memory-fetch.ts';
import { Network } from '../../../mock-provider/transports/network.ts';
import { versionedRowTransport } from '../../../mock-provider/transports/versioned-row.ts';
import { BatchingClock } from '../clients/batching-clock.ts';
import { foreignClient } from '../clients/choice.ts';
import { DUMMY_KEY, MODEL } from '../clients/client.ts';
import { simulate } from '../clients/simulation.ts';
import { foreignTransport } from '../clients/transport.ts';
import type { Cell } from '../scenario/plan.ts';
import { type Lag, watchLag } from './lag.ts';

export interface Stage {
  clock: Clock;
  provider: Provider;
  /** The transport of one client, made afresh at each start of the worker. */
  transport(): Call;
  /** Keeps time going until `play` has finished, and then leaves nothing open. */
  drive(play: () => Promise<void>): Promise<void>;
  /** Whether requests are still on their way to the provider. */
  isCarrying(): boolean;
  /** Whether nothing can ever happen again, which only the virtual clock can know. */
  isStill(): boolean;
  lag(): Lag | undefined;
}

export async function virtualStage(cell: Cell, streams: Streams, hooks: ProviderHooks): Promise<Stage> {
  const isForeign = cell.arm.client !== 'builtin';
  // With latency, two deliveries to one reader can fall due together, and it must see them in turn.
  const batching = isForeign && cell.network.latency === 0 ? new BatchingClock() : undefined;
  const clock = batching ?? new VirtualClock();
  const provider = new Provider(cell.provider, batching?.batched ?? clock, streams, hooks);
  const network = new Network(cell.network, provider.clock, streams);
  const stage: Stage = {
    clock,
    provider,
    transport: () => builtinInMemory(cell, provider, network),
    drive: (play) => clock.run(play()),
    isCarrying: () => network.inTransit > 0,
    isStill: () => clock.pendingTimers === 0,
    lag: () => undefined,
  };
  if (!isForeign) return stage;

  const client = await foreignClient(cell.arm, cell.directory);
  const { connect, connection, drive } = await simulate(
    client,
    clock,
    streams,
    memoryFetch(provider, network),
  );
  return { ...stage, transport: () => foreignTransport(connect, connection, provider), drive };
}

export async function realStage(cell: Cell, streams: Streams, hooks: ProviderHooks): Promise<Stage> {
  const connect =
    cell.arm.client === 'builtin' ? undefined : await (await foreignClient(cell.arm, cell.directory)).load();
  const clock = new RealClock();
  const provider = new Provider(cell.provider, clock, streams, hooks);
  const server = await listen(provider);
  let isOver = false;
  let lag: Lag | undefined;
  // A client may retry after its run has ended, by when another run's mock could have the port.
  const whileOpen: typeof fetch = async (input, init) => {
    if (!isOver) return fetch(input, init);
    await setImmediate();
    throw new DOMException('The run is over.', 'AbortError');
  };
  const connection = { baseURL: `${server.url}/v1`, apiKey: DUMMY_KEY, fetch: whileOpen };
  return {
    clock,
    provider,
    transport: () =>
      connect ? foreignTransport(connect, connection, provider) : overBytes(cell, server.url, fetch, clock),
    async drive(play) {
      clock.restart();
      lag = watchLag(clock);
      try {
        await play();
      } finally {
        isOver = true;
        clock.close();
        await server.close();
      }
    },
    isCarrying: () => false,
    isStill: () => false,
    lag: () => lag,
  };
}

/** Direct calls are several times faster than bytes, so bytes are for the settings that only they can show. */
function builtinInMemory(cell: Cell, provider: Provider, network: Network): Call {
  if (cell.service === 'versioned-row') return versionedRowTransport(provider, network);
  const { splitBytes, lineEnding } = cell.provider;
  return cell.arm.dialect === 'openai' && splitBytes === undefined && lineEnding === 'lf'
    ? directTransport(provider, network, cell.arm.acceptDone)
    : overBytes(cell, MEMORY_ORIGIN, memoryFetch(provider, network), provider.clock);
}

function overBytes({ arm }: Cell, origin: string, fetch: typeof globalThis.fetch, clock: Clock): Call {
  return fetchTransport({ ...arm, baseURL: `${origin}/v1`, apiKey: DUMMY_KEY, model: MODEL, fetch }, clock);
}
