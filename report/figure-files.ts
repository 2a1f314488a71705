// Draws one figure and writes its three files.

import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Figure } from '../lib/results/figure.ts';
import { writeWhole } from '../runner/folder/files.ts';
import { type Chart, type Composed, compose } from './chart/chart.ts';
import { drawPng } from './render/png.ts';
import { type Drawing, drawSvg } from './render/svg.ts';
import type { Wording } from './wording/wording.ts';

export interface Drawn {
  /** Inside the result folder. */
  folder: string[];
  /** The files' name before `.svg`, `.png` or `.vl.json`. */
  stem: string;
  composed: Composed;
  drawing: Drawing;
  specText: string;
}

export async function drawFigure(
  words: Wording,
  experiment: string,
  figure: Figure,
  chart: Chart,
): Promise<Drawn> {
  const composed = compose(words, chart);
  const { spec, title, description, caption } = composed;
  const label = { id: `${experiment}.${figure.name}`, title, description: `${description} ${caption}` };
  return {
    folder: [experiment, 'figures'],
    stem: words.language === 'en' ? figure.name : `${figure.name}.${words.language}`,
    composed,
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
