import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { InputError, messageOf } from '../../../lib/input/errors.ts';
import type { ForeignClient } from '../client.ts';
import { ai } from './ai.ts';
import { anthropic } from './anthropic.ts';
import { openai } from './openai.ts';
import type { Sdk } from './sdk.ts';

export const SDKS: ReadonlyMap<string, Sdk> = new Map(Object.entries<Sdk>({ openai, anthropic, ai }));

/** The SDK as the first of `directories` that has all its packages would import it. */
export function installedSdk(sdk: Sdk, options: unknown, directories: string[]): ForeignClient {
  const require = directories
    .map((directory) => createRequire(join(directory, 'package.json')))
    .find((each) => sdk.packages.every((name) => manifestOf(name, each)));
  if (!require) {
    const names = sdk.packages.join(' ');
    throw new InputError(`this SDK is not installed. In your project, run: npm install ${names}`);
  }
  const inputs = sdk.packages.map((name) => {
    const manifest = readFileSync(manifestOf(name, require) as string, 'utf8');
    return [`${name}@${JSON.parse(manifest).version}`, createHash('sha256').update(manifest).digest('hex')];
  });
  const loadPackage = (name: string): unknown => {
    try {
      return require(name);
    } catch (error) {
      throw new InputError(`${name} cannot be loaded: ${messageOf(error)}`);
    }
  };
  return {
    inputs: Object.fromEntries(inputs),
    isVetted: true,
    load: async () => sdk.adapt(sdk.packages.map(loadPackage), options),
    advised: { how: sdk.advised.how, load: async () => sdk.advised.adapt(sdk.packages.map(loadPackage)) },
  };
}

/** Found by hand, because a package's `exports` may hide it. */
function manifestOf(name: string, require: NodeJS.Require): string | undefined {
  return require.resolve
    .paths(name)
    ?.map((folder) => join(folder, name, 'package.json'))
    .find(existsSync);
}
