// The two ways to stand a provider and its clients up: in memory on the virtual clock, and on loopback.

import type { Call } from '../../../lib/client/call.ts';
import { fetchTransport } from '../../../lib/client/fetch-transport.ts';
import type { Clock } from '../../../lib/time/clock.ts';
import type { Streams } from '../../../lib/time/random.ts';
import { RealClock } from '../../../lib/time/real-clock.ts';
import { VirtualClock } from '../../../lib/time/virtual-clock.ts';
import { Provider, type ProviderHooks } from '../../../mock-provider/provider.ts';
import { directTransport } from '../../../mock-provider/transports/direct.ts';
import { listen } from '../../../mock-provider/transports/http.ts';
import { Network } from '../../../mock-provider/transports/network.ts';
import { versionedRowTransport } from '../../../mock-provider/transports/versioned-row.ts';
import type { Cell } from '../scenario/plan.ts';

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
  /** How late the event loop made a timer, at worst. */
  lagMs(): number | undefined;
}

export async function virtualStage(cell: Cell, streams: Streams, hooks: ProviderHooks): Promise<Stage> {
  const clock = new VirtualClock();
  const provider = new Provider(cell.provider, clock, streams, hooks);
  const network = new Network(cell.network, clock, streams);
  const transport =
    cell.service === 'versioned-row'
      ? versionedRowTransport(provider, network)
      : directTransport(provider, network, cell.arm.acceptDone);
  return {
    clock,
    provider,
    transport: () => transport,
    drive: (play) => clock.run(play()),
    isCarrying: () => network.inTransit > 0,
    isStill: () => clock.pendingTimers === 0,
    lagMs: () => undefined,
  };
}

export async function realStage(cell: Cell, streams: Streams, hooks: ProviderHooks): Promise<Stage> {
  const clock = new RealClock();
  const provider = new Provider(cell.provider, clock, streams, hooks);
  const server = await listen(provider);
  const endpoint = {
    ...cell.arm,
    baseURL: `${server.url}/v1`,
    apiKey: 'mock-key',
    model: 'tidegauge',
    fetch,
  };
  return {
    clock,
    provider,
    transport: () => fetchTransport(endpoint, clock),
    async drive(play) {
      clock.restart();
      try {
        await play();
      } finally {
        clock.close();
        await server.close();
      }
    },
    isCarrying: () => false,
    isStill: () => false,
    lagMs: () => clock.worstLatenessMs,
  };
}
