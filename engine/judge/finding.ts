// Builds the finding: an experiment's answer, which the terminal, the page and the playground all show.
// Unfinished work is always stated before speed.

import { MIN_RUNS } from '../../lib/stats/difference.ts';
import { summarize } from '../../lib/stats/summary.ts';
import type { Evaluation } from '../evaluate.ts';
import type { Finding, Statement } from '../results/finding.ts';
import { type Group, groupRows, mainClockOf, valuesOf } from '../results/groups.ts';
import type { ExperimentRecord } from '../results/manifest.ts';
import { isOfLoad } from '../results/manifest-warnings.ts';
import type { Metric } from '../results/metrics.ts';
import { tableValue } from '../results/point.ts';
import type { Row } from '../results/tables.ts';
import { watchedMetrics } from '../results/watched.ts';
import { isMetWithCaveat } from './expectations.ts';
import { contrastStatements, RESERVE_METRICS, WORK_METRICS } from './finding-contrast.ts';
import { ONE_PERCENT, workStatements } from './finding-work.ts';
import { horizonCut } from './horizon.ts';

export interface ExperimentResult extends Evaluation {
  record: ExperimentRecord;
}

/** Both a plan's scenario and a manifest's have this much. */
type FindingScenario = Pick<ExperimentRecord['scenario'], 'figures'> & {
  warmup?: number | string;
};
type FindingTables = Pick<Evaluation, 'runs' | 'classes' | 'comparison' | 'expectations' | 'warnings'>;

export function buildFinding(scenario: FindingScenario, evidence: FindingTables): Finding {
  const { runs, expectations, warnings } = evidence;
  const cut = horizonCut(runs);
  const failed = expectations.filter(({ passed }) => !passed).length;
  const hasJobs = runs.some(({ jobs }) => jobs);
  const work = workStatements(evidence);
  const warmupMs = Number(tableValue(scenario.warmup ?? 0));
  const allCompleted = hasJobs && !cut && !work.some((each) => each.kind === 'shares' && each.of !== 'late');
  const speed = hasJobs ? speedStatements(scenario, evidence) : [{ kind: 'no-jobs' } as const];
  const statements = [
    cut && { kind: 'horizon', values: cut },
    failed > 0 && { kind: 'unmet', failed, checks: expectations.length },
    ...work,
    ...speed,
    work.some(isSerious) && speed.some(citesLatency) && { kind: 'survivors' },
    allCompleted && { kind: warmupMs > 0 ? 'all-measured-completed' : 'all-completed' },
    warmupMs > 0 && { kind: 'warmup', ms: warmupMs },
  ] satisfies (Statement | false | undefined)[];

  const isFailing = cut || failed > 0 || !hasJobs || work.some(isSerious);
  const isDoubtful = work.length > 0 || expectations.some(isMetWithCaveat) || warnings.some(isOfLoad);
  return {
    tone: isFailing ? 'failing' : isDoubtful ? 'caution' : 'fine',
    statements: statements.filter((each) => typeof each === 'object'),
  };
}

/** Lists the metrics whose comparisons a finding reads. */
export function weighedMetrics(scenario: FindingScenario): Metric[] {
  return [...new Set([...mainMetrics(scenario), ...WORK_METRICS, ...RESERVE_METRICS])];
}

/** Lists the columns to show under a finding: the watched metrics, cost if priced, and any that it cites. */
export function shownMetrics(
  scenario: FindingScenario,
  { statements }: Finding,
  runs: Row<'runs'>[],
): Metric[] {
  const cited = statements.flatMap((each) => (each.kind === 'difference' ? each.metric : []));
  const watched = watchedMetrics(scenario);
  return [...new Set([...mainMetrics(scenario), ...cited])].filter(
    (metric) => watched.includes(metric) || runs.some((row) => row[metric] !== undefined),
  );
}

function mainMetrics(scenario: FindingScenario): Metric[] {
  return [...new Set<Metric>([...watchedMetrics(scenario), 'goodput', 'cost'])];
}

function isSerious(statement: Statement): boolean {
  if (statement.kind !== 'shares') return statement.kind !== 'extent' && statement.kind !== 'fewer-jobs';
  return statement.of === 'incomplete' && statement.arms.some(({ share }) => share > ONE_PERCENT);
}

function citesLatency(statement: Statement): boolean {
  const cited =
    statement.kind === 'medians' ? statement.ranges : statement.kind === 'difference' ? [statement] : [];
  return cited.some(({ metric }) => metric.startsWith('latency_'));
}

/** Speed is compared on the main clock alone, since the other may have made only some of the runs. */
function speedStatements(scenario: FindingScenario, { runs, comparison }: FindingTables): Statement[] {
  const mainClock = mainClockOf(runs);
  const groups = groupRows(runs.filter(({ clock }) => clock === mainClock));
  const [metrics, weighed] = [mainMetrics(scenario), weighedMetrics(scenario)];
  const [first] = groups as [Group<Row<'runs'>>];
  if (groups.every(({ arm }) => arm === first.arm)) return medians(groups, metrics);
  if (first.rows.length < MIN_RUNS) return [{ kind: 'too-few-runs' }];
  const compared = comparison.filter(
    (row) => row.clock === mainClock && weighed.includes(row.metric as Metric),
  );
  const contrast = contrastStatements(groups, compared, metrics);
  const isAlike = compared.every(({ verdict }) => verdict !== 'better' && verdict !== 'worse');
  return isAlike ? [{ kind: 'no-difference', runs: first.rows.length }] : contrast;
}

/** A single arm has nothing to be compared with, so its lowest and highest medians over the sweep are given. */
function medians(groups: Group<Row<'runs'>>[], metrics: Metric[]): Statement[] {
  const ranges = metrics
    .filter((metric) => !WORK_METRICS.includes(metric))
    .flatMap((metric) => {
      const values = groups.map(({ rows }) => valuesOf(rows, metric)).filter(({ length }) => length > 0);
      if (values.length === 0) return [];
      const { min, max } = summarize(values.map((each) => summarize(each).median));
      return { metric, low: min, high: max };
    });
  return ranges.length > 0 ? [{ kind: 'medians', arm: groups[0]?.arm as string, ranges }] : [];
}
