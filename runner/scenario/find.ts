import { existsSync } from 'node:fs';
import { type Source, sourceOf } from '../../engine/scenario/source.ts';
import { BUILT_INS } from '../../experiments/index.ts';
import { InputError, suggest } from '../../lib/input/errors.ts';
import { readSource } from './read.ts';

export const BUILT_IN_NAMES: string[] = BUILT_INS.map(({ name }) => name as string);

/** A built-in experiment by its name, or else a scenario file. */
export async function findSource(nameOrFile: string): Promise<Source> {
  const builtIn = BUILT_INS.find(({ name }) => name === nameOrFile);
  if (builtIn) return sourceOf(builtIn, nameOrFile);
  if (/[./\\]/.test(nameOrFile) || existsSync(nameOrFile)) return readSource(nameOrFile);
  throw new InputError(
    `There is no experiment or file "${nameOrFile}".${suggest(nameOrFile, BUILT_IN_NAMES)}`,
  );
}

/** A caller of the library may also give the scenario itself. */
export async function sourceGiven(scenario: string | object): Promise<Source> {
  return typeof scenario === 'string' ? findSource(scenario) : sourceOf(scenario, 'scenario');
}
