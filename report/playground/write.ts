// The playground's file: its page, its workers, its fonts and its experiments, with nothing left to fetch.

import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { stringify } from 'yaml';
import type { LocalText } from '../../engine/results/local-text.ts';
import type { Source } from '../../engine/scenario/source.ts';
import { InputError } from '../../lib/input/errors.ts';
import { writeWhole } from '../../runner/folder/files.ts';
import { builtInAsYaml } from '../../runner/scenario/starter-built-in.ts';
import { Html, html } from '../page/html.ts';
import { wholePage } from '../page/shell.ts';
import { FONT_FILES } from '../render/fonts.ts';
import { type Language, Wording } from '../wording/wording.ts';
import type { Contents, Offer } from './messages.ts';
import { WORDS } from './page/words.ts';

const SIMULATION_ALIASES = {
  'csv-stringify/sync': 'csv-stringify/browser/esm/sync',
  // The figures' specifications need Vega's scales alone, and its index would bring 400 kB more.
  vega: createRequire(createRequire(import.meta.url).resolve('vega')).resolve('vega-scale'),
};

export async function writePlayground(file: string, sources: Source[], language: Language): Promise<void> {
  const offers = sources.map(offerOf);
  const twin = offers.find(({ name }, index) => offers.findIndex((other) => other.name === name) < index);
  if (twin) throw new InputError(`Two experiments are named "${twin.name}". Give one another name.`);
  const [script, style, simulation, drawing, fonts] = await Promise.all([
    bundle('page/main.ts'),
    bundle('page/style.css'),
    bundle('simulation/main.ts', SIMULATION_ALIASES),
    bundle('drawing/main.ts'),
    Promise.all(
      Object.entries(FONT_FILES).map(async ([weight, ttf]) => [weight, await readFile(ttf, 'base64')]),
    ),
  ]);
  const contents: Contents = {
    language,
    offers,
    first: firstOf(offers),
    fonts: Object.fromEntries(fonts),
    workers: { simulation, drawing },
  };
  // Vega compiles its expressions.
  const allows = { 'worker-src': 'blob:', 'script-src': "'unsafe-eval'" };
  const body = html`<noscript>${WORDS[language].needsScript}</noscript>
    <script id="contents" type="application/json">${new Html(JSON.stringify(contents).replaceAll('<', '\\u003c'))}</script>`;
  await writeWhole(file, wholePage({ language, title: WORDS[language].title, style, script, allows }, body));
}

/** Among the built-in experiments alone, the herd has the most to watch. */
function firstOf(offers: Offer[]): string {
  const herd = offers.every(({ isBuiltIn }) => isBuiltIn) && offers.find(({ name }) => name === 'herd-100');
  return (herd || (offers[0] as Offer)).name;
}

function offerOf({ raw, defaultName, file }: Source): Offer {
  const name = String(raw.name ?? defaultName);
  const questionIn = (language: Language): string =>
    new Wording(language, () => 0).local((raw.question as LocalText | undefined) ?? name);
  return {
    name,
    isBuiltIn: !file,
    question: { en: questionIn('en'), ar: questionIn('ar') },
    yaml: file ? shareable(raw) : builtInAsYaml(name),
  };
}

/** The file is made to be sent on, so it has no API key, and no `$schema`, which is a path on one machine. */
function shareable({ $schema: _, ...raw }: Source['raw']): string {
  return stringify(raw, (key, value) => (key === 'apiKey' && typeof value === 'string' ? undefined : value));
}

async function bundle(entry: string, alias?: Record<string, string>): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [`./${entry}`],
    absWorkingDir: fileURLToPath(new URL('.', import.meta.url)),
    alias,
    bundle: true,
    minify: true,
    charset: 'utf8',
    target: 'es2023',
    // No tsconfig.json is published, and that of a project around us must not apply.
    tsconfigRaw: {},
    write: false,
    logLevel: 'silent',
  });
  return outputFiles.map(({ text }) => text).join('');
}
