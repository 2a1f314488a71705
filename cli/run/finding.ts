import type { ExperimentResult } from '../../experiments/harness/folder/read.ts';
import { formatNumber, formatShare, formatValue } from '../../lib/results/format.ts';
import { incompleteShare, keyOf } from '../../lib/results/groups.ts';
import { METRICS, type Metric, type MetricInfo } from '../../lib/results/metrics.ts';
import { describePoint, isAt } from '../../lib/results/point.ts';
import type { Row, RowKey } from '../../lib/results/tables.ts';
import { watchedMetrics } from '../../lib/results/watched.ts';
import { MIN_RUNS } from '../../lib/stats/difference.ts';

const FATES = ['completed', 'failed', 'lost', 'false_completions'];

/**
 * The largest detected difference on the first metric that has one, an improvement if
 * there is any. An arm that finishes less work is never the improvement, and the
 * other metrics break a tie.
 */
export function findingOf({ record, runs, summary, comparison }: ExperimentResult): string {
  const { scenario } = record;
  const first = runs[0] as Row<'runs'>;
  const metrics = watchedMetrics(scenario);
  const unfinished = (key: RowKey): string =>
    formatShare(incompleteShare(runs.filter((row) => keyOf(row) === keyOf(key))));
  const mean = (key: RowKey, metric: Metric): string => {
    const value = summary.find((row) => row.metric === metric && keyOf(row) === keyOf(key))?.mean;
    return value === undefined ? 'none' : formatValue(value, METRICS[metric].unit);
  };
  const where = ({ point }: RowKey): string =>
    Object.keys(point).length > 0 ? `At ${describePoint(point, scenario.sweep)}, ` : '';

  const judged = comparison.filter((row) => row.clock === first.clock);
  const givingUp = new Set(
    judged.filter((row) => row.verdict === 'worse' && FATES.includes(row.metric)).map(keyOf),
  );
  const detected = judged.filter(
    (row) => row.verdict === 'worse' || (row.verdict === 'better' && !givingUp.has(keyOf(row))),
  );
  const metric = [...metrics, ...detected.map((row) => row.metric as Metric)].find((name) =>
    detected.some((row) => row.metric === name),
  );
  const candidates = detected.filter((row) => row.metric === metric);
  const rowFor = (key: RowKey, name: Metric): Row<'comparison'> | undefined =>
    judged.find((row) => row.metric === name && row.arm === key.arm && isAt(row.point, key.point));
  const harm = (key: RowKey, name: Metric): number =>
    (rowFor(key, name)?.difference ?? 0) * ((METRICS[name] as MetricInfo).better === 'higher' ? -1 : 1);
  const [lead] = candidates
    .filter((row) => isAt(row.point, (candidates[0] as RowKey).point))
    .sort(
      (a, b) =>
        a.verdict.localeCompare(b.verdict) ||
        Math.abs(b.difference) - Math.abs(a.difference) ||
        (metrics.map((name) => harm(a, name) - harm(b, name)).find(Boolean) ?? 0),
    );
  if (lead && metric) {
    const baseline = { ...lead, arm: lead.baseline };
    const against = (name: Metric): string => `${mean(lead, name)} against ${mean(baseline, name)}`;
    const ratio = lead.ratio ? ` (${formatNumber(lead.ratio)}×)` : '';
    const prices = metrics
      .filter((name) => name !== metric && rowFor(lead, name)?.verdict === 'worse')
      .map((name) => ` It is worse on ${name}: ${against(name)}.`);
    return `${where(lead)}"${lead.arm}" is ${lead.verdict} than "${lead.baseline}" on ${metric}: a mean of ${against(metric)}${ratio}.${prices.join('')} Jobs not completed: ${unfinished(lead)} against ${unfinished(baseline)}.`;
  }

  const figures = metrics.map((name) => `${name} ${mean(first, name)}`).join(', ');
  const baseline = `${where(first)}"${first.arm}" has, on average, ${figures}. Jobs not completed: ${unfinished(first)}.`;
  if (Object.keys(scenario.arms).length === 1) return baseline;
  const opening =
    scenario.runs < MIN_RUNS
      ? 'There are too few runs to compare the arms.'
      : `No difference between the arms was detected in ${scenario.runs} runs, which does not make them equal.`;
  return `${opening} ${baseline}`;
}
