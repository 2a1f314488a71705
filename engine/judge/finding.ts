// Builds the finding: an experiment's answer, which the terminal, the page and the playground all show.
// It leads with what the user asked about, and states unfinished work before any gain.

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
import { isMetWithCaveat } from './expectations.ts';
import { expectationStatements } from './finding-asked.ts';
import { causeStatements } from './finding-causes.ts';
import { contrastStatements } from './finding-contrast.ts';
import { type FindingScenario, listTopics, type Topic, WORK_METRICS } from './finding-topics.ts';
import { goodputStatements, ONE_PERCENT, warmupStatements, workStatements } from './finding-work.ts';
import { horizonCut } from './horizon.ts';

export interface ExperimentResult extends Evaluation {
  record: ExperimentRecord;
}

export type FindingTables = Pick<Evaluation, 'runs' | 'classes' | 'comparison' | 'expectations' | 'warnings'>;

export function buildFinding(scenario: FindingScenario, tables: FindingTables): Finding {
  const { runs, expectations, warnings } = tables;
  const cut = horizonCut(runs);
  const hasJobs = runs.some(({ jobs }) => jobs);
  const groups = groupRows(runs);
  const [worst, ...otherWork] = workStatements(tables);
  const causes =
    worst?.kind === 'shares' && worst.of === 'incomplete' ? causeStatements(scenario, worst, groups) : [];
  const work = worst ? [worst, ...causes, ...otherWork] : [];
  const asked = expectationStatements(expectations);
  const goodput = goodputStatements(groups);
  const warmup = warmupStatements(tables, Number(tableValue(scenario.warmup ?? 0)));
  const warmupFails = warmup.some(({ kind }) => kind === 'warmup-errors');
  const allCompleted = hasJobs && !cut && !warmupFails && !work.some(({ kind }) => kind === 'shares');
  const statements = [
    cut && { kind: 'horizon', values: cut },
    ...asked,
    // A bound on goodput has said it already.
    ...(expectations.some(({ metric }) => metric === 'goodput') ? [] : goodput),
    // Where the expectations hold says more than how many points leave work undone.
    ...work.filter(({ kind }) => kind !== 'extent' || !asked.some((each) => each.kind === 'holds')),
    ...(warmupFails ? warmup : []),
    ...(hasJobs
      ? speedStatements(tables, listTopics(scenario, expectations), work.length > 0)
      : [{ kind: 'no-jobs' } as const]),
    allCompleted && { kind: warmup.length > 0 ? 'all-measured-completed' : 'all-completed' },
    ...(warmupFails ? [] : warmup),
  ] satisfies (Statement | false | undefined)[];

  // Where the user has said what must hold, and it does, unfinished work is a caution and no alarm.
  const isBroken =
    expectations.length > 0 ? expectations.some(({ passed }) => !passed) : work.some(isSerious);
  const isLate = goodput.some(({ arms }) => arms.some(({ share }) => share < 1));
  const isDoubtful =
    work.length > 0 || isLate || warmupFails || expectations.some(isMetWithCaveat) || warnings.some(isOfLoad);
  return {
    tone: cut || !hasJobs || isBroken ? 'failing' : isDoubtful ? 'caution' : 'fine',
    statements: statements.filter((each) => typeof each === 'object'),
  };
}

/** Lists the columns to show under a finding, the weightiest first: what is bounded, what it cites, and the usual. */
export function shownMetrics(
  scenario: FindingScenario,
  { statements }: Finding,
  { runs, expectations }: FindingTables,
): Metric[] {
  const topics = listTopics(scenario, expectations);
  const metrics: Metric[] = [
    'goodput',
    ...topics.filter(({ isBound }) => isBound).map(({ metric }) => metric),
    ...statements.flatMap((each) => (each.kind === 'difference' ? each.metric : [])),
    ...topics.map(({ metric }) => metric),
    ...(['latency_p95_ms', 'cost_per_1000', 'cost', 'requests', 'completed'] as const),
  ];
  return [...new Set(metrics)].filter((metric) => runs.some((row) => row[metric] !== undefined));
}

function isSerious(statement: Statement): boolean {
  if (statement.kind !== 'shares') return statement.kind === 'starved' || statement.kind === 'uneven';
  return statement.of === 'incomplete' && statement.arms.some(({ share }) => share > ONE_PERCENT);
}

/** Speed is compared on the main clock alone, since the other may have made only some of the runs. */
function speedStatements(tables: FindingTables, topics: Topic[], hasShortfall: boolean): Statement[] {
  const mainClock = mainClockOf(tables.runs);
  const onMain = <R extends { clock: string }>(rows: R[]): R[] =>
    rows.filter(({ clock }) => clock === mainClock);
  const [runs, classes, comparison] = [
    onMain(tables.runs),
    onMain(tables.classes),
    onMain(tables.comparison),
  ];
  const groups = groupRows(runs);
  const [first] = groups as [Group<Row<'runs'>>];
  if (groups.every(({ arm }) => arm === first.arm))
    return hasShortfall || classes.length > 0 || tables.expectations.length > 0
      ? []
      : medians(groups, topics);
  if (first.rows.length < MIN_RUNS) return [{ kind: 'too-few-runs' }];
  return contrastStatements({ runs, classes, comparison }, topics);
}

/** A single arm has nothing to be compared with, so if there is nothing else to say, its medians are given. */
function medians(groups: Group<Row<'runs'>>[], topics: Topic[]): Statement[] {
  const asked = topics.map(({ metric }) => metric).filter((metric) => !WORK_METRICS.includes(metric));
  const ranges = (asked.length > 0 ? asked : (['latency_p95_ms'] as const)).flatMap((metric) => {
    const values = groups.map(({ rows }) => valuesOf(rows, metric)).filter(({ length }) => length > 0);
    if (values.length === 0) return [];
    const { min, max } = summarize(values.map((each) => summarize(each).median));
    return { metric, low: min, high: max };
  });
  return ranges.length > 0 ? [{ kind: 'medians', arm: groups[0]?.arm as string, ranges }] : [];
}
