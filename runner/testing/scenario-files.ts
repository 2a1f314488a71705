import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratch } from '../../cli/testing/scratch.ts';
import { parseSetting } from '../../engine/scenario/paths.ts';
import { loadPlan } from '../scenario/load.ts';
import { readSource } from '../scenario/read.ts';

let folder = '';

/** One for each test file. */
export function savedFolder() {
  if (!existsSync(folder)) folder = scratch();
  return folder;
}

/** The path of a file with this content. */
export function saved(name, content) {
  const file = join(savedFolder(), name);
  writeFileSync(file, content);
  return file;
}

/** The plan of a file with this content, after each `--set`. */
export async function planOfText(content, name = 's.yaml', ...settings) {
  return loadPlan(await readSource(saved(name, content)), { settings: settings.map(parseSetting) });
}
