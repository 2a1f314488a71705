// The clients of a run that are processes: one for each client, and for each provider that it is routed to.

import { routedProviders } from '../../engine/judge/load.ts';
import type { Stage } from '../../engine/run/stage.ts';
import type { Command } from '../../engine/scenario/client-shape.ts';
import type { Cell } from '../../engine/scenario/plan.ts';
import { InputError } from '../../lib/input/errors.ts';
import { addressesOf } from '../clients/client.ts';
import { commandEnvironment } from '../clients/command/environment.ts';
import { Processes } from '../clients/command/processes.ts';
import type { Reach } from './in-process.ts';

const MOST_PROCESSES = 200;

export function commands(
  cell: Cell,
  command: Command,
  signal: AbortSignal | undefined,
): (reach: Reach) => Pick<Stage, 'transport' | 'drive'> {
  const called = routedProviders(cell).map((each) => cell.providers.indexOf(each));
  if (called.length * cell.clients > MOST_PROCESSES) {
    throw new InputError(
      `${cell.experiment}: arm "${cell.armName}" needs ${called.length * cell.clients} processes, one for each client and provider; the limit is ${MOST_PROCESSES}. Give it fewer clients.`,
    );
  }
  return ({ origins, clock, deliveries }) => {
    const { providers } = addressesOf(
      cell.providers.map(({ name }) => name),
      origins,
    );
    const environments = new Map<string, NodeJS.ProcessEnv>();
    for (const provider of called) {
      const environment = commandEnvironment(process.env, origins[provider] as string, providers);
      for (let client = 0; client < cell.clients; client++)
        environments.set(`${provider} ${client}`, environment);
    }
    const processes = new Processes({ command, directory: cell.directory, clock, deliveries }, environments);
    return {
      transport: (provider, client) => processes.transport(`${provider} ${client}`),
      drive: (play) => processes.around(play, signal),
    };
  };
}
