import type { Call } from '../../lib/client/call.ts';
import { failure, type Outcome } from '../../lib/client/outcome.ts';
import type { Stop } from '../../lib/client/stop.ts';
import type { Provider } from '../provider.ts';
import type { Script, ScriptedRequest } from '../script.ts';
import type { Network } from './network.ts';

const WRITTEN: Outcome = { kind: 'complete', text: '' };
const CONFLICT = failure({ type: 'status', status: 409, message: 'Conflict' });

/**
 * A second service, for comparing backoffs under contention. An attempt reads a row's version and then
 * writes the row; the write gets 409 unless that version is still current. Only writes are requests.
 */
export function versionedRowTransport(provider: Provider, network: Network): Call {
  const row: VersionedRow = { version: 0, provider };
  return ({ request, stop }) =>
    new Promise((resolve) => new Update(row, network, (request as ScriptedRequest).script, stop, resolve));
}

interface VersionedRow {
  version: number;
  provider: Provider;
}

/** One attempt: two round trips. A request that has left is served even if its client has given up. */
class Update {
  private versionRead: number | undefined;
  private outcome: Outcome | undefined;
  private backMs = 0;

  constructor(
    private readonly row: VersionedRow,
    private readonly network: Network,
    private readonly script: Script,
    private readonly stop: Stop,
    private readonly resolve: (outcome: Outcome) => void,
  ) {
    stop.listener = (cause) => resolve(failure(cause));
    this.send();
  }

  private send(): void {
    const { network } = this;
    const { arrivesAt, backMs } = network.roundTrip(this.script);
    this.backMs = backMs;
    network.inTransit++;
    network.clock.at(arrivesAt, () => this.serve());
  }

  private serve(): void {
    const { network } = this;
    network.inTransit--;
    if (this.versionRead === undefined) this.versionRead = this.row.version;
    else this.outcome = this.write();
    network.clock.after(this.backMs, () => this.hear());
    network.clock.noteQuiet();
  }

  private write(): Outcome {
    const { row, script } = this;
    row.provider.noteRequest({ script }, this.network.clock.now());
    if (this.versionRead !== row.version) return CONFLICT;
    row.version++;
    script.deliveredWhole = true;
    return WRITTEN;
  }

  private hear(): void {
    if (this.stop.cause) return;
    if (this.outcome) {
      this.stop.listener = undefined;
      this.resolve(this.outcome);
    } else {
      this.send();
      this.network.clock.noteQuiet();
    }
  }
}
