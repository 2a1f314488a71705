import type { Command } from 'commander';
import { unfinishedNotice } from '../../lib/results/manifest.ts';
import { type Language, writeReport } from '../../report/report.ts';
import { readManifest } from '../../runner/folder/manifest.ts';
import { oneOf } from '../arguments.ts';
import { type JsonFlag, plain, print, printJson, warn } from '../output.ts';

export function declareFlags(command: Command): void {
  command.option('--lang <language>', 'en or ar', oneOf('en', 'ar'), 'en');
}

export default async function report(
  dir: string,
  { lang, json }: JsonFlag & { lang: Language },
): Promise<void> {
  const manifest = await readManifest(dir);
  const notice = unfinishedNotice(dir, manifest);
  if (notice) warn(notice);
  const { page, figures } = await writeReport(dir, lang);
  if (json) printJson({ page, figures, finished: manifest.finished });
  else print(plain(`Drew ${figures} ${figures === 1 ? 'figure' : 'figures'} and ${page}`));
}
