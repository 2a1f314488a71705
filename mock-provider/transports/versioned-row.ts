import type { Call } from '../../lib/client/call.ts';
import { failure } from '../../lib/client/outcome.ts';
import type { Provider } from '../provider.ts';
import type { ScriptedRequest } from '../script.ts';
import type { Network } from './network.ts';

/**
 * A second service, for comparing backoffs under contention. An attempt reads a row's version and then
 * writes the row; the write gets 409 unless that version is still current. Only writes are requests.
 */
export function versionedRowTransport({ clock, ledger }: Provider, network: Network): Call {
  let version = 0;
  return async ({ request, stop }) => {
    const { script } = request as ScriptedRequest;
    const read = network.roundTrip(script);
    await clock.sleep(read.arrivesAt - clock.now());
    const seen = version;
    await clock.sleep(read.backMs);

    const write = network.roundTrip(script);
    await clock.sleep(write.arrivesAt - clock.now());
    const isRetry = script.requests++ > 0;
    for (const book of [ledger, script.ledger]) book.noteRequest(clock.now(), isRetry);
    const succeeds = seen === version;
    if (succeeds) version++;
    script.deliveredWhole ||= succeeds;
    await clock.sleep(write.backMs);

    if (stop.cause) return failure(stop.cause);
    return succeeds
      ? { kind: 'complete', text: '' }
      : failure({ type: 'status', status: 409, message: 'Conflict' });
  };
}
