import type { Call } from '../../lib/client/call.ts';
import { failure, type Outcome } from '../../lib/client/outcome.ts';
import type { Provider } from '../provider.ts';
import type { Script, ScriptedRequest } from '../script.ts';
import type { Network } from './network.ts';

const WRITTEN: Outcome = { kind: 'complete', text: '' };
const CONFLICT = failure({ type: 'status', status: 409, message: 'Conflict' });

/**
 * A second service, for comparing backoffs under contention. An attempt reads a row's version and then
 * writes the row; the write gets 409 unless that version is still current. Only writes are requests.
 */
export function versionedRowTransport({ clock, ledger }: Provider, network: Network): Call {
  let version = 0;

  function write(script: Script, seen: number): Outcome {
    const isRetry = script.requests++ > 0;
    for (const book of [ledger, script.ledger]) book.noteRequest(clock.now(), isRetry);
    if (seen !== version) return CONFLICT;
    version++;
    script.deliveredWhole = true;
    return WRITTEN;
  }

  return ({ request, stop }) =>
    new Promise((resolve) => {
      const { script } = request as ScriptedRequest;
      stop.listener = (cause) => resolve(failure(cause));

      /** A request that has left is served even if its client has given up. */
      function ask<Value>(serve: () => Value, hear: (answer: Value) => void): void {
        const { arrivesAt, backMs } = network.roundTrip(script);
        network.inTransit++;
        clock.at(arrivesAt, () => {
          network.inTransit--;
          const answer = serve();
          clock.after(backMs, () => stop.cause ?? hear(answer));
        });
      }
      function settle(outcome: Outcome): void {
        stop.listener = undefined;
        resolve(outcome);
      }
      ask(
        () => version,
        (seen) => ask(() => write(script, seen), settle),
      );
    });
}
