import { type Check, isMetWithCaveat } from '../../engine/judge/expectations.ts';
import { buildFinding, type ExperimentResult, shownMetrics } from '../../engine/judge/finding.ts';
import { ONE_POINT } from '../../engine/judge/finding-work.ts';
import { horizonCut } from '../../engine/judge/horizon.ts';
import { type ClaimTally, tallyClaims } from '../../engine/results/claim-tally.ts';
import { formatShare, formatValue } from '../../engine/results/format.ts';
import { groupRows, incompleteShare } from '../../engine/results/groups.ts';
import { isOfLoad } from '../../engine/results/manifest-warnings.ts';
import { withSweptColumns } from '../../engine/results/point.ts';
import type { ClaimRow } from '../../engine/results/tables.ts';
import { plainVoice, wordFinding } from '../../report/wording/finding.ts';
import type { SuiteResult } from '../../runner/suite/suite.ts';
import { paint, plain, print, printJson, table } from '../output.ts';
import { oneScreen } from './screen.ts';
import { claimsTable, differencesTable, mediansTable } from './tables.ts';

/** What the command prints, with no row kept that it does not show. */
export interface Printout {
  passed: boolean;
  /** The page is drawn after the results are worded. */
  print(dir: string, page: string | undefined): void;
}

export function textPrintout(suite: SuiteResult, isBrief: boolean): Printout {
  const blocks = isBrief ? oneScreen(suite.results) : suite.results.map(describe);
  const text = [...blocks.map((block) => `${block}\n`), ...closingLines(suite)];
  return {
    passed: allPassed(suite),
    print: (dir, page) =>
      print([...text, plain(`Results: ${dir}${page ? `\nPage: ${page}` : ''}`)].join('\n')),
  };
}

export function jsonPrintout(suite: SuiteResult): Printout {
  const { overhead } = suite;
  const passed = allPassed(suite);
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
  return { passed, print: (out, page) => printJson({ out, page, overhead, passed, experiments }) };
}

function allPassed({ results }: SuiteResult): boolean {
  return results.every(({ expectations }) => expectations.every(({ passed }) => passed));
}

function closingLines({ overhead, results }: SuiteResult): string[] {
  const lines: string[] = [];
  if (overhead) {
    const [median, p99] = [overhead.medianMs, overhead.p99Ms].map((ms) => formatValue(ms, 'ms'));
    lines.push(
      `Measured times include the harness and loopback: ${median} a call at the median, ${p99} at p99.`,
    );
  }
  const claims = results.flatMap((result) => result.claims);
  if (claims.length > 0) lines.push(tallyTable(claims));
  const checks = results.flatMap(({ expectations }) => expectations);
  return checks.length > 0 ? [...lines, countChecks(checks, results)] : lines;
}

/** The last thing read, so it does not leave failing work unsaid. */
function countChecks(checks: Check[], results: ExperimentResult[]): string {
  const failed = checks.filter(({ passed }) => !passed).length;
  const broken = checks.filter(({ passed, breaking }) => passed && breaking).length;
  const judged = results.filter(({ expectations }) => expectations.length > 0);
  const worst = judged
    .flatMap(({ runs }) => groupRows(runs))
    .reduce((most, { rows }) => Math.max(most, incompleteShare(rows)), 0);
  const met = `${checks.length - failed} met${broken > 0 ? ` (${broken} not in every run)` : ''}`;
  const count = `Expectations: ${met}, ${failed} failed.`;
  if (failed > 0) return paint('red', count);
  if (worst < ONE_POINT && judged.some(({ runs }) => horizonCut(runs)))
    return paint('yellow', `${count} Yet the horizon cut the work short.`);
  if (worst < ONE_POINT && judged.some(({ record }) => record.scenario.warmup))
    return paint('yellow', `${count} The jobs of the warm-up are not counted.`);
  if (worst < ONE_POINT) return paint(broken > 0 ? 'yellow' : 'green', count);
  return paint('yellow', `${count} Yet an arm leaves ${formatShare(worst)} of its jobs not completed.`);
}

function tallyTable(claims: ClaimRow[]): string {
  const row = ({ source, kind, verdicts, assumed }: ClaimTally): string[] => [
    source ? `${source} ${kind}` : kind,
    ...[...Object.values(verdicts), assumed].map(String),
  ];
  const head = ['', 'reproduced', 'other parameters', 'not reproduced', 'assumed'];
  return `Claims, whose reasons are in claims.csv\n${table(head, tallyClaims(claims).map(row))}`;
}

function describe(result: ExperimentResult): string {
  const { name, scenario, warnings } = result.record;
  const finding = buildFinding(scenario, result);
  const sentences = wordFinding(plainVoice(scenario.sweep), finding);
  const lead = [
    paint('bold', plain([name, scenario.question].filter(Boolean).join(': '))),
    ...sentences.map((text, index) =>
      index === 0 && finding.tone === 'failing' ? paint('red', plain(text)) : plain(text),
    ),
    ...warnings.filter(isOfLoad).map(({ text }) => paint('yellow', plain(text))),
  ];
  const metrics = shownMetrics(scenario, finding, result.runs);
  return [
    lead.join('\n'),
    mediansTable(result, metrics),
    differencesTable(result, metrics),
    claimsTable(result),
    result.expectations.length > 0 && ['Expectations', ...result.expectations.map(checkLine)].join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function checkLine(check: Check): string {
  const verdict = check.passed
    ? paint(isMetWithCaveat(check) ? 'yellow' : 'green', 'met   ')
    : paint('red', 'FAILED');
  return `  ${verdict}  ${plain(check.text)}`;
}
