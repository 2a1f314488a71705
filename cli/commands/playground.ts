import { mkdir, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Command } from 'commander';
import { PLAYGROUND_FILE } from '../../engine/results/manifest.ts';
import type { Source } from '../../engine/scenario/source.ts';
import { InputError } from '../../lib/input/errors.ts';
import { obstacleTo } from '../../report/playground/simulation/obstacles.ts';
import { writePlayground } from '../../report/playground/write.ts';
import type { Language } from '../../report/report.ts';
import { BUILT_IN_NAMES, findSource } from '../../runner/scenario/find.ts';
import { loadPlan } from '../../runner/scenario/load.ts';
import { oneOf } from '../arguments.ts';
import { type JsonFlag, print, printJson, warn } from '../output.ts';

interface Flags extends JsonFlag {
  out: string;
  lang: Language;
}

export function declareFlags(command: Command): void {
  command
    .option('--out <file>', 'the HTML file to write', PLAYGROUND_FILE)
    .option('--lang <language>', 'the one that it opens in: en or ar', oneOf('en', 'ar'), 'en');
}

export default async function playground(names: string[], { out, lang, json }: Flags): Promise<void> {
  // So that a slip cannot write over a scenario.
  if (!/\.html?$/i.test(out)) throw new InputError(`--out ${out}: name a file that ends in .html.`);
  const sources: Source[] = [];
  const experiments: string[] = [];
  for (const name of new Set(names.length > 0 ? names : BUILT_IN_NAMES)) {
    const plan = await loadPlan(await findSource(name));
    const obstacle = obstacleTo(plan);
    if (obstacle) warn(`${obstacle.message}. The page will say so, and give the command.`);
    sources.push(plan.source);
    experiments.push(plan.name);
  }
  await mkdir(dirname(out), { recursive: true });
  await writePlayground(out, sources, lang);
  if (json) printJson({ file: out, bytes: (await stat(out)).size, experiments });
  else print(`Wrote ${out}. Open it in a browser, or send it on: it needs nothing else.`);
}
