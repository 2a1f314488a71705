// The page: one file, with its fonts, figures and downloads inside it.

import { type ClaimSource, SOURCES } from '../../engine/results/claim.ts';
import { CLAIMS_FILE, type Manifest, PAGE_FILES } from '../../engine/results/manifest.ts';
import { BUILT_INS_BY_SOURCE } from '../../experiments/index.ts';
import { scanTable } from '../../runner/folder/tables.ts';
import { PageVoice } from '../wording/page-voice.ts';
import type { Language, Wording } from '../wording/wording.ts';
import { judge } from './answer.ts';
import { tallySection } from './claims.ts';
import { downloads, tableLink } from './downloads.ts';
import { anchorOf, type DrawnExperiment, headingOf } from './drawn.ts';
import { type Content, type Html, html, prose } from './html.ts';
import { lessonSection, type PageExperiment, scenarioSection } from './section.ts';
import { themedPage } from './themed.ts';

interface Part {
  name: ClaimSource | 'yours';
  entries: PageExperiment[];
}

export async function pageOf(
  words: Wording,
  dir: string,
  manifest: Manifest,
  drawn: DrawnExperiment[],
): Promise<string> {
  const voice = new PageVoice(words);
  const entries: PageExperiment[] = [];
  for (const { experiment, figures } of drawn) {
    const judged = await judge(new PageVoice(words, experiment.record), experiment, (onRow) =>
      scanTable(dir, experiment.record, 'comparison', onRow),
    );
    entries.push({ experiment, figures, ...judged });
  }
  const parts = partsOf(entries);
  const isLesson = parts.length > 0 && parts.every(({ name }) => name !== 'yours');
  const title = voice.say(isLesson ? 'page.lesson-title' : 'page.title');

  const sections: Content[] = [];
  for (const part of parts) sections.push(await partSection(voice, dir, part, parts.length > 1 || isLesson));
  const claims = downloads(voice, [await tableLink(voice, dir, [CLAIMS_FILE])]);
  const tally = tallySection(
    voice,
    parts.flatMap((part) => part.entries),
    claims,
  );
  const contents = entries.length > 1 && tableOfContents(voice, parts);
  // A user's own scenario is what they came for, so nothing but the contents precedes its answer.
  const main = html`<main>${isLesson ? [tally, contents, sections] : [contents, sections, tally]}</main>`;

  const header = html`<div class="masthead"><h1>${title}</h1>${languageLink(voice, drawn)}</div>
    ${isLesson && html`<p class="lead">${voice.say('page.lesson-lead')}</p>`}
    ${words.language === 'ar' && html`<p class="note">${voice.say('page.authorship')}</p>`}
    ${unfinished(voice, manifest)}`;
  return themedPage(voice, {
    title,
    header,
    main,
    footer: footer(voice, manifest),
    bodyAttributes: html` data-needs="${witness(drawn, words.language)}" data-missing="${voice.say('page.needs-folder')}"`,
  });
}

/** A user's scenarios, then the built-in experiments of each source, in that source's order. */
function partsOf(entries: PageExperiment[]): Part[] {
  const builtIn = entries.filter(({ experiment }) => !experiment.record.source);
  const lessons = SOURCES.map((name) => ({
    name,
    entries: BUILT_INS_BY_SOURCE[name].flatMap((each) =>
      builtIn.filter(({ experiment }) => experiment.record.name === each.name),
    ),
  }));
  const yours = entries.filter((entry) => !lessons.some((part) => part.entries.includes(entry)));
  return [{ name: 'yours' as const, entries: yours }, ...lessons].filter((part) => part.entries.length > 0);
}

async function partSection(
  voice: PageVoice,
  dir: string,
  { name, entries }: Part,
  isHeaded: boolean,
): Promise<Content> {
  const sectionOf = name === 'yours' ? scenarioSection : lessonSection;
  const sections: Html[] = [];
  for (const entry of entries) sections.push(await sectionOf(voice.words, dir, entry));
  return html`<h2 class="${isHeaded ? 'part' : 'unseen'}">${voice.say(`part.${name}`)}</h2>${sections}`;
}

function tableOfContents(voice: PageVoice, parts: Part[]): Html {
  const lists = parts.map(({ name, entries }) => {
    const items = entries.map((entry) => {
      const { record } = entry.experiment;
      // So that no failing scenario lies unseen below the first.
      const [lead] = name === 'yours' ? entry.sentences : [];
      return html`<li><a href="#${anchorOf(record.name)}">${headingOf(voice.words, entry)}</a>
        ${lead && html`<small class="lead-${entry.finding.tone}">${prose(lead)}</small>`}</li>`;
    });
    return html`<div><h3>${voice.say(`part.${name}`)}</h3><ul>${items}</ul></div>`;
  });
  return html`<nav id="contents" aria-labelledby="contents-title">
    <h2 id="contents-title">${voice.say('page.contents')}</h2><div class="columns">${lists}</div></nav>`;
}

/** A page opened from a disk cannot ask whether a file is there, but it can try a figure that is written with it. */
function witness(drawn: DrawnExperiment[], language: Language): string | undefined {
  const [path] = drawn.flatMap(({ experiment, figures }) =>
    figures.map(({ name }) => [
      experiment.record.name,
      'figures',
      `${name}${language === 'en' ? '' : `.${language}`}.svg`,
    ]),
  );
  return path?.map(encodeURIComponent).join('/');
}

function languageLink(voice: PageVoice, drawn: DrawnExperiment[]): Html {
  const other = voice.words.language === 'en' ? 'ar' : 'en';
  const missing = voice.say('page.needs-language', {
    command: voice.verbatim(`tidegauge report FOLDER --lang ${other}`),
  });
  return html`<a class="language" href="${PAGE_FILES[other]}" target="_blank" hreflang="${other}" lang="${other}"
    data-needs="${witness(drawn, other)}" data-missing="${missing}">${voice.say('page.other-language')}</a>`;
}

function unfinished(voice: PageVoice, { finished, experiments }: Manifest): Content {
  if (finished) return undefined;
  const lacking = experiments
    .filter(({ status }) => status !== 'finished')
    .map(({ name }) => voice.verbatim(name));
  return html`<p class="warning"><b>${prose(voice.say('page.unfinished', { flag: voice.verbatim('--resume') }))}</b>
    ${lacking.length > 0 && prose(voice.say('page.missing-runs', { names: voice.list(lacking) }))}</p>`;
}

function footer(voice: PageVoice, { package: program, node, machine, overhead }: Manifest): Html {
  const added =
    overhead &&
    voice.say('page.overhead', {
      median: voice.value(overhead.medianMs, 'ms'),
      p99: voice.value(overhead.p99Ms, 'ms'),
      calls: overhead.calls,
    });
  const madeBy = voice.say('page.made-by', {
    program: voice.verbatim(`${program.name} ${program.version}`),
    node: voice.verbatim(node),
    machine: voice.verbatim(`${machine.platform} ${machine.arch}, ${machine.cores} × ${machine.cpu}`),
  });
  return html`<footer><p>${voice.say('page.clocks')} ${prose(added)}</p><p>${madeBy}</p></footer>`;
}
