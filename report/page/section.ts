// One experiment on the page.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { PLAYGROUND_FILE } from '../../engine/results/manifest.ts';
import { TABLE_NAMES } from '../../engine/results/tables.ts';
import { toHtml } from '../answer/html.ts';
import { restsOnBlock } from '../answer/rests-on.ts';
import { PageVoice } from '../wording/page-voice.ts';
import type { Wording } from '../wording/wording.ts';
import { answerBlock, caveats, expectationList, type Judged, warningBlocks } from './answer.ts';
import { claimList } from './claims.ts';
import { downloads, tableLink } from './downloads.ts';
import { anchorOf, type DrawnExperiment, headingOf } from './drawn.ts';
import { type Content, type Html, html } from './html.ts';
import { command, envelopeTable, parameters } from './settings.ts';

/** Where there is no lesson, the weightiest of the finding's sentences stand in for it. The details have them all. */
const LESSON_SENTENCES = 3;

export interface PageExperiment extends DrawnExperiment, Judged {}

/** A user's scenario: the answer and what it rests on, and then the figures. */
export async function scenarioSection(words: Wording, dir: string, entry: PageExperiment): Promise<Html> {
  const { experiment, finding, sentences, figures } = entry;
  const voice = new PageVoice(words, experiment.record);
  return frame(voice, dir, entry, [
    answerBlock(voice, sentences, finding.tone),
    expectationList(voice, entry),
    caveats(voice, entry),
    entry.tables.map(toHtml),
    figures.map(({ block }) => block),
    claimList(voice, entry),
    await sources(voice, dir, entry),
  ]);
}

/** A built-in experiment: the question, one figure and the answer. The rest folds away. */
export async function lessonSection(words: Wording, dir: string, entry: PageExperiment): Promise<Html> {
  const { experiment, sentences, lesson } = entry;
  const voice = new PageVoice(words, experiment.record);
  const [figure, ...others] = entry.figures.map(({ block }) => block);
  const details = [
    !lesson && sentences.length > LESSON_SENTENCES && answerBlock(voice, sentences, 'lesson'),
    warningBlocks(entry.intended),
    toHtml(restsOnBlock(words, entry.restsOn)),
    claimList(voice, entry),
    others,
    entry.tables.map(toHtml),
    await sources(voice, dir, entry),
  ];
  return frame(voice, dir, entry, [
    figure,
    // Here an arm fails by design, so the answer is not coloured as an alarm.
    answerBlock(voice, lesson ?? sentences.slice(0, LESSON_SENTENCES), 'lesson'),
    expectationList(voice, entry),
    warningBlocks(entry.warnings),
    html`<details class="more"><summary>${voice.say('page.details')}</summary>${details}</details>`,
  ]);
}

function frame(voice: PageVoice, dir: string, entry: PageExperiment, body: Content): Html {
  return html`<section id="${anchorOf(entry.experiment.record.name)}" class="experiment">
    <h3>${headingOf(voice.words, entry)}</h3>${body}<p class="links">${linksOf(voice, dir, entry)}</p></section>`;
}

/** Where a reader can go from an experiment. */
function linksOf(voice: PageVoice, dir: string, { experiment: { record } }: PageExperiment): Content {
  const place = new URLSearchParams({ name: record.name, lang: voice.words.language }).toString();
  return [
    existsSync(join(dir, PLAYGROUND_FILE)) &&
      html`<a href="${PLAYGROUND_FILE}#${place}" target="_blank">${voice.say('page.play')}</a>`,
    html`<a class="back" href="#contents">${voice.say('page.top')}</a>`,
  ];
}

/** What was run, its tables, and how to run it again. */
async function sources(
  voice: PageVoice,
  dir: string,
  { experiment: { record } }: PageExperiment,
): Promise<Content> {
  const tables = await Promise.all(
    TABLE_NAMES.map((table) => tableLink(voice, dir, [record.name, `${table}.csv`], table !== 'attempts')),
  );
  return [
    envelopeTable(voice, record),
    command(voice, record),
    parameters(voice, record),
    downloads(voice, tables),
  ];
}
