// A stage stands the providers and their clients up on one clock. The engine's own is in memory; the runner
// adds those that need Node: other people's clients, and real sockets.

import type { Call } from '../../lib/client/call.ts';
import { fetchTransport } from '../../lib/client/fetch-transport.ts';
import type { Clock } from '../../lib/time/clock.ts';
import type { EventLoop } from '../../lib/time/event-loop.ts';
import type { Streams } from '../../lib/time/random.ts';
import { VirtualClock } from '../../lib/time/virtual-clock.ts';
import { Provider, type ProviderHooks } from '../../mock-provider/provider.ts';
import { directTransport } from '../../mock-provider/transports/direct.ts';
import { MEMORY_ORIGIN, memoryFetch, readyResponse } from '../../mock-provider/transports/memory-fetch.ts';
import { Network } from '../../mock-provider/transports/network.ts';
import { versionedRowTransport } from '../../mock-provider/transports/versioned-row.ts';
import type { Cell } from '../scenario/plan.ts';
import type { NamedProvider } from '../scenario/providers.ts';

export const MODEL = 'tidegauge';
export const DUMMY_KEY = 'tidegauge-dummy-key';

export interface Stage {
  clock: Clock;
  /** In the cell's order. */
  providers: Provider[];
  /** From one client to one provider, both counted from 0. It is made afresh at each start of the worker. */
  transport(provider: number, client: number): Call;
  /** True if each request brings its script along, so that none need be kept once its job is over. */
  carriesScripts?: boolean;
  /** Keeps time going until `play` has finished, and then leaves nothing open. */
  drive(play: () => Promise<void>): Promise<void>;
  /** Whether requests are still on their way to the provider. */
  isCarrying(): boolean;
  /** Whether nothing can ever happen again, which only the virtual clock can know. */
  isStill(): boolean;
  lag(): Lag | undefined;
  ownErrors?(): OwnErrors | undefined;
}

/** How a stage tells the run what happens. */
export interface StageHooks {
  forProvider(index: number): ProviderHooks;
  /** Ends the run with this error. */
  fail(error: unknown): void;
}

export type StageFactory = (cell: Cell, streams: Streams, hooks: StageHooks) => Stage | Promise<Stage>;

/** How the event loop held a real run up: at worst, and in all. */
export interface Lag {
  worstMs: number;
  totalMs: number;
}

/** The calls that somebody else's client failed for a reason of its own, and its first message. */
export interface OwnErrors {
  calls: number;
  message: string;
}

/** The cell's providers, in order. Each draws its own faults and times. */
export function providersOn(cell: Cell, clock: Clock, streams: Streams, hooks: StageHooks): Provider[] {
  return cell.providers.map(({ name, settings }, index) => {
    const own = index === 0 ? streams : streams.for('providers').for(name);
    return new Provider(settings, clock, own, hooks.forProvider(index));
  });
}

/** The built-in client on the virtual clock. */
export function virtualStage(loop: EventLoop): StageFactory {
  return (cell, streams, hooks) => {
    const clock = new VirtualClock(loop);
    const providers = providersOn(cell, clock, streams, hooks);
    return memoryStage(cell, clock, providers, new Network(cell.network, clock, streams));
  };
}

export function memoryStage(cell: Cell, clock: VirtualClock, providers: Provider[], network: Network): Stage {
  return {
    clock,
    providers,
    transport(index) {
      const provider = providers[index] as Provider;
      if (cell.service === 'versioned-row') return versionedRowTransport(provider, network);
      if (needsBytes(cell, index))
        return overBytes(cell, MEMORY_ORIGIN, memoryFetch(provider, network, readyResponse), clock, index);
      const { acceptDone, acceptEmpty } = cell.arm;
      return directTransport(provider, network, {
        dialect: dialectFor(cell, index),
        acceptDone,
        acceptEmpty,
        errors: errorRulesFor(cell, index),
        model: MODEL,
      });
    },
    carriesScripts: !providers.some((_, index) => needsBytes(cell, index)),
    drive: (play) => clock.run(play()),
    isCarrying: () => network.inTransit > 0,
    isStill: () => clock.pendingTimers === 0,
    lag: () => undefined,
  };
}

/** Direct calls are many times faster than bytes, so bytes are for the settings that only they can show. */
function needsBytes({ service, providers }: Cell, index: number): boolean {
  if (service === 'versioned-row') return false;
  const { settings } = providers[index] as NamedProvider;
  // A 200 with a body of the user's own may hold anything.
  if (settings.faults.some((rule) => 'status' in rule && rule.status === 200)) return true;
  return !!settings.contentParts || settings.splitBytes !== undefined || settings.lineEnding !== 'lf';
}

function dialectFor({ arm, providers }: Cell, index: number): Cell['arm']['dialect'] {
  return providers[index]?.dialect ?? arm.dialect;
}

function errorRulesFor({ arm, providers }: Cell, index: number): Cell['arm']['errors'] {
  return arm.errors?.filter(({ provider }) => provider === undefined || provider === providers[index]?.name);
}

/** The arm, as it speaks to one of its providers. */
export function wireFor(cell: Cell, index: number): Cell['arm'] {
  return { ...cell.arm, dialect: dialectFor(cell, index), errors: errorRulesFor(cell, index) };
}

export function overBytes(
  cell: Cell,
  origin: string,
  fetch: typeof globalThis.fetch,
  clock: Clock,
  index = 0,
): Call {
  const endpoint = { baseURL: `${origin}/v1`, apiKey: DUMMY_KEY, model: MODEL, fetch };
  return fetchTransport({ ...wireFor(cell, index), ...endpoint }, clock);
}
