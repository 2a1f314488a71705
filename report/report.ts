// A result folder becomes figures and a page. Only the manifest and the tables are read, and neither is changed.

import { join } from 'node:path';
import { PAGE_FILES } from '../lib/results/manifest.ts';
import { writeWhole } from '../runner/folder/files.ts';
import { readManifest } from '../runner/folder/manifest.ts';
import { drawFigure, saveFigure } from './figure-files.ts';
import { readExperiments } from './folder/experiment.ts';
import { chartsOf } from './forms/forms.ts';
import { figureBlock } from './page/figure.ts';
import { type Chapter, pageOf } from './page/page.ts';
import { type Language, Wording } from './wording/wording.ts';

export async function writeReport(
  dir: string,
  language: Language,
): Promise<{ page: string; figures: number }> {
  const words = new Wording(language);
  const manifest = await readManifest(dir);
  const chapters: Chapter[] = [];
  // One PNG is rasterised on another thread while the next figure is laid out. More would only take memory.
  let saving: Promise<void> | undefined;
  for (const experiment of await readExperiments(dir, manifest)) {
    const chapter: Chapter = { experiment, finding: undefined, figures: [] };
    for await (const [figure, chart] of chartsOf(experiment, words)) {
      const [drawn] = await Promise.all([drawFigure(words, experiment.record.name, figure, chart), saving]);
      saving = saveFigure(dir, drawn);
      // A failure is thrown where `saving` is next awaited; until then it must not count as unhandled.
      saving.catch(() => {});
      chapter.finding ??= drawn.composed.title;
      chapter.figures.push(figureBlock(words, drawn));
    }
    chapters.push(chapter);
  }
  const [markup] = await Promise.all([pageOf(words, dir, manifest, chapters), saving]);
  const page = join(dir, PAGE_FILES[language]);
  await writeWhole(page, markup);
  return { page, figures: chapters.flatMap(({ figures }) => figures).length };
}
