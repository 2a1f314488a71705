// From an arm's `client` to the code that it names.

import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Arm } from '../../engine/scenario/schema.ts';
import { check, type Locate } from '../../lib/input/check.ts';
import { InputError, located, suggest } from '../../lib/input/errors.ts';
import type { ForeignClient } from './client.ts';
import { clientModule } from './module.ts';
import { installedSdk, SDKS } from './sdks/installed.ts';
import { rehearse } from './simulation.ts';

export const CLIENT_NAMES = ['builtin', ...SDKS.keys()];
const LOOKS_LIKE_A_PATH = /[/\\]|\.[cm]?[jt]sx?$/i;

export type Choice = Pick<Arm, 'client' | 'clientOptions'>;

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
    if (LOOKS_LIKE_A_PATH.test(client)) return clientModule(client, clientOptions, directory);
    throw new InputError(
      `unknown client "${client}".${suggest(client, CLIENT_NAMES)} A module is named by its path, such as ./client.ts.`,
    );
  });
}

/** Loads a client and makes one. The timers of the thread that does so are replaced meanwhile. */
export type Rehearse = (choice: Choice, directory: string) => Promise<void>;

export const rehearseHere: Rehearse = async (choice, directory) =>
  rehearse(await foreignClient(choice, directory));

/** Refuses, before anything has run, a client that could not. Each is loaded once for a whole plan. */
export class ClientChecks {
  readonly hashes: Record<string, string> = {};
  private readonly rehearsed = new Set<string>();

  constructor(
    private readonly directory: string,
    private readonly rehearse = rehearseHere,
  ) {}

  async check(arm: Arm, locate: Locate): Promise<void> {
    if (arm.client === 'builtin') return;
    const key = JSON.stringify([arm.client, arm.clientOptions]);
    if (this.rehearsed.has(key)) return;
    this.rehearsed.add(key);
    const client = await foreignClient(arm, this.directory, locate);
    await located(locate(['client']), () => this.rehearse(arm, this.directory));
    Object.assign(this.hashes, client.inputs);
  }
}
