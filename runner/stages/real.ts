import { setImmediate } from 'node:timers/promises';
import { DUMMY_KEY, type Lag, overBytes, type StageFactory } from '../../engine/run/stage.ts';
import { RealClock } from '../../lib/time/real-clock.ts';
import { listen } from '../../mock-provider/http/listen.ts';
import { Provider } from '../../mock-provider/provider.ts';
import { type Choice, foreignClient } from '../clients/choice.ts';
import { commandEnvironment } from '../clients/command/environment.ts';
import { Processes } from '../clients/command/processes.ts';
import { loadCopies } from '../clients/copies.ts';
import { Deliveries } from '../clients/deliveries.ts';
import { foreignTransport } from '../clients/transport.ts';
import { watchLag } from './lag.ts';

/** Any client in real time, over loopback. */
export function realStage(signal?: AbortSignal): StageFactory {
  return async (cell, streams, hooks) => {
    const { client } = cell.arm;
    const copies =
      client === 'builtin' || typeof client !== 'string'
        ? undefined
        : await loadCopies(cell, (await foreignClient(cell.arm as Choice, cell.directory)).load);
    const clock = new RealClock();
    const deliveries = new Deliveries();
    const provider = new Provider(
      cell.provider,
      clock,
      streams,
      client === 'builtin' ? hooks : deliveries.hear(hooks),
    );
    deliveries.answers.push(provider.answer);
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
    const processes =
      typeof client === 'string'
        ? undefined
        : new Processes(
            { command: client, directory: cell.directory, clock, deliveries },
            new Map(
              Array.from({ length: cell.clients }, (_, index) => [
                String(index),
                commandEnvironment(process.env, server.url),
              ]),
            ),
          );
    let made = 0;
    return {
      clock,
      provider,
      transport: () =>
        processes
          ? processes.transport(String(made % cell.clients), made++ >= cell.clients)
          : copies
            ? foreignTransport(copies(made++, 0), connection, clock, deliveries)
            : overBytes(cell, server.url, fetch, clock),
      async drive(play) {
        const timed = (): Promise<void> => {
          clock.restart();
          lag = watchLag(clock);
          return play();
        };
        try {
          await (processes ? processes.around(timed, signal) : timed());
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
  };
}
