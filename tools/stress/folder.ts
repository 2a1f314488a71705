import { mkdir, readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Executor } from '../../engine/executor.ts';
import { writeWhole } from '../../runner/folder/files.ts';
import { inResumableFolder, type ResumableOptions } from '../../runner/folder/resumable.ts';
import { scenarioText } from '../search/scenario-file.ts';
import { STRESS_FILES } from './answer.ts';
import { BREAKS_FOLDER } from './breaks.ts';
import type { StressPlan } from './load.ts';
import { describeLevels } from './names.ts';
import type { StressResult } from './result.ts';
import { type StressScope, stress } from './stress.ts';
import { describeBreakage } from './words.ts';

/** It heads each break, so that a later test removes its own files and none that the user has put beside them. */
const HEADING = 'A break that tidegauge stress found.';
const FIGURE_FILES = ['margins', 'map'].flatMap((name) =>
  ['svg', 'png', 'vl.json'].map((ending) => join(STRESS_FILES.figures, `${name}.${ending}`)),
);

export function stressInFolder(
  plan: StressPlan,
  execute: Executor,
  scope: StressScope,
  options: ResumableOptions,
): Promise<StressResult> {
  const { dir } = options;
  const { resolved, inputs, source } = plan.whole;
  const contents = {
    noun: 'stress test',
    recordFile: 'stress.json',
    record: { scenario: resolved, inputs },
    files: [STRESS_FILES.page, ...FIGURE_FILES],
  };
  return inResumableFolder(contents, execute, options, async (saving) => {
    const folder = join(dir, BREAKS_FOLDER);
    await removeEarlierBreaks(folder);
    const { result, breaks } = await stress(plan, saving, scope);
    const all = breaks.all.toSorted((a, b) => a.breakage.file.localeCompare(b.breakage.file, 'en'));
    if (all.length > 0) await mkdir(folder, { recursive: true });
    const files: Record<string, string> = {};
    for (const { arm, breakage, raw } of all) {
      const comments = [
        HEADING,
        `"${arm}" under ${describeLevels(breakage.levels)}: ${describeBreakage(breakage)}.`,
      ];
      const text = scenarioText(raw, source.directory, folder, comments);
      await writeWhole(join(dir, breakage.file), text);
      files[breakage.file] = text;
    }
    const { drawPage } = await import('./page.ts');
    await writeWhole(join(dir, STRESS_FILES.page), await drawPage(result, all, files, dir));
    return result;
  });
}

async function removeEarlierBreaks(folder: string): Promise<void> {
  for (const name of await readdir(folder).catch(() => [])) {
    const text = await readFile(join(folder, name), 'utf8').catch(() => '');
    if (text.startsWith(`# ${HEADING}`)) await rm(join(folder, name));
  }
}
