// A stage stands a provider and its clients up on one clock. The engine's own is in memory; the runner
// adds those that need Node: other people's clients, and real sockets.

import type { Call } from '../../lib/client/call.ts';
import { fetchTransport } from '../../lib/client/fetch-transport.ts';
import type { Clock } from '../../lib/time/clock.ts';
import type { EventLoop } from '../../lib/time/event-loop.ts';
import type { Streams } from '../../lib/time/random.ts';
import { VirtualClock } from '../../lib/time/virtual-clock.ts';
import { Provider, type ProviderHooks } from '../../mock-provider/provider.ts';
import { directTransport } from '../../mock-provider/transports/direct.ts';
import { MEMORY_ORIGIN, memoryFetch, ReadyResponse } from '../../mock-provider/transports/memory-fetch.ts';
import { Network } from '../../mock-provider/transports/network.ts';
import { versionedRowTransport } from '../../mock-provider/transports/versioned-row.ts';
import type { Cell } from '../scenario/plan.ts';

export const MODEL = 'tidegauge';
export const DUMMY_KEY = 'tidegauge-dummy-key';

export interface Stage {
  clock: Clock;
  provider: Provider;
  /** The transport of one client, made afresh at each start of the worker. */
  transport(): Call;
  /** True if each request brings its script along, so that none need be kept once its job is over. */
  carriesScripts?: boolean;
  /** Keeps time going until `play` has finished, and then leaves nothing open. */
  drive(play: () => Promise<void>): Promise<void>;
  /** Whether requests are still on their way to the provider. */
  isCarrying(): boolean;
  /** Whether nothing can ever happen again, which only the virtual clock can know. */
  isStill(): boolean;
  lag(): Lag | undefined;
}

export type StageFactory = (cell: Cell, streams: Streams, hooks: ProviderHooks) => Stage | Promise<Stage>;

/** How the event loop held a real run up: at worst, and in all. */
export interface Lag {
  worstMs: number;
  totalMs: number;
}

/** The built-in client on the virtual clock. */
export function virtualStage(loop: EventLoop): StageFactory {
  return (cell, streams, hooks) => {
    const clock = new VirtualClock(loop);
    const provider = new Provider(cell.provider, clock, streams, hooks);
    const stage = memoryStage(cell, clock, provider, new Network(cell.network, clock, streams));
    return { ...stage, carriesScripts: !needsBytes(cell) };
  };
}

export function memoryStage(cell: Cell, clock: VirtualClock, provider: Provider, network: Network): Stage {
  return {
    clock,
    provider,
    transport: () => builtinInMemory(cell, provider, network),
    drive: (play) => clock.run(play()),
    isCarrying: () => network.inTransit > 0,
    isStill: () => clock.pendingTimers === 0,
    lag: () => undefined,
  };
}

/** Direct calls are several times faster than bytes, so bytes are for the settings that only they can show. */
function needsBytes({ service, arm, provider }: Cell): boolean {
  if (service === 'versioned-row') return false;
  return arm.dialect !== 'openai' || provider.splitBytes !== undefined || provider.lineEnding !== 'lf';
}

function builtinInMemory(cell: Cell, provider: Provider, network: Network): Call {
  if (needsBytes(cell))
    return overBytes(cell, MEMORY_ORIGIN, memoryFetch(provider, network, ReadyResponse), provider.clock);
  return cell.service === 'versioned-row'
    ? versionedRowTransport(provider, network)
    : directTransport(provider, network, cell.arm.acceptDone);
}

export function overBytes({ arm }: Cell, origin: string, fetch: typeof globalThis.fetch, clock: Clock): Call {
  return fetchTransport({ ...arm, baseURL: `${origin}/v1`, apiKey: DUMMY_KEY, model: MODEL, fetch }, clock);
}
