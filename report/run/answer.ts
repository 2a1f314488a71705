// What `run` says of a suite, in words and as JSON. Neither keeps a row that it does not show.

import { type Check, isMetWithCaveat, wordCheck } from '../../engine/judge/expectations.ts';
import type { ExperimentResult } from '../../engine/judge/finding.ts';
import { ONE_PERCENT } from '../../engine/judge/finding-work.ts';
import { horizonCut } from '../../engine/judge/horizon.ts';
import { planWarnings } from '../../engine/judge/plan-warnings.ts';
import type { Statement } from '../../engine/results/finding.ts';
import { formatShare, formatValue } from '../../engine/results/format.ts';
import { groupBy, groupRows, incompleteShare } from '../../engine/results/groups.ts';
import { textIn } from '../../engine/results/local-text.ts';
import { needsSaying } from '../../engine/results/manifest.ts';
import { isNote } from '../../engine/results/manifest-warnings.ts';
import { withSweptColumns } from '../../engine/results/point.ts';
import type { Plan } from '../../engine/scenario/plan.ts';
import { recordFor } from '../../engine/scenario/record.ts';
import type { SuiteResult } from '../../runner/suite/suite.ts';
import { type Block, type CommandAnswer, type Style, styled, type Text } from '../answer/answer.ts';
import { PlainVoice } from '../wording/page-voice.ts';
import { claimsBlock, tallyBlock } from './claims.ts';
import { type Detail, experimentAnswer } from './experiment.ts';
import { type Answered, oneScreen } from './screen.ts';

export function answerEach(results: ExperimentResult[], detail: Detail): Answered[] {
  return results.map((result) => {
    const voice = new PlainVoice(result.record);
    return { result, voice, answer: experimentAnswer(voice, result, detail) };
  });
}

/** What is known to be wrong before anything has run. */
export function earlyWarnings(plan: Plan): string[] {
  const record = recordFor(plan, planWarnings(plan));
  const voice = new PlainVoice(record);
  return record.warnings
    .filter((each) => !isNote(each) && needsSaying(record, each))
    .map((each) => voice.warning(each));
}

/** Briefly, several experiments get a line each. */
export function suiteAnswer(
  all: Answered[],
  detail: Detail,
  overhead?: SuiteResult['overhead'],
): CommandAnswer {
  const results = all.map(({ result }) => result);
  const checks = results.flatMap(({ expectations }) => expectations);
  const isSeveral = all.length > 1;
  const isList = isSeveral && detail === 'brief';
  const restsOn = onceEach(all, ({ result, answer }) =>
    isList && !result.record.source ? [] : answer.restsOn,
  );
  if (overhead) {
    const [median, p99] = [overhead.medianMs, overhead.p99Ms].map((ms) => formatValue(ms, 'ms'));
    const text = `Measured times include the harness and loopback: ${median} a call at the median, ${p99} at p99.`;
    restsOn.push({ text, miss: false });
  }
  const warnings = onceEach(all, ({ answer }) =>
    [...answer.warnings, ...(detail === 'full' ? answer.intended : [])].map((text) => ({ text })),
  );
  return {
    blocks: [
      ...(isList ? oneScreen(all) : all.flatMap((each) => describe(each, detail))),
      isSeveral ? tallyBlock(results.flatMap(({ claims }) => claims)) : [],
    ],
    restsOn,
    warnings: warnings.map(({ text }) => text),
    verdict: isSeveral && checks.length > 0 && countChecks(checks, results),
    fitsScreen: true,
  };
}

/** The fields that `--json` has beside the answer. */
export function experimentsJson(all: Answered[]): object[] {
  return all.map(({ result, answer }) => ({
    name: result.record.name,
    finding: answer.sentences.join(' '),
    lesson: answer.lesson?.join(' '),
    ...answer.finding,
    restsOn: answer.restsOn,
    warnings: result.warnings,
    summary: result.summary.map(withSweptColumns),
    comparison: result.comparison.map(withSweptColumns),
    claims: result.claims,
    expectations: result.expectations,
  }));
}

export function allPassed({ results }: SuiteResult): boolean {
  return results.every(({ expectations }) => expectations.every(({ passed }) => passed));
}

/** Each text once. One that not all the experiments have starts with the names of those that do. */
function onceEach<T extends { text: string }>(all: Answered[], pick: (each: Answered) => T[]): T[] {
  const said = all.flatMap((each) => pick(each).map((item) => ({ item, name: each.result.record.name })));
  return groupBy(said, ({ item }) => item.text).map((alike) => {
    const [{ item }] = alike as [(typeof said)[number]];
    const names = alike.map(({ name }) => name);
    return names.length >= all.length ? item : { ...item, text: `${names.join(', ')}: ${item.text}` };
  });
}

/** The last thing read, so it does not leave failing work unsaid. */
function countChecks(checks: Check[], results: ExperimentResult[]): Text {
  const failed = checks.filter(({ passed }) => !passed).length;
  const broken = checks.filter(({ passed, breaking }) => passed && breaking).length;
  const judged = results.filter(({ expectations }) => expectations.length > 0);
  const worst = judged
    .flatMap(({ runs }) => groupRows(runs))
    .reduce((most, { rows }) => Math.max(most, incompleteShare(rows)), 0);
  const met = `${checks.length - failed} met${broken > 0 ? ` (${broken} not in every run)` : ''}`;
  const count = `Expectations: ${met}, ${failed} failed.`;
  if (failed > 0) return styled('failing', count);
  if (worst < ONE_PERCENT && judged.some(({ runs }) => horizonCut(runs)))
    return styled('caution', `${count} Yet the horizon cut the work short.`);
  if (worst < ONE_PERCENT && judged.some(({ record }) => record.scenario.warmup))
    return styled('caution', `${count} The jobs of the warm-up are not counted.`);
  if (worst < ONE_PERCENT) return styled(broken > 0 ? 'caution' : 'fine', count);
  return styled('caution', `${count} Yet an arm leaves ${formatShare(worst)} of its jobs not completed.`);
}

function describe({ result, voice, answer }: Answered, detail: Detail): Block[] {
  const { name, scenario } = result.record;
  const { finding, sentences, lesson, tables } = answer;
  const styleOf = (statement: Statement, index: number): Style | undefined => {
    if (statement.kind === 'expectation') return checkStyle(result.expectations[statement.check] as Check);
    return index === 0 && finding.tone === 'failing' ? 'failing' : undefined;
  };
  const lead = [
    { heading: styled('strong', [name, textIn('en', scenario.question ?? '')].filter(Boolean).join(': ')) },
    ...(lesson ?? []),
  ];
  const found = finding.statements.map((statement, index) =>
    styled(styleOf(statement, index), sentences[index] as string),
  );
  const checks = result.expectations.map((check) => [
    styled(checkStyle(check), check.passed ? 'met   ' : 'FAILED'),
    `  ${wordCheck(voice, check)}`,
  ]);
  const allChecks =
    detail === 'full' && checks.length > 1
      ? [{ heading: voice.say('page.all-checks') }, { items: checks }]
      : [];
  return [
    lesson && detail === 'brief' ? lead : [...lead, ...found],
    ...tables,
    allChecks,
    claimsBlock(result, detail),
  ];
}

function checkStyle(check: Check): Style {
  if (!check.passed) return 'failing';
  return isMetWithCaveat(check) ? 'caution' : 'fine';
}
