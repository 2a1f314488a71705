// A foreign client on the virtual clock: loaded, driven and fenced in.

import type { Streams } from '../../lib/time/random.ts';
import { RealClock } from '../../lib/time/real-clock.ts';
import type { VirtualClock } from '../../lib/time/virtual-clock.ts';
import { MEMORY_ORIGIN } from '../../mock-provider/transports/memory-fetch.ts';
import { Ambient } from '../ambient/ambient.ts';
import { addressAt, addressesOf, type Connect, type ForeignClient } from './client.ts';
import { stopWaitingForImports } from './fresh-import.ts';
import { confined, memoryOrigin, tripwires, watching } from './real-world.ts';

/** For a second load, which has only the user's own files to read. */
const LOAD_PATIENCE_MS = 10_000;
export const MEMORY_ADDRESS = addressAt(MEMORY_ORIGIN);
const warmed = new Set<string>();

export interface Simulation {
  load(): Promise<Connect>;
  /** Reaches the mock alone. */
  fetch: typeof fetch;
  /** Keeps virtual time going until the work has finished. */
  drive<T>(start: () => Promise<T>): Promise<T>;
}

/** Loads the client and makes one, without calling it. */
export async function rehearse(client: ForeignClient, providers: string[]): Promise<void> {
  const unreachable = (): Promise<never> => new Promise(() => {});
  // Node may compile WebAssembly when its fetch classes are first used, which a run would blame on the client.
  new Response();
  await Ambient.loadInRealTime(
    async () =>
      (await client.load())({
        ...MEMORY_ADDRESS,
        fetch: unreachable,
        ...addressesOf(
          providers,
          providers.map((_, index) => memoryOrigin(index)),
        ),
      }),
    tripwires(fetch, () => new Error()),
  );
  warmed.add(JSON.stringify(client.inputs));
}

export async function simulate(
  client: ForeignClient,
  clock: VirtualClock,
  streams: Streams,
  /** Each provider's, by name. */
  fetches: Map<string, typeof globalThis.fetch>,
): Promise<Simulation> {
  // Packages load once in a thread. Were that part of its first run, that run would differ from the rest.
  if (!warmed.has(JSON.stringify(client.inputs))) await rehearse(client, [...fetches.keys()]);

  const refuse = (deed: string): Error => (ambient.isRunning ? ambient.refuse(deed) : new Error(deed));
  const fetch = confined([...fetches.values()], refuse);
  const ambient: Ambient = new Ambient(clock, streams, tripwires(fetch, refuse));
  if (client.isVetted) return { load: client.load, fetch, drive: (start) => ambient.run(start) };
  return {
    load: () => loadUnder(ambient, client),
    fetch,
    drive: (start) => watching(ambient, () => ambient.run(start)),
  };
}

/** Time stands still while a module loads, so one that sleeps at its top level would never wake. */
async function loadUnder(ambient: Ambient, client: ForeignClient): Promise<Connect> {
  const patience = new RealClock();
  const overdue = patience.sleep(LOAD_PATIENCE_MS).then(() => {
    stopWaitingForImports();
    throw ambient.refuse('waits for something while it loads');
  });
  return ambient.load(() => Promise.race([client.load(), overdue])).finally(() => patience.close());
}
