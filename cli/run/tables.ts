// The tables of one experiment in the terminal. The CSV files have the rest.

import type { ExperimentResult } from '../../engine/judge/finding.ts';
import { formatNumber, formatShare, formatValue } from '../../lib/results/format.ts';
import { groupRows, hasKey, incompleteShare, mainClockOf } from '../../lib/results/groups.ts';
import { METRICS, type Metric, type Unit } from '../../lib/results/metrics.ts';
import { type Sweep, spellValue } from '../../lib/results/point.ts';
import type { ClaimRow, RowKey } from '../../lib/results/tables.ts';
import { watchedMetrics } from '../../lib/results/watched.ts';
import { paint, plain, table } from '../output.ts';

const MOST_ROWS = 24;
const COLOURS = {
  better: 'green',
  reproduced: 'green',
  'needs-other-parameters': 'yellow',
  worse: 'red',
  'not-reproduced': 'red',
  'no-difference-detected': 'dim',
} as const;

export function mediansTable({ record: { scenario }, runs, summary }: ExperimentResult): string {
  const metrics = watchedMetrics(scenario);
  const groups = groupRows(runs);
  const rows = groups.slice(0, MOST_ROWS).map((group) => {
    const summaries = summary.filter((row) => hasKey(row, group));
    return [
      ...keyCells(group, scenario.sweep),
      `${group.rows.length} ${group.clock === 'virtual' ? 'simulated' : 'measured'}`,
      ...metrics.map((metric) => {
        const { median, ci_low, ci_high } = summaries.find((row) => row.metric === metric) ?? {};
        return withInterval(median, ci_low, ci_high, METRICS[metric].unit);
      }),
      formatShare(incompleteShare(group.rows)),
    ];
  });
  const head = [...keyTitles(scenario.sweep), 'runs', ...metrics, 'not completed'];
  return titled('Medians, with 95% intervals', head, rows, groups.length, 'summary.csv');
}

export function differencesTable({ record: { scenario }, runs, comparison }: ExperimentResult): string {
  const metrics: string[] = watchedMetrics(scenario);
  const mainClock = mainClockOf(runs);
  const notCompleted = (key: RowKey): string =>
    formatShare(incompleteShare(runs.filter((row) => hasKey(row, key))));
  const watched = comparison.filter(({ clock, metric }) => clock === mainClock && metrics.includes(metric));
  const rows = watched
    .slice(0, MOST_ROWS)
    .map((row) => [
      ...keyCells(row, scenario.sweep),
      row.metric,
      withInterval(row.difference, row.ci_low, row.ci_high, METRICS[row.metric as Metric].unit, '+'),
      row.ratio === undefined ? '' : `${formatNumber(row.ratio)}×`,
      row.ci_low === undefined ? paint('dim', 'too-few-runs') : coloured(row.verdict),
      `${notCompleted(row)} against ${notCompleted({ ...row, arm: row.baseline })}`,
    ]);
  const title = `Mean differences from "${plain(comparison[0]?.baseline ?? '')}", with 95% intervals corrected for all comparisons`;
  return titled(
    title,
    [...keyTitles(scenario.sweep), 'metric', 'difference', 'ratio', 'verdict', 'not completed'],
    rows,
    watched.length,
    'comparison.csv',
  );
}

export function claimsTable(claims: ClaimRow[]): string {
  const isCut = claims.length > MOST_ROWS;
  const rows = claims
    .toSorted((a, b) => (isCut ? Number(a.verdict === 'reproduced') - Number(b.verdict === 'reproduced') : 0))
    .slice(0, MOST_ROWS)
    .map((row) => {
      const parameters = row.parameters?.split(', ').filter((each) => !each.endsWith('(fitted)')) ?? [];
      return [
        coloured(row.verdict),
        withInterval(row.measured, undefined, undefined, row.unit as Unit),
        plain(row.claim + (parameters.length > 0 ? ` (with ${parameters.join(', ')})` : '')),
      ];
    });
  return titled('Claims', ['verdict', 'found', 'claim'], rows, claims.length, 'claims.csv');
}

/** `rows` are the first of the `total` that `file` has. */
function titled(title: string, head: string[], rows: string[][], total: number, file: string): string {
  if (rows.length === 0) return '';
  const more = total > rows.length ? `\n  and ${total - rows.length} more rows in ${file}` : '';
  return `${title}\n${table(head, rows)}${more}`;
}

function keyTitles(sweep: Sweep): string[] {
  return [...Object.keys(sweep).map(plain), 'arm'];
}

function keyCells({ point, arm }: RowKey, sweep: Sweep): string[] {
  const values = Object.entries(point).map(([path, value]) => spellValue(path, value, sweep));
  return [...values, arm].map(plain);
}

function withInterval(
  value: number | undefined,
  low: number | undefined,
  high: number | undefined,
  unit: Unit | 'ratio',
  plus = '',
): string {
  if (value === undefined) return '–';
  const show = (each: number): string => (each > 0 ? plus : '') + formatValue(each, unit);
  const hasWidth = low !== undefined && high !== undefined && show(low) !== show(high);
  return hasWidth ? `${show(value)} ${paint('dim', `[${show(low)}, ${show(high)}]`)}` : show(value);
}

function coloured(verdict: string): string {
  return paint(COLOURS[verdict as keyof typeof COLOURS], verdict);
}
