// A result folder becomes figures and a page. Only the manifest and the tables are read, and neither is changed.

import { join } from 'node:path';
import { writeWhole } from '../lib/results/files.ts';
import { PAGE_FILES, readManifest } from '../lib/results/manifest.ts';
import { drawFigure, saveFigure } from './figure-files.ts';
import { readExperiments } from './folder/experiment.ts';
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
    for (const figure of experiment.record.scenario.figures) {
      const [drawn] = await Promise.all([drawFigure(experiment, figure, words), saving]);
      saving = saveFigure(dir, drawn);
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
