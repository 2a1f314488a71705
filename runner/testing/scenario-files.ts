import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratch } from '../../cli/testing/scratch.ts';
import { parseSetting } from '../../engine/scenario/paths.ts';
import { refusal as messageOf } from '../../engine/scenario/testing/scenarios.ts';
import { loadPlan } from '../scenario/load.ts';
import { readSource } from '../scenario/read.ts';

let folder = '';

/** The path of a file with this content, beside the others that this test file has saved. */
export function saved(name, content) {
  if (!existsSync(folder)) folder = scratch();
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

/** The plan of a file with this content, after each `--set`. */
export async function planOfText(content, name = 's.yaml', ...settings) {
  return loadPlan(await readSource(saved(name, content)), { settings: settings.map(parseSetting) });
}

/** The message with which `work` is refused, as if it had been run in the scenario's folder. */
export async function refusal(work) {
  const message = await messageOf(work);
  return folder ? message.replaceAll(`${folder}/`, '') : message;
}
