import { readFile, stat } from 'node:fs/promises';
import { basename, dirname, extname, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { count, LIMITS } from '../../engine/scenario/limits.ts';
import { locateIn, plainCopy, type Source } from '../../engine/scenario/source.ts';
import { parseText } from '../../engine/scenario/yaml.ts';
import type { Locate } from '../../lib/input/check.ts';
import { InputError, messageOf } from '../../lib/input/errors.ts';
import { defaultExportOf, isObject } from '../../lib/input/values.ts';
import { userImporter } from '../loader/user-modules.ts';

const MODULE_EXTENSIONS = ['.ts', '.mts', '.cts', '.js', '.mjs', '.cjs'];

export function isModule(file: string): boolean {
  return MODULE_EXTENSIONS.includes(extname(file).toLowerCase());
}

async function checkFile(file: string): Promise<void> {
  const stats = await stat(file).catch((error: NodeJS.ErrnoException) => {
    throw new InputError(error.code === 'ENOENT' ? `${file}: no such file.` : `${file}: ${error.message}`);
  });
  if (!stats.isFile()) throw new InputError(`${file} is not a file.`);
  if (stats.size > LIMITS.fileBytes) {
    throw new InputError(
      `${file} has ${count(stats.size)} bytes; a scenario may have ${count(LIMITS.fileBytes)}.`,
    );
  }
}

export async function readSource(file: string): Promise<Source> {
  await checkFile(file);
  const { value, locate } = isModule(file)
    ? await importModule(file)
    : parseText(file, await readFile(file, 'utf8'));
  return {
    raw: plainCopy(value, locate),
    defaultName: basename(file, extname(file)),
    directory: dirname(resolve(file)),
    file,
    locate,
  };
}

/** A library's own configuration, in YAML or JSON. */
export async function readConfig(file: string): Promise<Record<string, unknown>> {
  await checkFile(file);
  const { value, locate } = parseText(file, await readFile(file, 'utf8'));
  if (!isObject(value)) throw new InputError(`${file} holds no settings.`);
  return plainCopy(value, locate);
}

async function importModule(file: string): Promise<{ value: unknown; locate: Locate }> {
  const importFile = await userImporter();
  const module = await importFile(pathToFileURL(file).href).catch((error) => {
    throw new InputError(`${file} cannot be loaded: ${messageOf(error)}`);
  });
  const value = defaultExportOf(module);
  if (value === undefined) throw new InputError(`${file} has no default export.`);
  return { value, locate: locateIn(file) };
}
