// From an arm's `client` to the code that it names.

import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isForeign, isModule } from '../../engine/scenario/client-shape.ts';
import type { Arm } from '../../engine/scenario/schema.ts';
import { check, type Locate } from '../../lib/input/check.ts';
import { InputError, located, suggest } from '../../lib/input/errors.ts';
import { CLIENT_MODELS } from '../../lib/stacks/models.ts';
import type { ForeignClient } from './client.ts';
import { checkCommand } from './command/check.ts';
import { clientModule } from './module.ts';
import { installedSdk, SDKS } from './sdks/installed.ts';
import { rehearse } from './simulation.ts';

export const CLIENT_NAMES = ['builtin', ...SDKS.keys()];

/** A client that runs in our own process. */
export type Choice = Pick<Arm, 'clientOptions'> & {
  client: string;
  /** The names of the scenario's. */
  providers?: string[];
};

/** `directory` is the scenario's. An SDK is looked for there, in the working directory, and beside the bench. */
export async function foreignClient(
  { client, clientOptions = {} }: Choice,
  directory: string,
  locate: Locate = () => '',
): Promise<ForeignClient> {
  const sdk = SDKS.get(client);
  const options = sdk && check(sdk.options, clientOptions, (path) => locate(['clientOptions', ...path]));
  return located(locate(['client']), async () => {
    if (sdk)
      return installedSdk(sdk, options, [directory, process.cwd(), dirname(fileURLToPath(import.meta.url))]);
    if (isModule(client)) return clientModule(client, clientOptions, directory);
    if (CLIENT_MODELS.has(client))
      throw new InputError(
        `${client} is a model, for a scenario's arms. Give the real library as a command.`,
      );
    const names = [...CLIENT_NAMES, ...CLIENT_MODELS.keys()].map(String);
    throw new InputError(
      `unknown client "${client}".${suggest(client, names)} A module is named by its path, such as ./client.ts.`,
    );
  });
}

/** Loads a client and makes one. The timers of the thread that does so are replaced meanwhile. */
export type Rehearse = (choice: Choice, directory: string) => Promise<void>;

export const rehearseHere: Rehearse = async (choice, directory) =>
  rehearse(await foreignClient(choice, directory), choice.providers ?? []);

/** Refuses, before anything has run, a client that could not. Each is loaded once for a whole plan. */
export class ClientChecks {
  readonly hashes: Record<string, string> = {};
  private readonly rehearsed = new Set<string>();

  constructor(
    private readonly directory: string,
    private readonly rehearse = rehearseHere,
  ) {}

  async check({ client, clientOptions }: Arm, locate: Locate, providers: string[]): Promise<void> {
    const key = JSON.stringify([client, clientOptions, providers]);
    if (!isForeign(client) || this.rehearsed.has(key)) return;
    this.rehearsed.add(key);
    const { directory } = this;
    if (typeof client !== 'string') {
      const place = locate(['client', 'command']);
      Object.assign(this.hashes, await located(place, () => checkCommand(client, directory)));
      return;
    }
    const { inputs } = await foreignClient({ client, clientOptions }, directory, locate);
    await located(locate(['client']), () => this.rehearse({ client, clientOptions, providers }, directory));
    Object.assign(this.hashes, inputs);
  }
}
