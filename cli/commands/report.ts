import { join } from 'node:path';
import type { Command } from 'commander';
import { SIZES, THEMES, variantSuffix } from '../../engine/results/figure.ts';
import { unfinishedNotice } from '../../engine/results/manifest.ts';
import { counted } from '../../engine/results/phrase.ts';
import { type Language, type Look, writeReport } from '../../report/report.ts';
import { readManifest } from '../../runner/folder/manifest.ts';
import { oneOf } from '../arguments.ts';
import { type JsonFlag, print, printJson, warn } from '../output.ts';

export function declareFlags(command: Command): void {
  command
    .option('--lang <language>', 'en or ar', oneOf('en', 'ar'), 'en')
    .option('--theme <theme>', 'light, dark, or print, which is grey', oneOf(...THEMES), 'light')
    .option('--size <size>', 'page, or slide, which is 16:9', oneOf(...SIZES), 'page')
    .option('--format <format>', 'pdf; default: SVG, PNG and Vega-Lite', oneOf('pdf'));
}

export default async function report(
  dir: string,
  { lang, json, theme, size, format }: JsonFlag & Look & { lang: Language },
): Promise<void> {
  const manifest = await readManifest(dir);
  const notice = unfinishedNotice(dir, manifest);
  if (notice) warn(notice);
  const { page, isPageWritten, figures } = await writeReport(dir, lang, { theme, size, format });
  const files = join(dir, '*', 'figures', `*${variantSuffix(lang, theme, size)}.${format ?? 'svg'}`);
  if (json) printJson({ ...(isPageWritten ? { page } : { files }), figures, finished: manifest.finished });
  else print(`Drew ${counted(figures, 'figure')}${isPageWritten ? ` and ${page}` : `: ${files}`}`);
}
