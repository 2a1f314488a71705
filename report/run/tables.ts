// The tables of an experiment's runs. The terminal and the page each bring their own labels.

import type { Group } from '../../engine/results/groups.ts';
import { METRICS, type Metric } from '../../engine/results/metrics.ts';
import type { Row } from '../../engine/results/tables.ts';
import { sharesToShow } from '../../engine/results/watched.ts';
import type { Style, Text, TextTable } from '../answer/answer.ts';
import type { FindingVoice } from '../wording/finding.ts';

type RunGroup = Group<Row<'runs'>>;
type Interval = [value?: number, low?: number, high?: number];

export interface TableLabels {
  voice: FindingVoice;
  /** The columns that say which runs a row is about. */
  keyTitles: string[];
  keyCells(group: RunGroup): Text[];
  metric(metric: Metric): string;
  share(name: 'incomplete' | 'degraded'): string;
  interval(low: string, high: string): string;
}

export const VERDICT_STYLES: Record<string, Style> = {
  better: 'fine',
  reproduced: 'fine',
  'needs-other-parameters': 'caution',
  worse: 'failing',
  'not-reproduced': 'failing',
  'no-difference-detected': 'quiet',
  'too-few-runs': 'quiet',
};

/** A row for each of the first `mostRows` groups. */
export function mediansTable(
  labels: TableLabels,
  groups: RunGroup[],
  shown: Metric[],
  median: (group: RunGroup, metric: Metric) => Interval,
  mostRows: number,
): TextTable {
  const { voice } = labels;
  // The shares give the error rate for all the runs together, as the finding does.
  const metrics = shown.filter((metric) => metric !== 'error_rate');
  const shares = sharesToShow(groups.flatMap(({ rows }) => rows));
  return {
    head: [...labels.keyTitles, ...metrics.map(labels.metric), ...shares.map(([name]) => labels.share(name))],
    rows: groups
      .slice(0, mostRows)
      .map((group) => [
        ...labels.keyCells(group),
        ...metrics.map((metric) =>
          withInterval(labels, median(group, metric), (value) => voice.value(value, METRICS[metric].unit)),
        ),
        ...shares.map(([, shareOf]) => voice.share(shareOf(group.rows))),
      ]),
  };
}

export function differenceCell(labels: TableLabels, row: Row<'comparison'>): Text {
  const { unit } = METRICS[row.metric as Metric];
  return withInterval(labels, [row.difference, row.ci_low, row.ci_high], (value) =>
    labels.voice.difference(value, unit),
  );
}

function withInterval(
  labels: TableLabels,
  [value, low, high]: Interval,
  show: (value: number) => string,
): Text {
  if (value === undefined) return '–';
  const hasWidth = low !== undefined && high !== undefined && show(low) !== show(high);
  return [
    show(value),
    hasWidth && { text: labels.interval(show(low), show(high)), style: 'quiet', isAside: true },
  ];
}
