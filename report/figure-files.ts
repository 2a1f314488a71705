// Draws one figure and writes its files.

import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { type Size, type Theme, variantSuffix } from '../engine/results/figure.ts';
import { writeWhole } from '../runner/folder/files.ts';
import type { FigureSpec } from './figures/figures.ts';
import { drawPdf } from './render/pdf.ts';
import { drawPng } from './render/png.ts';
import { onSlide, SLIDE_PIXELS } from './render/slide.ts';
import { type Drawing, drawSvg } from './render/svg.ts';
import { withoutDirection } from './text/direction.ts';
import type { Wording } from './wording/wording.ts';

export interface Look {
  theme: Theme;
  size: Size;
  format?: 'pdf';
}

export interface Drawn {
  /** Inside the result folder. */
  folder: string[];
  /** The files' name before `.svg`, `.png`, `.vl.json` or `.pdf`. */
  stem: string;
  figure: FigureSpec;
  drawing: Drawing;
  specText: string;
}

export async function drawFigure(
  words: Wording,
  experiment: string,
  figure: FigureSpec,
  theme: Theme,
): Promise<Drawn> {
  const { title, description, caption } = figure;
  const spec = words.size === 'slide' ? await onSlide(figure.spec) : figure.spec;
  const label = { id: `${experiment}.${figure.name}`, title, description: `${description} ${caption}` };
  return {
    folder: [experiment, 'figures'],
    stem: figure.name + variantSuffix(words.language, theme, words.size),
    figure,
    drawing: await drawSvg(spec, label),
    specText: `${JSON.stringify(spec)}\n`,
  };
}

/** A PDF is written in place of the usual three files. */
export async function saveFigure(dir: string, drawn: Drawn, { size, format }: Look): Promise<void> {
  const { folder, stem, figure, drawing, specText } = drawn;
  const files =
    format === 'pdf'
      ? { pdf: await drawPdf(drawing, withoutDirection(figure.title)) }
      : {
          svg: drawing.standalone,
          'vl.json': specText,
          png: await drawPng(drawing.standalone, size === 'slide' ? SLIDE_PIXELS : undefined),
        };
  await mkdir(join(dir, ...folder), { recursive: true });
  await Promise.all(
    Object.entries(files).map(([ending, content]) =>
      writeWhole(join(dir, ...folder, `${stem}.${ending}`), content),
    ),
  );
}
