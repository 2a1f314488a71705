// Several experiments on one screen: a line for each, and what needs action.

import { isMetWithCaveat } from '../../engine/judge/expectations.ts';
import { buildFinding, type ExperimentResult } from '../../engine/judge/finding.ts';
import { ONE_PERCENT } from '../../engine/judge/finding-work.ts';
import type { Finding, Statement } from '../../engine/results/finding.ts';
import { formatShare } from '../../engine/results/format.ts';
import { needsSaying } from '../../engine/results/manifest.ts';
import { isNote, type Warning } from '../../engine/results/manifest-warnings.ts';
import { METRICS } from '../../engine/results/metrics.ts';
import { type Block, styled, type Text } from '../answer/answer.ts';
import { wrap } from '../text/wrap.ts';
import { type FindingVoice, plainVoice, timesAsLong, wordFinding } from '../wording/finding.ts';

const COLUMNS = 80;
const LONGEST_NAME = 24;
const MOST_CHECKS = 3;

export function oneScreen(results: ExperimentResult[]): Block[] {
  const width = Math.min(LONGEST_NAME, Math.max(...results.map(({ record }) => record.name.length)));
  const lines = results.map((result) => {
    const { name, scenario } = result.record;
    const text = briefly(plainVoice(scenario.sweep), buildFinding(scenario, result));
    return hanging(`${name.padEnd(width)}  `, text);
  });
  const actions = [...results.flatMap(failedChecks), ...warningLines(results)];
  return [
    [...lines, styled('quiet', 'Add --verbose, or run one alone, for its finding and tables.')],
    actions,
  ];
}

/** The weightiest statement, cut down. */
export function briefly(voice: FindingVoice, finding: Finding): string {
  const { statements } = finding;
  const [first] = statements as [Statement];
  const has = (test: (each: Statement) => boolean): boolean => statements.some(test);
  switch (first.kind) {
    case 'horizon':
      return `cut by the horizon, with ${formatShare(first.values.open)} of the jobs still open`;
    case 'shares': {
      const starved = statements
        .filter((each) => each.kind === 'starved')
        .find(({ arm, share }) => arm === first.arms[0]?.arm && share > ONE_PERCENT + first.arms[0].share);
      const [worst, best] = [first.arms[0], first.arms.at(-1)].map((each) => formatShare(each?.share ?? 0));
      const what = { incomplete: 'not completed', late: 'too late' }[first.of as string] ?? first.of;
      const arms = first.arms.filter(({ share }) => formatShare(share) === worst);
      return [
        `${has(({ kind }) => kind === 'extent') ? 'up to ' : ''}${worst} ${what}`,
        arms.length === 1 ? ` with ${voice.arm(arms[0]?.arm ?? '')}` : ` in ${arms.length} arms`,
        starved ? `; ${formatShare(starved.share)} of ${voice.workClass(starved.class)}` : '',
        !starved && best !== worst ? `; at best ${best}` : '',
      ].join('');
    }
    case 'difference': {
      const ends = [...new Set(first.gaps.map((gap) => timesAsLong(voice, gap)))];
      // Both ends of a sweep, as the larger alone would flatter.
      const isRatio = METRICS[first.metric].unit === 'ms' && ends.every(Boolean);
      const size = isRatio ? ends.join(' to ').replace(/ [a-z ]+ to /, ' to ') : first.verdict;
      const isMixed =
        first.points < first.swept || has((each) => 'verdict' in each && each.verdict !== first.verdict);
      return `${voice.arm(first.arm)} ${size} on ${first.metric}${isMixed ? '; mixed' : ''}`;
    }
    case 'no-difference':
      return 'no difference detected';
    default:
      return wordFinding(voice, finding)[0] as string;
  }
}

function failedChecks({ record, expectations }: ExperimentResult): Text[] {
  const notable = expectations
    .filter((check) => !check.passed || isMetWithCaveat(check))
    .sort((a, b) => Number(a.passed) - Number(b.passed));
  const lines = notable
    .slice(0, MOST_CHECKS)
    .map(({ passed, text }) =>
      styled(
        passed ? 'caution' : 'failing',
        hanging(passed ? 'met     ' : 'FAILED  ', `${record.name}: ${text}`),
      ),
    );
  return notable.length > MOST_CHECKS
    ? [...lines, `        and ${notable.length - MOST_CHECKS} more`]
    : lines;
}

/** Each once, with the experiments that have it. */
function warningLines(results: ExperimentResult[]): Text[] {
  const said = new Map<string, { warning: Warning; names: string[] }>();
  for (const { record } of results) {
    // An experiment's own line tells of a cut.
    for (const warning of record.warnings.filter(
      (each) => each.kind !== 'horizon' && needsSaying(record, each),
    )) {
      said.set(warning.text, { warning, names: [...(said.get(warning.text)?.names ?? []), record.name] });
    }
  }
  return [...said.values()].map(({ warning, names }) => {
    const text = names.length === results.length ? warning.text : `${names.join(', ')}: ${warning.text}`;
    return isNote(warning) ? hanging('note: ', text) : styled('caution', hanging('warning: ', text));
  });
}

function hanging(head: string, text: string): string {
  const lines = wrap(text, COLUMNS - Math.min(head.length, LONGEST_NAME + 2), (line) => line.length);
  return head + lines.join(`\n${' '.repeat(head.length)}`);
}
