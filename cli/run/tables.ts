// The tables of one experiment in the terminal. The CSV files have the rest.

import type { ExperimentResult } from '../../engine/judge/finding.ts';
import type { Claim } from '../../engine/results/claim.ts';
import { formatClaimed, isYesOrNo } from '../../engine/results/claim-value.ts';
import { verdictIn } from '../../engine/results/derived.ts';
import { formatShare, formatValue } from '../../engine/results/format.ts';
import { groupRows, hasKey, mainClockOf } from '../../engine/results/groups.ts';
import { METRICS, type Metric } from '../../engine/results/metrics.ts';
import { type Sweep, spellValue } from '../../engine/results/point.ts';
import type { RowKey } from '../../engine/results/tables.ts';
import { comparedMetrics, sharesToShow } from '../../engine/results/watched.ts';
import { plainVoice } from '../../report/wording/finding.ts';
import { paint, plain, table } from '../output.ts';

const MOST_ROWS = 24;
const COLOURS = {
  better: 'green',
  reproduced: 'green',
  'needs-other-parameters': 'yellow',
  worse: 'red',
  'not-reproduced': 'red',
  'no-difference-detected': 'dim',
  'too-few-runs': 'dim',
} as const;
const SHARE_TITLES = { incomplete: 'not completed', degraded: 'degraded' };

export function mediansTable(
  { record: { scenario }, runs, summary }: ExperimentResult,
  shown: Metric[],
): string {
  // The last columns give this one for all the runs together, as the finding does.
  const metrics = shown.filter((metric) => metric !== 'error_rate');
  const shares = sharesToShow(runs);
  const groups = groupRows(runs);
  const rows = groups.slice(0, MOST_ROWS).map((group) => {
    const summaries = summary.filter((row) => hasKey(row, group));
    return [
      ...keyCells(group, scenario.sweep),
      `${group.rows.length} ${group.clock === 'virtual' ? 'simulated' : 'measured'}`,
      ...metrics.map((metric) => {
        const { median, ci_low, ci_high } = summaries.find((row) => row.metric === metric) ?? {};
        return withInterval([median, ci_low, ci_high], (value) => formatValue(value, METRICS[metric].unit));
      }),
      ...shares.map(([, shareOf]) => formatShare(shareOf(group.rows))),
    ];
  });
  const head = [
    ...keyTitles(scenario.sweep),
    'runs',
    ...metrics,
    ...shares.map(([name]) => SHARE_TITLES[name]),
  ];
  return titled(
    "Medians, with 95% intervals, and shares of all runs' jobs",
    head,
    rows,
    groups.length,
    'summary.csv',
  );
}

export function differencesTable(
  { record: { scenario }, runs, comparison }: ExperimentResult,
  shown: Metric[],
): string {
  const metrics: string[] = comparedMetrics(shown, runs);
  const mainClock = mainClockOf(runs);
  const voice = plainVoice(scenario.sweep);
  const watched = comparison.filter(({ clock, metric }) => clock === mainClock && metrics.includes(metric));
  const rows = watched
    .slice(0, MOST_ROWS)
    .map((row) => [
      ...keyCells(row, scenario.sweep),
      row.metric,
      withInterval([row.difference, row.ci_low, row.ci_high], (value) =>
        voice.difference(value, METRICS[row.metric as Metric].unit),
      ),
      coloured(verdictIn(row)),
    ]);
  const title = `Mean differences from "${plain(comparison[0]?.baseline ?? '')}", with corrected 95% intervals`;
  const head = [...keyTitles(scenario.sweep), 'metric', 'difference', 'verdict'];
  return titled(title, head, rows, watched.length, 'comparison.csv');
}

export function claimsTable({ claims, record }: ExperimentResult): string {
  const isCut = claims.length > MOST_ROWS;
  const rows = claims
    .toSorted((a, b) => (isCut ? Number(a.verdict === 'reproduced') - Number(b.verdict === 'reproduced') : 0))
    .slice(0, MOST_ROWS)
    .map((row) => {
      const parameters = row.parameters?.split(', ').filter((each) => !each.endsWith('(fitted)')) ?? [];
      const claim = record.scenario.claims.find(({ id }) => id === row.id) as Claim;
      return [
        coloured(row.verdict),
        isYesOrNo(claim) ? '' : withInterval([row.measured], (value) => formatClaimed(claim, value)),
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

function withInterval([value, low, high]: (number | undefined)[], show: (value: number) => string): string {
  if (value === undefined) return '–';
  const hasWidth = low !== undefined && high !== undefined && show(low) !== show(high);
  return hasWidth ? `${show(value)} ${paint('dim', `[${show(low)}, ${show(high)}]`)}` : show(value);
}

function coloured(verdict: string): string {
  return paint(COLOURS[verdict as keyof typeof COLOURS], verdict);
}
