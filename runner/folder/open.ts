// Takes a folder for results without harming anything that is already in it.

import { existsSync } from 'node:fs';
import { readdir, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { FIGURE_ENDINGS } from '../../engine/results/figure.ts';
import {
  CLAIMS_FILE,
  MANIFEST_FILE,
  type Manifest,
  PAGE_FILES,
  PLAYGROUND_FILE,
} from '../../engine/results/manifest.ts';
import { TABLE_NAMES } from '../../engine/results/tables.ts';
import { InputError } from '../../lib/input/errors.ts';
import { UNFINISHED_SUFFIX } from './files.ts';
import { lock, makeFolder, removeIfEmpty } from './lock.ts';
import { readManifest, writeManifest } from './manifest.ts';
import { obstaclesToResuming } from './new-manifest.ts';
import { tableFile } from './tables.ts';

/** Holds the lock, and the runs of an unfinished folder. */
export const WORK_FOLDER = '.tidegauge';
const MOST_OBSTACLES_NAMED = 10;

export type Earlier = 'refuse' | 'resume' | 'replace';

export interface Folder {
  dir: string;
  manifest: Manifest;
  /** Where finished runs are kept until all have finished. */
  runsDir: string;
  release(): Promise<void>;
}

/** Makes this process the folder's only writer. */
export async function lockFolder(dir: string): Promise<Pick<Folder, 'runsDir' | 'release'>> {
  const stats = await stat(dir).catch(() => undefined);
  if (stats && !stats.isDirectory()) throw new InputError(`${dir} is a file, not a folder for results.`);
  return { runsDir: join(dir, WORK_FOLDER, 'runs'), release: await lock(join(dir, WORK_FOLDER)) };
}

export async function openFolder(dir: string, wanted: Manifest, earlier: Earlier): Promise<Folder> {
  const { runsDir, release } = await lockFolder(dir);
  try {
    const ours = [WORK_FOLDER, MANIFEST_FILE + UNFINISHED_SUFFIX];
    const isEmpty = (await readdir(dir)).every((name) => ours.includes(name));
    if (!isEmpty && earlier === 'refuse') {
      throw new InputError(
        `${dir} already has files in it. Name another folder, or add --resume to finish its run or --force to replace its results.`,
      );
    }
    if (!isEmpty && earlier === 'resume')
      return { dir, manifest: await resumed(dir, wanted), runsDir, release };
    await clearResults(dir, wanted);
    await rm(runsDir, { recursive: true, force: true });
    await writeManifest(dir, wanted);
    return { dir, manifest: wanted, runsDir, release };
  } catch (error) {
    await release();
    throw error;
  }
}

async function resumed(dir: string, wanted: Manifest): Promise<Manifest> {
  const manifest = await readManifest(dir);
  const obstacles = obstaclesToResuming(manifest, wanted);
  if (obstacles.length > 0) throw cannotResume(dir, 'run', obstacles);
  return manifest;
}

export function cannotResume(dir: string, noun: string, obstacles: string[]): InputError {
  const more = obstacles.length - MOST_OBSTACLES_NAMED;
  const lines = [...obstacles.slice(0, MOST_OBSTACLES_NAMED), ...(more > 0 ? [`and ${more} more`] : [])];
  return new InputError(
    `${dir} cannot be resumed, because its ${noun} was different:\n  ${lines.join('\n  ')}`,
  );
}

/** Deletes what the folder's manifest accounts for, unless the new run would overwrite anything else. */
async function clearResults(dir: string, wanted: Manifest): Promise<void> {
  const hasManifest = existsSync(join(dir, MANIFEST_FILE));
  const written = new Set(hasManifest ? writtenFiles(dir, await readManifest(dir)) : []);
  const foreign = resultFiles(dir, wanted).find((file) => !written.has(file) && existsSync(file));
  if (foreign) {
    throw new InputError(
      `${foreign} is in the way, and the bench did not write it. Move it, or name another folder.`,
    );
  }
  for (const file of written) {
    await Promise.all([file, file + UNFINISHED_SUFFIX].map((each) => rm(each, { force: true })));
  }
  const folders = new Set([...written].map(dirname));
  for (const folder of [...folders].reverse()) await removeIfEmpty(folder);
}

/** A page comes after its figures, so one without any is somebody else's. */
function writtenFiles(dir: string, manifest: Manifest): string[] {
  const files = resultFiles(dir, manifest);
  const wasDrawn = files.some((file) => file.endsWith('.png') && existsSync(file));
  return files.filter((file) => wasDrawn || !file.endsWith('.html'));
}

/** All but the manifest, with each folder's files before those of its subfolder. */
function resultFiles(dir: string, { experiments }: Manifest): string[] {
  // Only a run of all the built-in experiments writes a playground.
  const playground =
    experiments.length > 1 && experiments.every(({ source }) => !source) ? [PLAYGROUND_FILE] : [];
  return [
    ...[CLAIMS_FILE, ...Object.values(PAGE_FILES), ...playground].map((file) => join(dir, file)),
    ...experiments.flatMap(({ name, scenario }) => [
      ...TABLE_NAMES.map((table) => tableFile(dir, name, table)),
      ...scenario.figures.flatMap((figure) =>
        FIGURE_ENDINGS.map((ending) => join(dir, name, 'figures', figure.name + ending)),
      ),
    ]),
  ];
}

/** A folder under `parent` that did not exist before, named after the moment in UTC. */
export async function newFolder(parent: string, now: Date): Promise<string> {
  const stem = join(parent, now.toISOString().slice(0, 19).replaceAll(':', '').replace('T', '-'));
  for (let copy = 1; ; copy++) {
    const dir = copy === 1 ? stem : `${stem}-${copy}`;
    if (await makeFolder(dir)) return dir;
  }
}
