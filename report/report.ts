// A result folder becomes figures and a page. Only the manifest and the tables are read, and neither is changed.

import { join } from 'node:path';
import { PAGE_FILES } from '../engine/results/manifest.ts';
import { writeWhole } from '../runner/folder/files.ts';
import { readManifest } from '../runner/folder/manifest.ts';
import { drawFigure, type Look, saveFigure } from './figure-files.ts';
import { figureSpecs } from './figures/figures.ts';
import type { DrawnExperiment } from './page/drawn.ts';
import { figureBlock } from './page/figure.ts';
import { pageOf } from './page/page.ts';
import { readExperiments } from './read-folder.ts';
import { textWidth } from './render/typeset.ts';
import { type Language, Wording } from './wording/wording.ts';

export type { Language, Look };

const USUAL_LOOK: Look = { theme: 'light', size: 'page' };

/** Any other look than the usual one adds its files beside the usual ones, and leaves the page as it is. */
export async function writeReport(
  dir: string,
  language: Language,
  look = USUAL_LOOK,
): Promise<{ page: string; isPageWritten: boolean; figures: number }> {
  const words = new Wording(language, textWidth, look.size);
  const manifest = await readManifest(dir);
  const drawnExperiments: DrawnExperiment[] = [];
  // One PNG is rasterised on another thread while the next figure is laid out. More would only take memory.
  let saving: Promise<void> | undefined;
  for (const experiment of await readExperiments(dir, manifest)) {
    const drawnExperiment: DrawnExperiment = { experiment, figures: [] };
    for await (const figure of figureSpecs(experiment, words, look.theme)) {
      const [drawn] = await Promise.all([
        drawFigure(words, experiment.record.name, figure, look.theme),
        saving,
      ]);
      saving = saveFigure(dir, drawn, look);
      // A failure is thrown where `saving` is next awaited; until then it must not count as unhandled.
      saving.catch(() => {});
      drawnExperiment.figures.push(figureBlock(words, drawn));
    }
    drawnExperiments.push(drawnExperiment);
  }
  const isPageWritten = look.theme === USUAL_LOOK.theme && look.size === USUAL_LOOK.size && !look.format;
  const [markup] = await Promise.all([
    isPageWritten && pageOf(words, dir, manifest, drawnExperiments),
    saving,
  ]);
  const page = join(dir, PAGE_FILES[language]);
  if (markup) await writeWhole(page, markup);
  return { page, isPageWritten, figures: drawnExperiments.flatMap(({ figures }) => figures).length };
}
