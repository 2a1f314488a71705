// Warnings that the runs cannot bear the weight that a reader would put on them.

import { formatValue } from '../../lib/results/format.ts';
import { type Group, groupRows, mainClockOf, valuesOf } from '../../lib/results/groups.ts';
import type { Warning } from '../../lib/results/manifest.ts';
import { METRICS, type Metric } from '../../lib/results/metrics.ts';
import { nameArm } from '../../lib/results/point.ts';
import type { Row } from '../../lib/results/tables.ts';
import { watchedMetrics } from '../../lib/results/watched.ts';
import { MIN_RUNS } from '../../lib/stats/difference.ts';
import { twoGroups } from '../../lib/stats/groups.ts';
import { summarize } from '../../lib/stats/summary.ts';
import type { Plan } from '../scenario/plan.ts';
import type { Scenario } from '../scenario/schema.ts';

/** So that about five jobs lie beyond the percentile. */
const JOBS_NEEDED: Partial<Record<Metric, number>> = { latency_p95_ms: 100, latency_p99_ms: 500 };
const MOST_TWO_GROUPS = 5;

export function sampleWarnings({ scenario }: Plan, runs: Row<'runs'>[]): Warning[] {
  const mainClock = mainClockOf(runs);
  const groups = groupRows(runs.filter(({ clock }) => clock === mainClock));
  const metrics = [...watchedMetrics(scenario), ...scenario.expect.map(({ metric }) => metric)];
  // An experiment with claims is about those; a user's scenario may be read for any percentile.
  if (scenario.claims.length === 0) metrics.push('latency_p95_ms', 'latency_p99_ms');
  const distinct = [...new Set(metrics)];
  return [
    ...fewRuns(scenario),
    ...noJobs(runs),
    ...fewJobs(distinct, groups, scenario),
    ...groups.flatMap((group) => splitRuns(group, distinct, scenario)).slice(0, MOST_TWO_GROUPS),
  ];
}

function fewRuns({ runs }: Scenario): Warning[] {
  if (runs >= MIN_RUNS) return [];
  const text = `Too few runs to detect any difference: ${runs} of the ${MIN_RUNS} that it takes. Use --runs 30.`;
  return [{ kind: 'few-runs', text }];
}

function noJobs(runs: Row<'runs'>[]): Warning[] {
  if (runs.some(({ jobs }) => jobs)) return [];
  return [
    {
      kind: 'few-jobs',
      text: 'No job arrived in any run. Raise the rate, or lengthen the workload or the horizon.',
    },
  ];
}

function fewJobs(metrics: Metric[], groups: Group<Row<'runs'>>[], { sweep }: Scenario): Warning[] {
  const [fewest] = groups
    .map((group) => ({ ...group, jobs: summarize(valuesOf(group.rows, 'completed')).median }))
    .filter(({ jobs }) => jobs > 0)
    .sort((a, b) => a.jobs - b.jobs);
  const needs = metrics
    .filter((metric) => fewest && fewest.jobs < (JOBS_NEEDED[metric] ?? 0))
    .map((metric) => `${metric} needs ${JOBS_NEEDED[metric]}`);
  if (!fewest || needs.length === 0) return [];
  const text = `A percentile rests on too few jobs: ${nameArm(fewest.arm, fewest.point, sweep)} completes ${Math.round(fewest.jobs)} a run, and ${needs.join(' and ')}. Lengthen the workload, or read a lower percentile.`;
  return [{ kind: 'few-jobs', text }];
}

/** One metric is enough to say it of an arm. */
function splitRuns(
  { arm, point, rows }: Group<Row<'runs'>>,
  metrics: Metric[],
  { sweep }: Scenario,
): Warning[] {
  for (const metric of metrics) {
    const values = valuesOf(rows, metric);
    const split = values.length > 0 && twoGroups(values);
    if (!split) continue;
    const [lower, upper] = [split.lower, split.upper].map(
      ({ n, mean }) => `${n} near ${formatValue(mean, METRICS[metric].unit)}`,
    );
    const text = `The runs of ${nameArm(arm, point, sweep)} fall into two groups on ${metric}, ${lower} and ${upper}, so no average describes them. Read the share of runs in each group from runs.csv, and add runs to sharpen it.`;
    return [{ kind: 'two-groups', text }];
  }
  return [];
}
