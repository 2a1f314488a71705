// What `run` says of a suite, in words and as JSON. Neither keeps a row that it does not show.

import { type Check, isMetWithCaveat } from '../../engine/judge/expectations.ts';
import { buildFinding, type ExperimentResult, shownMetrics } from '../../engine/judge/finding.ts';
import { ONE_PERCENT } from '../../engine/judge/finding-work.ts';
import { horizonCut } from '../../engine/judge/horizon.ts';
import { type ClaimTally, tallyClaims } from '../../engine/results/claim-tally.ts';
import { formatShare, formatValue } from '../../engine/results/format.ts';
import { groupRows, incompleteShare } from '../../engine/results/groups.ts';
import { textIn } from '../../engine/results/local-text.ts';
import { isOfLoad } from '../../engine/results/manifest-warnings.ts';
import { withSweptColumns } from '../../engine/results/point.ts';
import type { ClaimRow } from '../../engine/results/tables.ts';
import type { SuiteResult } from '../../runner/suite/suite.ts';
import { type Block, styled, type Text, type TextTable } from '../answer/answer.ts';
import { plainVoice, wordFinding } from '../wording/finding.ts';
import { oneScreen } from './screen.ts';
import { terminalTables } from './terminal-tables.ts';

export function suiteBlocks(suite: SuiteResult, isBrief: boolean): { results: Block[]; closing: Block } {
  return {
    results: isBrief ? oneScreen(suite.results) : suite.results.flatMap(describe),
    closing: closingBlock(suite),
  };
}

export function suiteJson(suite: SuiteResult): object {
  const experiments = suite.results.map((result) => {
    const { name, scenario, warnings } = result.record;
    const finding = buildFinding(scenario, result);
    return {
      name,
      finding: wordFinding(plainVoice(scenario.sweep), finding).join(' '),
      ...finding,
      warnings,
      summary: result.summary.map(withSweptColumns),
      comparison: result.comparison.map(withSweptColumns),
      claims: result.claims,
      expectations: result.expectations,
    };
  });
  return { overhead: suite.overhead, passed: allPassed(suite), experiments };
}

export function allPassed({ results }: SuiteResult): boolean {
  return results.every(({ expectations }) => expectations.every(({ passed }) => passed));
}

function closingBlock({ overhead, results }: SuiteResult): Block {
  const claims = results.flatMap((result) => result.claims);
  const checks = results.flatMap(({ expectations }) => expectations);
  return [
    overhead &&
      `Measured times include the harness and loopback: ${formatValue(overhead.medianMs, 'ms')} a call at the median, ${formatValue(overhead.p99Ms, 'ms')} at p99.`,
    claims.length > 0 && { heading: 'Claims, whose reasons are in claims.csv' },
    tallyTable(claims),
    checks.length > 0 && countChecks(checks, results),
  ];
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

function tallyTable(claims: ClaimRow[]): TextTable {
  const row = ({ source, kind, verdicts, assumed }: ClaimTally): string[] => [
    source ? `${source} ${kind}` : kind,
    ...[...Object.values(verdicts), assumed].map(String),
  ];
  const head = ['', 'reproduced', 'other parameters', 'not reproduced', 'assumed'];
  return { head, rows: tallyClaims(claims).map(row) };
}

function describe(result: ExperimentResult): Block[] {
  const { name, scenario, warnings } = result.record;
  const finding = buildFinding(scenario, result);
  const sentences = wordFinding(plainVoice(scenario.sweep), finding);
  const lead = [
    { heading: styled('strong', [name, textIn('en', scenario.question ?? '')].filter(Boolean).join(': ')) },
    ...sentences.map((text, index) =>
      index === 0 && finding.tone === 'failing' ? styled('failing', text) : text,
    ),
    ...warnings.filter(isOfLoad).map(({ text }) => styled('caution', text)),
  ];
  return [
    lead,
    ...terminalTables(result, shownMetrics(scenario, finding, result.runs)),
    [
      result.expectations.length > 0 && { heading: 'Expectations' },
      { items: result.expectations.map(checkLine) },
    ],
  ];
}

function checkLine(check: Check): Text {
  const verdict = check.passed
    ? styled(isMetWithCaveat(check) ? 'caution' : 'fine', 'met   ')
    : styled('failing', 'FAILED');
  return [verdict, `  ${check.text}`];
}
