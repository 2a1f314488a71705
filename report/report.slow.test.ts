import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse, View } from 'vega';
import { compile } from 'vega-lite';
import { beforeAll, expect, test } from 'vitest';
import { scratch, tidegauge } from '../cli/testing/command.ts';
import { InputError } from '../lib/input/errors.ts';
import { readManifest } from '../runner/folder/manifest.ts';
import { readExperiments } from './read-folder.ts';
import { writeReport } from './report.ts';
import { evaluateAll, figuresOf } from './testing/figures.ts';
import { resultsOf } from './testing/folders.ts';

let results: string;
beforeAll(async () => {
  results = await resultsOf(['triage', 'timeouts'], ['--runs', '3']);
});

function copy() {
  const dir = scratch();
  cpSync(results, dir, { recursive: true });
  return dir;
}

function filesIn(dir) {
  const names = readdirSync(dir, { recursive: true }).filter((name) => /\.\w+$/.test(name));
  return Object.fromEntries(
    names.map((name) => [name.replaceAll('\\', '/'), readFileSync(join(dir, name), 'latin1')]),
  );
}

function edit(file, change) {
  writeFileSync(file, change(readFileSync(file, 'utf8')));
}

test('each language adds its own files and changes no other', async () => {
  const dir = copy();
  const tables = filesIn(dir);
  expect(await writeReport(dir, 'en')).toMatchObject({ page: join(dir, 'index.html'), figures: 5 });
  const english = filesIn(dir);
  await writeReport(dir, 'ar');
  const both = filesIn(dir);

  expect(english).toMatchObject(tables);
  expect(both).toMatchObject(english);
  expect(
    Object.keys(both)
      .filter((name) => /^index|^triage\/figures\/runs/.test(name))
      .sort(),
  ).toEqual([
    'index.ar.html',
    'index.html',
    ...['ar.png', 'ar.svg', 'ar.vl.json', 'png', 'svg', 'vl.json'].map(
      (ending) => `triage/figures/runs.${ending}`,
    ),
  ]);
  expect(both['triage/figures/runs.svg']).toMatch(
    /<title>Both fail, but triage .*<\/title><desc>A dot for each run/,
  );

  const warnings = [];
  const logger = { level: () => logger, info() {}, debug() {}, warn: (text) => warnings.push(text) };
  const spec = JSON.parse(readFileSync(join(dir, 'triage/figures/attempts.vl.json'), 'utf8'));
  const view = new View(parse(compile(spec, { logger }).spec), { renderer: 'none' });
  expect(await view.toSVG()).toContain('A 401 fails either way');
  expect(warnings).toEqual([]);
});

test('a theme, a slide and a PDF go beside the usual files, and --force clears them', async () => {
  const dir = await resultsOf(['triage'], ['--runs', '1']);
  const before = filesIn(dir);
  const looks = [
    ['--theme', 'dark', '--size', 'slide'],
    ['--theme', 'print', '--format', 'pdf'],
  ];
  for (const flags of looks) expect((await tidegauge(['report', dir, ...flags])).status).toBe(0);
  const after = filesIn(dir);
  expect(after).toMatchObject(before);
  expect(
    Object.keys(after)
      .filter((name) => /^index|figures\/runs/.test(name))
      .sort(),
  ).toEqual(
    ['dark.slide.png', 'dark.slide.svg', 'dark.slide.vl.json', 'print.pdf'].map(
      (ending) => `triage/figures/runs.${ending}`,
    ),
  );
  const png = Buffer.from(after['triage/figures/runs.dark.slide.png'], 'latin1');
  expect([png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual([1920, 1080]);
  expect(after['triage/figures/runs.print.pdf']).toMatch(/^%PDF-.*\/Count 1\b/s);

  await tidegauge([
    'run',
    'triage',
    '--runs',
    '1',
    '--out',
    dir,
    '--force',
    '--no-figures',
    '--workers',
    '1',
  ]);
  expect(Object.keys(filesIn(dir)).filter((name) => name.includes('figures/'))).toEqual([]);
});

test('tables in memory give the same figures as their folder', async () => {
  const scenarios = ['gate', 'envelope-gaps'];
  const dir = await resultsOf(scenarios, ['--runs', '2']);
  const fromFiles = await figuresOf(await readExperiments(dir, await readManifest(dir)));
  const inMemory = await figuresOf(await evaluateAll(scenarios, { runs: 2 }));
  expect(Object.keys(inMemory)).toContain('envelope-gaps/backlog');
  expect(inMemory).toEqual(fromFiles);
});

test.each([
  ['triage/runs.csv', 'is missing', rmSync],
  ['triage/summary.csv', 'is missing', rmSync],
  ['triage/attempts.csv', 'is missing', rmSync],
  ['claims.csv', 'is missing', rmSync],
  ['triage/runs.csv', 'is damaged', (file) => edit(file, (text) => text.slice(0, -20))],
  [
    'triage/runs.csv',
    "is damaged: it has 5 of the manifest's 6 runs",
    (file) => edit(file, (text) => text.replace(/.*\n$/, '')),
  ],
  [
    'triage/attempts.csv',
    'is damaged: it has no attempts',
    (file) => edit(file, (text) => text.replace(/.*\n$/, '')),
  ],
  [
    'manifest.json',
    'has format 99',
    (file) => edit(file, (text) => text.replace(/"formatVersion": \d+/, '"formatVersion": 99')),
  ],
])('"%s %s" is said, and no page is written', async (name, message, spoil) => {
  const dir = copy();
  spoil(join(dir, name));
  const error = await writeReport(dir, 'en').catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toContain(`${join(dir, name)} ${message}`);
  expect(existsSync(join(dir, 'index.html'))).toBe(false);
});

test('an unfinished folder is drawn as far as it goes, and both the command and the page say so', async () => {
  const dir = copy();
  rmSync(join(dir, 'timeouts'), { recursive: true });
  edit(join(dir, 'manifest.json'), (text) => {
    const manifest = { ...JSON.parse(text), finished: false };
    manifest.experiments[1].status = 'waiting';
    return JSON.stringify(manifest);
  });
  const { status, stdout, stderr } = await tidegauge(['report', dir, '--json']);
  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toEqual({ page: join(dir, 'index.html'), figures: 2, finished: false });
  expect(stderr).toContain('is unfinished: runs are missing for timeouts');
  expect(readFileSync(join(dir, 'index.html'), 'utf8')).toMatch(
    /This folder is unfinished.*missing for timeouts/s,
  );
});
