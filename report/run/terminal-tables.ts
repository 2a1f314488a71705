// An experiment's tables in the terminal, under the scenario's own keys. The CSV files have the rest.

import type { ExperimentResult } from '../../engine/judge/finding.ts';
import type { Claim } from '../../engine/results/claim.ts';
import { formatClaimed, isYesOrNo } from '../../engine/results/claim-value.ts';
import { verdictIn } from '../../engine/results/derived.ts';
import { groupRows, hasKey, mainClockOf } from '../../engine/results/groups.ts';
import type { Metric } from '../../engine/results/metrics.ts';
import { spellValue } from '../../engine/results/point.ts';
import type { RowKey } from '../../engine/results/tables.ts';
import { comparedMetrics } from '../../engine/results/watched.ts';
import { type Block, styled, type Text, type TextTable } from '../answer/answer.ts';
import { plainVoice } from '../wording/finding.ts';
import { differenceCell, mediansTable, type TableLabels, VERDICT_STYLES } from './tables.ts';

const MOST_ROWS = 24;

export function terminalTables(result: ExperimentResult, shown: Metric[]): Block[] {
  const { record, runs, summary, comparison } = result;
  const { sweep } = record.scenario;
  const keyTitles = [...Object.keys(sweep), 'arm'];
  const keyCells = ({ point, arm }: RowKey): string[] => [
    ...Object.entries(point).map(([path, value]) => spellValue(path, value, sweep)),
    arm,
  ];
  const labels: TableLabels = {
    voice: plainVoice(sweep),
    keyTitles: [...keyTitles, 'runs'],
    keyCells: (group) => [
      ...keyCells(group),
      `${group.rows.length} ${group.clock === 'virtual' ? 'simulated' : 'measured'}`,
    ],
    metric: String,
    share: (name) => (name === 'incomplete' ? 'not completed' : name),
    interval: (low, high) => `[${low}, ${high}]`,
  };
  const groups = groupRows(runs);
  const medians = mediansTable(
    labels,
    groups,
    shown,
    (group, metric) => {
      const row = summary.find((each) => each.metric === metric && hasKey(each, group));
      return [row?.median, row?.ci_low, row?.ci_high];
    },
    MOST_ROWS,
  );

  const metrics: string[] = comparedMetrics(shown, runs);
  const mainClock = mainClockOf(runs);
  const watched = comparison.filter(({ clock, metric }) => clock === mainClock && metrics.includes(metric));
  const differences = {
    head: [...keyTitles, 'metric', 'difference', 'verdict'],
    rows: watched
      .slice(0, MOST_ROWS)
      .map((row) => [...keyCells(row), row.metric, differenceCell(labels, row), verdictCell(verdictIn(row))]),
  };
  const fromBaseline = `Mean differences from "${comparison[0]?.baseline}", with corrected 95% intervals`;
  return [
    titled(
      "Medians, with 95% intervals, and shares of all runs' jobs",
      medians,
      groups.length,
      'summary.csv',
    ),
    titled(fromBaseline, differences, watched.length, 'comparison.csv'),
    titled('Claims', claimsTable(result), result.claims.length, 'claims.csv'),
  ];
}

function claimsTable({ claims, record }: ExperimentResult): TextTable {
  const isCut = claims.length > MOST_ROWS;
  const rows = claims
    .toSorted((a, b) => (isCut ? Number(a.verdict === 'reproduced') - Number(b.verdict === 'reproduced') : 0))
    .slice(0, MOST_ROWS)
    .map((row) => {
      const parameters = row.parameters?.split(', ').filter((each) => !each.endsWith('(fitted)')) ?? [];
      const claim = record.scenario.claims.find(({ id }) => id === row.id) as Claim;
      return [
        verdictCell(row.verdict),
        !isYesOrNo(claim) && (row.measured === undefined ? '–' : formatClaimed(claim, row.measured)),
        row.claim + (parameters.length > 0 ? ` (with ${parameters.join(', ')})` : ''),
      ];
    });
  return { head: ['verdict', 'found', 'claim'], rows };
}

/** The table has the first of the `total` rows that `file` has. */
function titled(heading: string, table: TextTable, total: number, file: string): Block {
  const more = total - table.rows.length;
  return total === 0 ? [] : [{ heading }, table, { items: [more > 0 && `and ${more} more rows in ${file}`] }];
}

function verdictCell(verdict: string): Text {
  return styled(VERDICT_STYLES[verdict], verdict);
}
