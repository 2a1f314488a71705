import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  FORMAT_VERSION,
  MANIFEST_FILE,
  type Manifest,
  manifestSchema,
} from '../../engine/results/manifest.ts';
import { check, dotted } from '../../lib/input/check.ts';
import { InputError, messageOf } from '../../lib/input/errors.ts';
import { withEarlierDefaults } from './earlier-defaults.ts';
import { writeWhole } from './files.ts';

export async function readManifest(dir: string): Promise<Manifest> {
  return withEarlierDefaults(await readManifestAsWritten(dir));
}

/** An earlier folder's defaults are not spelled out here, so that its scenario can be held against a later one. */
export async function readManifestAsWritten(dir: string): Promise<Manifest> {
  const file = join(dir, MANIFEST_FILE);
  let json: unknown;
  try {
    json = JSON.parse(await readFile(file, 'utf8'));
  } catch (error) {
    const isMissing = ['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '');
    throw new InputError(
      isMissing
        ? `${file} is missing, so ${dir} is not a result folder.`
        : `${file} is damaged: ${messageOf(error)}`,
    );
  }
  const { formatVersion } = Object(json);
  if (formatVersion > FORMAT_VERSION) {
    throw new InputError(
      `${file} has format ${formatVersion}, which is newer than this release reads (${FORMAT_VERSION}). Upgrade tidegauge.`,
    );
  }
  return check(manifestSchema, json, (path) => `${file} is damaged: ${dotted(path)}`);
}

export function writeManifest(dir: string, content: Manifest): Promise<void> {
  return writeWhole(join(dir, MANIFEST_FILE), `${JSON.stringify(content, null, 2)}\n`);
}
