import type { ExperimentResult } from '../../engine/judge/finding.ts';
import { findingOf } from '../../engine/judge/finding.ts';
import { VERDICTS } from '../../lib/results/claim.ts';
import { formatValue } from '../../lib/results/format.ts';
import { withSweptColumns } from '../../lib/results/point.ts';
import type { ClaimRow } from '../../lib/results/tables.ts';
import type { SuiteResult } from '../../runner/suite/suite.ts';
import { paint, plain, print, printJson } from '../output.ts';
import { claimsTable, differencesTable, mediansTable } from './tables.ts';

/** What the command prints, with no row kept that it does not show. */
export interface Printout {
  passed: boolean;
  /** The page is drawn after the results are worded. */
  print(dir: string, page: string | undefined): void;
}

export function textPrintout(suite: SuiteResult): Printout {
  const text = [...suite.results.map((result) => `${describe(result)}\n`), ...closingLines(suite)];
  return {
    passed: allPassed(suite),
    print: (dir, page) =>
      print([...text, plain(`Results: ${dir}${page ? `\nPage: ${page}` : ''}`)].join('\n')),
  };
}

export function jsonPrintout(suite: SuiteResult): Printout {
  const { overhead } = suite;
  const passed = allPassed(suite);
  const experiments = suite.results.map((result) => ({
    name: result.record.name,
    finding: findingOf(result),
    warnings: result.record.warnings,
    summary: result.summary.map(withSweptColumns),
    comparison: result.comparison.map(withSweptColumns),
    claims: result.claims,
    expectations: result.expectations,
  }));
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
  if (claims.length > 0) lines.push(`${countVerdicts(claims)} The reasons are in claims.csv.`);
  const checks = results.flatMap(({ expectations }) => expectations);
  const failed = checks.filter(({ passed }) => !passed).length;
  if (checks.length > 0)
    lines.push(
      paint(failed > 0 ? 'red' : 'green', `Expectations: ${checks.length - failed} met, ${failed} failed.`),
    );
  return lines;
}

function countVerdicts(claims: ClaimRow[]): string {
  const counts = VERDICTS.flatMap((verdict) => {
    const { length } = claims.filter((row) => row.verdict === verdict);
    return length > 0 ? `${length} ${verdict}` : [];
  });
  return `Claims: ${counts.join(', ')}.`;
}

function describe(result: ExperimentResult): string {
  const { name, scenario, warnings } = result.record;
  const lead = [
    paint('bold', plain([name, scenario.question].filter(Boolean).join(': '))),
    ...warnings.filter(({ kind }) => kind === 'overload').map(({ text }) => paint('yellow', plain(text))),
    plain(findingOf(result)),
    ...(result.claims.length > 0 ? [countVerdicts(result.claims)] : []),
  ];
  const checks = result.expectations.map(
    ({ passed, text }) => `  ${passed ? paint('green', 'met   ') : paint('red', 'FAILED')}  ${plain(text)}`,
  );
  return [
    lead.join('\n'),
    mediansTable(result),
    differencesTable(result),
    claimsTable(result.claims),
    checks.length > 0 && ['Expectations', ...checks].join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}
