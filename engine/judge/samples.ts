// Warns where there are too few runs or jobs, or the runs are too unlike, for their summary to be trusted.

import { MIN_RUNS } from '../../lib/stats/difference.ts';
import { twoGroups } from '../../lib/stats/groups.ts';
import { summarize } from '../../lib/stats/summary.ts';
import { type Group, groupRows, mainClockOf, valuesOf } from '../results/groups.ts';
import type { Warning } from '../results/manifest-warnings.ts';
import type { Metric } from '../results/metrics.ts';
import type { Row } from '../results/tables.ts';
import { watchedMetrics } from '../results/watched.ts';
import type { Plan } from '../scenario/plan.ts';
import type { Scenario } from '../scenario/schema.ts';
import { horizonCut } from './horizon.ts';
import { makeWarning } from './warning.ts';

/** A percentile needs this many jobs, so that about five lie beyond it. */
const JOBS_NEEDED: Partial<Record<Metric, number>> = {
  latency_p95_ms: 100,
  latency_p99_ms: 500,
  first_visible_p95_ms: 100,
  first_visible_p99_ms: 500,
};
const MOST_TWO_GROUPS = 5;

export function sampleWarnings({ scenario }: Plan, runs: Row<'runs'>[]): Warning[] {
  const mainClock = mainClockOf(runs);
  const groups = groupRows(runs.filter(({ clock }) => clock === mainClock));
  const metrics = [...watchedMetrics(scenario), ...scenario.expect.map(({ metric }) => metric)];
  const distinct = [...new Set(metrics)];
  const cut = horizonCut(runs);
  return [
    ...(cut ? [makeWarning('horizon', cut, scenario.sweep)] : []),
    ...(scenario.runs < MIN_RUNS ? [makeWarning('few-runs', { runs: scenario.runs }, scenario.sweep)] : []),
    ...(runs.some(({ jobs }) => jobs) ? [] : [makeWarning('no-jobs', {}, {})]),
    ...fewJobs(distinct, groups, scenario),
    ...groups.flatMap((group) => splitRuns(group, distinct, scenario)).slice(0, MOST_TWO_GROUPS),
  ];
}

export function fewJobs(
  metrics: Metric[],
  groups: Group<Row<'runs'>>[],
  { sweep }: Pick<Scenario, 'sweep'>,
): Warning[] {
  const [fewest] = groups
    .map((group) => ({ ...group, jobs: summarize(valuesOf(group.rows, 'completed')).median }))
    .filter(({ jobs }) => jobs > 0)
    .sort((a, b) => a.jobs - b.jobs);
  if (!fewest) return [];
  const needed = metrics
    .map((metric) => ({ metric, jobs: JOBS_NEEDED[metric] ?? 0 }))
    .filter(({ jobs }) => fewest.jobs < jobs);
  const { arm, point, jobs } = fewest;
  return needed.length > 0
    ? [makeWarning('few-jobs', { arm, point, jobs: Math.round(jobs), needed }, sweep)]
    : [];
}

/** Warns if an arm's runs fall into two groups. One metric is enough to show it, so the first is named. */
function splitRuns(
  { arm, point, rows }: Group<Row<'runs'>>,
  metrics: Metric[],
  { sweep }: Scenario,
): Warning[] {
  for (const metric of metrics) {
    const values = valuesOf(rows, metric);
    const split = values.length > 0 && twoGroups(values);
    if (split) return [makeWarning('two-groups', { arm, point, metric, ...split }, sweep)];
  }
  return [];
}
