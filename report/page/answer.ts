// What an experiment's section opens with: the finding, its warnings and its expectations.

import {
  type Check,
  checkExpectations,
  isMetWithCaveat,
  wordCheck,
} from '../../engine/judge/expectations.ts';
import { buildFinding, shownMetrics, weighedMetrics } from '../../engine/judge/finding.ts';
import type { Finding } from '../../engine/results/finding.ts';
import { keyOf } from '../../engine/results/groups.ts';
import { MANIFEST_FILE } from '../../engine/results/manifest.ts';
import { isNote, type Warning } from '../../engine/results/manifest-warnings.ts';
import type { Metric } from '../../engine/results/metrics.ts';
import type { Row } from '../../engine/results/tables.ts';
import { expectation } from '../../engine/scenario/expectation.ts';
import { check, dotted, type Locate } from '../../lib/input/check.ts';
import type { Experiment } from '../figures/data/experiment.ts';
import type { PageVoice } from '../wording/page-voice.ts';
import { capitalised } from '../wording/wording.ts';
import { type Content, html, prose } from './html.ts';

export const MOST_ROWS = 120;
const MOST_CHECKS_UNFOLDED = 12;

/** An experiment judged from its tables, by the code that judged it for the terminal. */
export interface Judged {
  finding: Finding;
  checks: Check[];
  metrics: Metric[];
  /** For the first `MOST_ROWS` of the `compared` arms and sweep points. */
  comparison: Row<'comparison'>[];
  compared: number;
}

export async function judge(
  experiment: Experiment,
  scanComparison: (onRow: (row: Row<'comparison'>) => void) => Promise<void>,
): Promise<Judged> {
  const { record, groups, classRows: classes, mainClock } = experiment;
  const { scenario, warnings } = record;
  const runs = groups.flatMap(({ rows }) => rows);
  const locate: Locate = (path) => `${MANIFEST_FILE} is damaged: ${dotted(['expect', ...path])}`;
  const expect = check(expectation.array(), scenario.expect ?? [], locate);
  const checks = checkExpectations({ expect, sweep: scenario.sweep }, { runs, classes });

  // A wide sweep has too many rows to hold, so only those that are shown or detect a difference are kept.
  const weighed: string[] = weighedMetrics(scenario);
  const [shown, detected]: [Row<'comparison'>[], Row<'comparison'>[]] = [[], []];
  const places = new Map<string, number>();
  await scanComparison((row) => {
    if (row.clock !== mainClock || !weighed.includes(row.metric)) return;
    const place = places.get(keyOf(row)) ?? places.size;
    places.set(keyOf(row), place);
    if (place < MOST_ROWS) shown.push(row);
    else if (row.verdict === 'better' || row.verdict === 'worse') detected.push(row);
  });
  const finding = buildFinding(scenario, {
    runs,
    classes,
    comparison: [...shown, ...detected],
    expectations: checks,
    warnings,
  });
  return {
    finding,
    checks,
    metrics: shownMetrics(scenario, finding, runs),
    comparison: shown,
    compared: places.size,
  };
}

export function answerBlock(
  voice: PageVoice,
  sentences: string[],
  tone: Finding['tone'] | 'lesson',
): Content {
  return html`<div class="answer ${tone}" role="group" aria-label="${voice.say('page.answer')}">
    ${sentences.map((sentence) => html`<p>${prose(sentence)}</p>`)}</div>`;
}

/** The finding has told of a cut already. */
export function warningBlocks(voice: PageVoice, warnings: Warning[]): Content {
  return warnings
    .filter(({ kind }) => kind !== 'horizon')
    .map((each) => html`<p class="${isNote(each) ? 'note' : 'warning'}">${prose(voice.warning(each))}</p>`);
}

/** The failed ones come first, and then those that are met with a reservation. */
export function expectationList(voice: PageVoice, checks: Check[]): Content {
  if (checks.length === 0) return undefined;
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
  const rest = items.splice(MOST_CHECKS_UNFOLDED);
  return html`<h4>${voice.say('page.expectations')}</h4><ul class="checks">${items}</ul>
    ${rest.length > 0 && html`<details><summary>${voice.say('page.more')}</summary><ul class="checks">${rest}</ul></details>`}`;
}
