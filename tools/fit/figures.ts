// The figures that the checks compare, in words.

import { formatNumber, formatShare, formatValue } from '../../engine/results/format.ts';
import { counted } from '../../engine/results/phrase.ts';
import type { CheckedMetric } from './check.ts';
import type { Replayed } from './replay.ts';

export type CheckedFigure = CheckedMetric | Replayed;

const NAMES: Record<Replayed['metric'] | 'error_rate', string> = {
  error_rate: 'requests failed',
  jobs_failed: 'jobs failed',
  requests_failed: 'requests failed',
  requests: 'requests sent',
  refusals: 'requests refused',
  latency_mean_ms: 'mean latency',
  retry_fails: 'retries that failed',
  failure_follows: 'failure after a failure',
  slow_start_follows: 'late start after another',
  slow_answer_follows: 'slow answer after another',
};

export function nameFigure(figure: CheckedFigure): string {
  const { metric } = figure;
  if ('users' in figure && figure.users)
    return `${NAMES[figure.metric]} with ${counted(figure.users, 'user')}`;
  const [, time, percentile] = /^(.+)_(p\d+)_ms$/.exec(metric) ?? [];
  return time ? `${time.replace('_', ' ')}, ${percentile}` : NAMES[metric as keyof typeof NAMES];
}

export function spellFigure(
  { metric }: CheckedFigure,
  figure: CheckedFigure['observed'] | undefined,
): string {
  if (figure === undefined) return '?';
  const value = typeof figure === 'number' ? figure : figure.value;
  if (metric.endsWith('_ms')) return formatValue(value, 'ms');
  return metric === 'requests' || metric === 'refusals'
    ? formatNumber(Math.round(value))
    : formatShare(value);
}
