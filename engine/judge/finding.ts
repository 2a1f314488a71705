// The sentences that head an experiment's results in the terminal.
import { verdictOf } from '../../lib/results/derived.ts';
import { formatNumber, formatShare, formatValue } from '../../lib/results/format.ts';
import { hasKey, incompleteShare, keyOf, mainClockOf } from '../../lib/results/groups.ts';
import type { ExperimentRecord } from '../../lib/results/manifest.ts';
import { METRICS, type Metric } from '../../lib/results/metrics.ts';
import { describePoint, isSamePoint } from '../../lib/results/point.ts';
import type { Row, RowKey } from '../../lib/results/tables.ts';
import { watchedMetrics } from '../../lib/results/watched.ts';
import { MIN_RUNS } from '../../lib/stats/difference.ts';
import type { Evaluation } from '../evaluate.ts';

export interface ExperimentResult extends Evaluation {
  record: ExperimentRecord;
}

type ComparisonRow = Row<'comparison'>;

/** An arm that is worse on one of these finishes less work. */
const COMPLETION_METRICS = ['completed', 'failed', 'lost', 'false_completions'];

export function findingOf(result: ExperimentResult): string {
  const lead = leadingDifference(result);
  return lead ? describeDifference(result, lead) : describeBaseline(result);
}

/**
 * The largest detected difference, on the first metric and at the first sweep point that have one. An
 * improvement comes before a change for the worse, and the other watched metrics break a tie.
 */
function leadingDifference(result: ExperimentResult): ComparisonRow | undefined {
  const watched = watchedMetrics(result.record.scenario);
  const detected = detectedDifferences(result);
  const metric = watched.find((name) => detected.some((row) => row.metric === name)) ?? detected[0]?.metric;
  const candidates = detected.filter((row) => row.metric === metric);
  const [first] = candidates;
  if (!first) return undefined;
  const atPoint = result.comparison.filter((row) => isSamePoint(row.point, first.point));
  // How much worse than the baseline an arm is on a metric; negative where it is better.
  const harm = (key: RowKey, name: Metric): number => {
    const difference = rowAt(atPoint, key, name)?.difference ?? 0;
    return verdictOf(name, difference, true) === 'worse' ? Math.abs(difference) : -Math.abs(difference);
  };
  return candidates
    .filter((row) => isSamePoint(row.point, first.point))
    .sort(
      (a, b) =>
        Number(a.verdict === 'worse') - Number(b.verdict === 'worse') ||
        Math.abs(b.difference) - Math.abs(a.difference) ||
        (watched.map((name) => harm(a, name) - harm(b, name)).find(Boolean) ?? 0),
    )[0];
}

/** On the clock that made every run. What an arm gains by finishing less work is no improvement. */
function detectedDifferences({ runs, comparison }: ExperimentResult): ComparisonRow[] {
  const mainClock = mainClockOf(runs);
  const judged = comparison.filter(({ clock }) => clock === mainClock);
  const givingUp = new Set(
    judged
      .filter(({ verdict, metric }) => verdict === 'worse' && COMPLETION_METRICS.includes(metric))
      .map(keyOf),
  );
  return judged.filter(
    (row) => row.verdict === 'worse' || (row.verdict === 'better' && !givingUp.has(keyOf(row))),
  );
}

function describeDifference(result: ExperimentResult, lead: ComparisonRow): string {
  const baseline = { ...lead, arm: lead.baseline };
  const against = (metric: Metric): string =>
    `${meanOf(result, lead, metric)} against ${meanOf(result, baseline, metric)}`;
  const ratio = lead.ratio ? ` (${formatNumber(lead.ratio)}×)` : '';
  const drawbacks = watchedMetrics(result.record.scenario).filter(
    (metric) => metric !== lead.metric && rowAt(result.comparison, lead, metric)?.verdict === 'worse',
  );
  return [
    `${where(result, lead)}"${lead.arm}" is ${lead.verdict} than "${lead.baseline}" on ${lead.metric}:`,
    `a mean of ${against(lead.metric as Metric)}${ratio}.`,
    ...drawbacks.map((metric) => `It is worse on ${metric}: ${against(metric)}.`),
    `Jobs not completed: ${notCompleted(result, lead)} against ${notCompleted(result, baseline)}.`,
  ].join(' ');
}

function describeBaseline(result: ExperimentResult): string {
  const { scenario } = result.record;
  const first = result.runs[0] as RowKey;
  const means = watchedMetrics(scenario).map((metric) => `${metric} ${meanOf(result, first, metric)}`);
  const figures = `${where(result, first)}"${first.arm}" has, on average, ${means.join(', ')}. Jobs not completed: ${notCompleted(result, first)}.`;
  if (Object.keys(scenario.arms).length === 1) return figures;
  return scenario.runs < MIN_RUNS
    ? `There are too few runs to compare the arms. ${figures}`
    : `No difference between the arms was detected in ${scenario.runs} runs, which does not make them equal. ${figures}`;
}

function rowAt<R extends RowKey & { metric: string }>(rows: R[], key: RowKey, metric: Metric): R | undefined {
  return rows.find((row) => row.metric === metric && hasKey(row, key));
}

function meanOf({ summary }: ExperimentResult, key: RowKey, metric: Metric): string {
  const mean = rowAt(summary, key, metric)?.mean;
  return mean === undefined ? 'none' : formatValue(mean, METRICS[metric].unit);
}

function notCompleted({ runs }: ExperimentResult, key: RowKey): string {
  return formatShare(incompleteShare(runs.filter((row) => hasKey(row, key))));
}

function where({ record }: ExperimentResult, { point }: RowKey): string {
  return Object.keys(point).length > 0 ? `At ${describePoint(point, record.scenario.sweep)}, ` : '';
}
