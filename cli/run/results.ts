import type { ExperimentResult } from '../../engine/judge/finding.ts';
import { findingOf } from '../../engine/judge/finding.ts';
import { VERDICTS } from '../../lib/results/claim.ts';
import { formatValue } from '../../lib/results/format.ts';
import type { Manifest } from '../../lib/results/manifest.ts';
import type { ClaimRow } from '../../lib/results/tables.ts';
import { paint, plain, print } from '../output.ts';
import { claimsTable, differencesTable, mediansTable } from './tables.ts';

export interface RunOutput {
  dir: string;
  page: string | undefined;
  overhead: Manifest['overhead'];
  results: ExperimentResult[];
}

export function printResults({ dir, page, overhead, results }: RunOutput): void {
  for (const result of results) print(`${describe(result)}\n`);
  if (overhead) {
    const [median, p99] = [overhead.medianMs, overhead.p99Ms].map((ms) => formatValue(ms, 'ms'));
    print(`Measured times include the harness and loopback: ${median} a call at the median, ${p99} at p99.`);
  }
  const claims = results.flatMap((result) => result.claims);
  if (claims.length > 0) print(`${countVerdicts(claims)} The reasons are in claims.csv.`);
  const checks = results.flatMap(({ expectations }) => expectations);
  const failed = checks.filter(({ passed }) => !passed).length;
  if (checks.length > 0)
    print(
      paint(failed > 0 ? 'red' : 'green', `Expectations: ${checks.length - failed} met, ${failed} failed.`),
    );
  print(plain(`Results: ${dir}${page ? `\nPage: ${page}` : ''}`));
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

export function resultsAsJson({ dir, page, overhead, results }: RunOutput): object {
  return {
    out: dir,
    page,
    overhead,
    passed: results.every(({ expectations }) => expectations.every(({ passed }) => passed)),
    experiments: results.map((result) => ({
      name: result.record.name,
      finding: findingOf(result),
      warnings: result.record.warnings,
      summary: result.summary,
      comparison: result.comparison,
      claims: result.claims,
      expectations: result.expectations,
    })),
  };
}
