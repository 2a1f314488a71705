import type { Cell } from '../../engine/scenario/plan.ts';
import type { Connect } from './client.ts';

/** The module that a client is made from, at each start of the worker, counted from 0. */
export type Copies = (client: number, start: number) => Connect;

/** Loading takes real time, so every copy that a run can need is loaded before it begins. */
export async function loadCopies(
  { arm, clients, crashes }: Cell,
  load: () => Promise<Connect>,
): Promise<Copies> {
  const copies: Connect[] = [];
  const count = arm.isolate ? clients * (crashes.length + 1) : 1;
  while (copies.length < count) copies.push(await load());
  return (client, start) => copies[(start * clients + client) % count] as Connect;
}
