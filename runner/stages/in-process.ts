// The clients of a run that are made from an SDK or a module, on either clock.

import type { Stage } from '../../engine/run/stage.ts';
import { isModule } from '../../engine/scenario/client-shape.ts';
import type { Cell } from '../../engine/scenario/plan.ts';
import type { Call } from '../../lib/client/call.ts';
import type { Clock } from '../../lib/time/clock.ts';
import { addressAt, addressesOf, type Connect } from '../clients/client.ts';
import type { Deliveries } from '../clients/deliveries.ts';
import { foreignTransport } from '../clients/transport.ts';

/** Where a run's providers are, in the cell's order, and how they are reached and overheard. */
export interface Reach {
  origins: string[];
  fetch: typeof fetch;
  clock: Clock;
  deliveries: Deliveries;
}

/** Loading takes real time, so every copy that a run can need is loaded before it begins. */
export async function loadCopies(
  { arm, clients, crashes }: Cell,
  load: () => Promise<Connect>,
): Promise<Connect[]> {
  const copies: Connect[] = [];
  const count = (arm.isolate ?? isModule(arm.client)) ? clients * (crashes.length + 1) : 1;
  while (copies.length < count) copies.push(await load());
  return copies;
}

export function inProcess(
  cell: Cell,
  copies: Connect[],
  { origins, fetch, clock, deliveries }: Reach,
): Stage['transport'] {
  const named = addressesOf(
    cell.providers.map(({ name }) => name),
    origins,
  );
  const starts = new Map<string, number>();
  return (provider, client) => {
    const start = starts.get(`${provider} ${client}`) ?? 0;
    starts.set(`${provider} ${client}`, start + 1);
    const connect = copies[(start * cell.clients + client) % copies.length] as Connect;
    const connection = { ...addressAt(origins[provider] as string), fetch, ...named };
    const make = (): Call => foreignTransport(connect, connection, clock, deliveries);
    if (provider === 0) return make();
    // Only a route calls the others, and a module should not be made for nothing.
    let call: Call | undefined;
    return (context) => {
      call ??= make();
      return call(context);
    };
  };
}
