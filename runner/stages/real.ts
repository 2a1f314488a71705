import { setImmediate } from 'node:timers/promises';
import { type Lag, overBytes, providersOn, type Stage, type StageFactory } from '../../engine/run/stage.ts';
import { isForeign } from '../../engine/scenario/client-shape.ts';
import type { Cell } from '../../engine/scenario/plan.ts';
import { RealClock } from '../../lib/time/real-clock.ts';
import { listen } from '../../mock-provider/http/listen.ts';
import { foreignClient } from '../clients/choice.ts';
import { Deliveries } from '../clients/deliveries.ts';
import { commands } from './commands.ts';
import { inProcess, loadCopies, type Reach } from './in-process.ts';
import { watchLag } from './lag.ts';

type Clients = Pick<Stage, 'transport'> & Partial<Pick<Stage, 'drive'>>;

/** Any client in real time, over loopback. Each provider has a port of its own. */
export function realStage(signal?: AbortSignal): StageFactory {
  return async (cell, streams, hooks) => {
    const clientsAt = await loadClients(cell, signal);
    const clock = new RealClock();
    const deliveries = new Deliveries();
    const providers = isForeign(cell.arm.client)
      ? deliveries.providersOn(cell, clock, streams, hooks)
      : providersOn(cell, clock, streams, hooks);
    const servers = await Promise.all(providers.map((provider) => listen(provider)));
    let isOver = false;
    let lag: Lag | undefined;
    // A client may retry after its run has ended, by when another run's mock could have the port.
    const whileOpen: typeof fetch = async (input, init) => {
      if (!isOver) return fetch(input, init);
      await setImmediate();
      throw new DOMException('The run is over.', 'AbortError');
    };
    const origins = servers.map(({ url }) => url);
    const { transport, drive = (play) => play() } = clientsAt({
      origins,
      fetch: whileOpen,
      clock,
      deliveries,
    });
    return {
      clock,
      providers,
      transport,
      async drive(play) {
        try {
          await drive(() => {
            clock.restart();
            lag = watchLag(clock);
            return play();
          });
        } finally {
          isOver = true;
          clock.close();
          await Promise.all(servers.map((server) => server.close()));
        }
      },
      isCarrying: () => false,
      isStill: () => false,
      lag: () => lag,
      ownErrors: () => deliveries.ownErrors(),
    };
  };
}

/** Whatever can fail is done before any port is opened. */
async function loadClients(cell: Cell, signal: AbortSignal | undefined): Promise<(reach: Reach) => Clients> {
  const { client, clientOptions } = cell.arm;
  if (typeof client !== 'string') return commands(cell, client, signal);
  if (!isForeign(client))
    return ({ origins, clock }) => ({
      transport: (provider) => overBytes(cell, origins[provider] as string, fetch, clock, provider),
    });
  const { load } = await foreignClient({ client, clientOptions }, cell.directory);
  const copies = await loadCopies(cell, load);
  return (reach) => ({ transport: inProcess(cell, copies, reach) });
}
