// Draws one figure and writes its three files.

import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { writeWhole } from '../runner/folder/files.ts';
import { drawPng } from './render/png.ts';
import { type Drawing, drawSvg } from './render/svg.ts';
import type { FigureSpec } from './specs/figures.ts';
import type { Wording } from './specs/wording/wording.ts';

export interface Drawn {
  /** Inside the result folder. */
  folder: string[];
  /** The files' name before `.svg`, `.png` or `.vl.json`. */
  stem: string;
  figure: FigureSpec;
  drawing: Drawing;
  specText: string;
}

export async function drawFigure(words: Wording, experiment: string, figure: FigureSpec): Promise<Drawn> {
  const { spec, title, description, caption } = figure;
  const label = { id: `${experiment}.${figure.name}`, title, description: `${description} ${caption}` };
  return {
    folder: [experiment, 'figures'],
    stem: words.language === 'en' ? figure.name : `${figure.name}.${words.language}`,
    figure,
    drawing: await drawSvg(spec, label),
    specText: `${JSON.stringify(spec)}\n`,
  };
}

export async function saveFigure(dir: string, { folder, stem, drawing, specText }: Drawn): Promise<void> {
  const file = (ending: string): string => join(dir, ...folder, `${stem}.${ending}`);
  const [png] = await Promise.all([
    drawPng(drawing.standalone),
    mkdir(join(dir, ...folder), { recursive: true }),
  ]);
  await Promise.all([
    writeWhole(file('svg'), drawing.standalone),
    writeWhole(file('vl.json'), specText),
    writeWhole(file('png'), png),
  ]);
}
