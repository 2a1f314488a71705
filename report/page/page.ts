// The page: one file, with its fonts, figures and downloads inside it.

import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { CLAIMS_FILE, type Manifest, type Warning } from '../../lib/results/manifest.ts';
import { TABLE_NAMES } from '../../lib/results/tables.ts';
import { fontFaceCss } from '../render/fonts.ts';
import type { Experiment } from '../specs/data/experiment.ts';
import type { Wording } from '../specs/wording/wording.ts';
import { claimTables, tally } from './claims.ts';
import { downloads, tableLink } from './downloads.ts';
import { Html, html, prose } from './html.ts';
import { comparisonTable, resultsTable } from './results.ts';
import { command, envelopeTable, parameters } from './settings.ts';

/** An experiment with its figures drawn. */
export interface DrawnExperiment {
  experiment: Experiment;
  /** The title of its first figure. */
  finding: string | undefined;
  figures: Html[];
}

export async function pageOf(
  words: Wording,
  dir: string,
  manifest: Manifest,
  drawnExperiments: DrawnExperiment[],
): Promise<string> {
  const asset = (name: string): Promise<string> => readFile(new URL(name, import.meta.url), 'utf8');
  const [style, script] = await Promise.all([asset('style.css'), asset('script.js')]);
  const scriptHash = createHash('sha256').update(script).digest('base64');
  const policy = `default-src 'none'; img-src data: blob:; font-src data:; style-src 'unsafe-inline'; script-src 'sha256-${scriptHash}'`;
  const sections: Html[] = [];
  for (const drawnExperiment of drawnExperiments) sections.push(await section(words, dir, drawnExperiment));
  const { package: program, node, machine } = manifest;
  const madeBy = words.say('page.made-by', {
    program: words.verbatim(`${program.name} ${program.version}`),
    node: words.verbatim(node),
    machine: words.verbatim(`${machine.platform} ${machine.arch}, ${machine.cores} × ${machine.cpu}`),
  });
  return html`<!doctype html>
    <html lang="${words.language}" dir="${words.isRtl ? 'rtl' : 'ltr'}"><head><meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <title>${words.say('page.title')}</title><link rel="icon" href="data:,">
    <style>${new Html(style + fontFaceCss())}</style></head>
    <body>${header(words, manifest)}
    <main>${findings(words, drawnExperiments)}${await claims(words, dir, drawnExperiments)}${sections}</main>
    <footer>${madeBy}</footer>
    <div id="tip" role="status" hidden></div>
    <script type="module">${new Html(script)}</script></body></html>
  `.markup;
}

function header(words: Wording, { finished, experiments, overhead }: Manifest): Html {
  const lacking = experiments
    .filter(({ status }) => status !== 'finished')
    .map(({ name }) => words.verbatim(name));
  const unfinished = html`<p class="warning"><b>${words.say('page.unfinished', { flag: words.verbatim('--resume') })}</b>
    ${lacking.length > 0 && words.say('page.missing-runs', { names: words.list(lacking) })}</p>`;
  const added =
    overhead &&
    words.say('page.overhead', {
      median: words.time(overhead.medianMs),
      p99: words.time(overhead.p99Ms),
      calls: overhead.calls,
    });
  return html`<header><h1>${words.say('page.title')}</h1><p class="lead">${words.say('page.lead')}</p>
    <p class="note">${words.say('page.clocks')} ${added}</p>${!finished && unfinished}</header>`;
}

function anchorOf({ record }: Experiment): string {
  return `experiment-${encodeURIComponent(record.name)}`;
}

function findings(words: Wording, drawnExperiments: DrawnExperiment[]): Html {
  const items = drawnExperiments.map(({ experiment, finding }) => {
    const { name, scenario } = experiment.record;
    return html`<li><a href="#${anchorOf(experiment)}">${words.verbatim(name)}</a>
      <div>${scenario.question && html`<p class="note">${words.translated(scenario.question)}</p>`}
      <p>${prose(finding)} <small>(${words.say(`clock.${experiment.mainClock}`)})</small></p></div></li>`;
  });
  return html`<nav id="findings" aria-labelledby="findings-title">
    <h2 id="findings-title">${words.say('page.findings')}</h2><ul>${items}</ul></nav>`;
}

async function claims(
  words: Wording,
  dir: string,
  drawnExperiments: DrawnExperiment[],
): Promise<Html | undefined> {
  const experiments = drawnExperiments.map(({ experiment }) => experiment);
  const all = experiments.flatMap((experiment) => experiment.claims);
  if (all.length === 0) return undefined;
  return html`<section id="claims"><h2>${words.say('page.claims')}</h2><p>${tally(words, all)}</p>
    ${claimTables(words, experiments)}${downloads(words, [await tableLink(words, dir, [CLAIMS_FILE])])}</section>`;
}

async function section(words: Wording, dir: string, { experiment, figures }: DrawnExperiment): Promise<Html> {
  const { record } = experiment;
  const { question } = record.scenario;
  const tables = await Promise.all(
    TABLE_NAMES.map((table) => tableLink(words, dir, [record.name, `${table}.csv`], table !== 'attempts')),
  );
  return html`<section id="${anchorOf(experiment)}" class="experiment">
    <h2><span>${words.verbatim(record.name)}</span> ${question && words.translated(question)}</h2>
    ${warnings(words, record.warnings)}${figures}${envelopeTable(words, record)}${resultsTable(words, experiment)}
    ${downloads(words, tables)}${await comparisonTable(words, dir, experiment)}${parameters(words, record)}
    ${command(words, record)}<p class="back"><a href="#findings">${words.say('page.top')}</a></p></section>`;
}

/** The manifest words them in English, so each kind has a heading in the page's language. */
function warnings(words: Wording, all: Warning[]): Html[] {
  return [...new Set(all.map(({ kind }) => kind))].map((kind) => {
    const texts = all
      .filter((each) => each.kind === kind)
      .map(({ text }) => html`<p dir="ltr" lang="en">${text}</p>`);
    return html`<div class="${kind === 'left-out' ? 'note' : 'warning'}"><b>${words.sayIfKnown('warning', kind)}</b>${texts}</div>`;
  });
}
