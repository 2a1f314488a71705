import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect } from 'vitest';
import { InputError } from '../../../lib/input/errors.ts';
import { loadPlan } from '../../../runner/scenario/load.ts';
import { readSource } from '../../../runner/scenario/read.ts';
import { runOnClock } from '../../../runner/stages/choose.ts';
import { parseSetting } from '../paths.ts';
import { sourceOf } from '../source.ts';

const folder = mkdtempSync(join(tmpdir(), 'tidegauge-scenario-'));
afterAll(() => rmSync(folder, { recursive: true }));

export const SMALLEST = { workload: { herd: 2 }, arms: { a: {} } };

export function saved(name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

/** The plan of a file with this content, after each `--set`. */
export async function planOfText(content, name = 's.yaml', ...settings) {
  return loadPlan(await readSource(saved(name, content)), { settings: settings.map(parseSetting) });
}

/** The plan of `SMALLEST` with these keys in place of its own, after each `--set`. */
export async function planWith(keys, ...settings) {
  return loadPlan(sourceOf({ ...SMALLEST, ...keys }, 's', folder), { settings: settings.map(parseSetting) });
}

/** The message with which `work` is refused, as if it had been run in the scenario's folder. */
export async function refusal(work) {
  const error = await work.then(
    () => 'It was accepted.',
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(InputError);
  return error.message.replaceAll(`${folder}/`, '');
}

/** The metrics of each run of each cell. */
export async function runsOf({ cells, scenario }) {
  const all = [];
  for (const cell of cells) {
    const runs = [];
    for (let run = 1; run <= scenario.runs; run++)
      runs.push((await runOnClock(cell, 'virtual', run)).metrics);
    all.push(runs);
  }
  return all;
}
