import { setImmediate } from 'node:timers/promises';
import { DUMMY_KEY, type Lag, overBytes, type Stage } from '../../engine/run/stage.ts';
import type { Cell } from '../../engine/scenario/plan.ts';
import type { Streams } from '../../lib/time/random.ts';
import { RealClock } from '../../lib/time/real-clock.ts';
import { listen } from '../../mock-provider/http/listen.ts';
import { Provider, type ProviderHooks } from '../../mock-provider/provider.ts';
import { foreignClient } from '../clients/choice.ts';
import { foreignTransport } from '../clients/transport.ts';
import { watchLag } from './lag.ts';

/** Any client in real time, over loopback. */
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
