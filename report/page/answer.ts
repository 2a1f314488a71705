// What an experiment's section opens with: the finding, its warnings and its expectations.

import {
  type Check,
  checkExpectations,
  isMetWithCaveat,
  wordCheck,
} from '../../engine/judge/expectations.ts';
import { listTopics, weighedMetrics } from '../../engine/judge/finding-topics.ts';
import type { Finding } from '../../engine/results/finding.ts';
import { keyOf } from '../../engine/results/groups.ts';
import { MANIFEST_FILE } from '../../engine/results/manifest.ts';
import type { Row } from '../../engine/results/tables.ts';
import { expectation } from '../../engine/scenario/expectation.ts';
import { check, dotted, type Locate } from '../../lib/input/check.ts';
import { toHtml } from '../answer/html.ts';
import { restsOnBlock } from '../answer/rests-on.ts';
import type { Experiment } from '../figures/data/experiment.ts';
import { type ExperimentAnswer, experimentAnswer } from '../run/experiment.ts';
import { MOST_ROWS } from '../run/tables.ts';
import type { PageVoice } from '../wording/page-voice.ts';
import { capitalised } from '../wording/wording.ts';
import { type Content, html, prose } from './html.ts';

/** An experiment's answer, made from its tables by the code that made it for the terminal. */
export interface Judged extends ExperimentAnswer {
  checks: Check[];
}

export async function judge(
  voice: PageVoice,
  experiment: Experiment,
  scanComparison: (onRow: (row: Row<'comparison'>) => void) => Promise<void>,
): Promise<Judged> {
  const { record, groups, classRows: classes, mainClock, arms } = experiment;
  const { scenario, warnings } = record;
  const runs = groups.flatMap(({ rows }) => rows);
  const locate: Locate = (path) => `${MANIFEST_FILE} is damaged: ${dotted(['expect', ...path])}`;
  const expect = check(expectation.array(), scenario.expect ?? [], locate);
  const checks = checkExpectations({ expect, sweep: scenario.sweep }, { runs, classes });

  // A wide sweep has too many rows to hold, so only those that are shown or detect a difference are kept.
  const weighed: string[] = weighedMetrics(listTopics(scenario, checks));
  const [shown, detected]: [Row<'comparison'>[], Row<'comparison'>[]] = [[], []];
  const places = new Map<string, number>();
  await scanComparison((row) => {
    if (row.clock !== mainClock || !weighed.includes(row.metric)) return;
    const place = places.get(keyOf(row)) ?? places.size;
    places.set(keyOf(row), place);
    if (place < MOST_ROWS) shown.push(row);
    else if (row.verdict === 'better' || row.verdict === 'worse') detected.push(row);
  });
  const results = {
    record,
    arms,
    runs,
    classes,
    comparison: [...shown, ...detected],
    expectations: checks,
    warnings,
  };
  return { ...experimentAnswer(voice, results, 'full'), checks };
}

export function answerBlock(
  voice: PageVoice,
  sentences: string[],
  tone: Finding['tone'] | 'lesson',
): Content {
  return html`<div class="answer ${tone}" role="group" aria-label="${voice.say('page.answer')}">
    ${sentences.map((sentence) => html`<p>${prose(sentence)}</p>`)}</div>`;
}

export function warningBlocks(warnings: string[]): Content {
  return warnings.map((text) => html`<p class="warning">${prose(text)}</p>`);
}

/** What the reader must know before trusting the answer. */
export function caveats(voice: PageVoice, { warnings, restsOn }: Judged): Content {
  return [warningBlocks(warnings), toHtml(restsOnBlock(voice.words, restsOn))];
}

/** The finding gives the worst check of each bound, so this folds away, and is left out where it adds none. */
export function expectationList(voice: PageVoice, { checks, finding }: Judged): Content {
  if (checks.length === finding.statements.filter(({ kind }) => kind === 'expectation').length)
    return undefined;
  const tones = ['failing', 'caution', 'fine'];
  const toneOf = (each: Check): string =>
    !each.passed ? 'failing' : isMetWithCaveat(each) ? 'caution' : 'fine';
  const items = checks
    .toSorted((a, b) => tones.indexOf(toneOf(a)) - tones.indexOf(toneOf(b)))
    .map(
      (
        each,
      ) => html`<li><span class="verdict ${toneOf(each)}">${voice.say(each.passed ? 'page.met' : 'page.failed')}</span>
        <span>${prose(capitalised(wordCheck(voice, each)))}</span></li>`,
    );
  return html`<details><summary>${voice.say('page.all-checks')}</summary><ul class="checks">${items}</ul></details>`;
}
