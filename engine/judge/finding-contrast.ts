// The part of a finding that holds one arm against another, over all sweep points: what it gains, and at what price.

import { summarize } from '../../lib/stats/summary.ts';
import { comparisonRows } from '../results/derived.ts';
import type { ArmDifference, Statement } from '../results/finding.ts';
import { degradedShare, groupBy, groupRows, incompleteShare, keyOf, valuesOf } from '../results/groups.ts';
import { METRICS, type Metric } from '../results/metrics.ts';
import type { Row, RunTables } from '../results/tables.ts';
import {
  type Compared,
  ComparedRuns,
  compareClasses,
  isDetected,
  isWorthTelling,
  LEAST_TOLD,
  largestFactor,
  listDifferences,
} from './finding-differences.ts';
import { OTHER_METRICS, type Topic, UNFINISHED, WORK_METRICS, weighedMetrics } from './finding-topics.ts';
import { largest, ONE_PERCENT } from './finding-work.ts';

/** The rows of one clock. */
interface Tables extends RunTables {
  comparison: Row<'comparison'>[];
}

/** What there is to say of one arm. */
interface Account {
  arm: string;
  work: Extract<Statement, { kind: 'completion' }>[];
  gains: ArmDifference[];
  losses: ArmDifference[];
}

/** With fewer jobs a p99 is only the slowest one, so it is cited only if the user asked about it. */
const LEAST_JOBS_FOR_P99 = 100;

export function contrastStatements(tables: Tables, allTopics: Topic[]): Statement[] {
  const topics = allTopics.filter(({ metric }) => !WORK_METRICS.includes(metric));
  const leaders = leadingArms(tables.runs);
  const bound = topics.filter(({ isBound }) => isBound);
  // A baseline that drops work is no yardstick for a bound, so the arms that do the work are held against each other.
  if (bound.length > 0 && leaders.length > 1 && !leaders.includes(tables.comparison[0]?.baseline as string)) {
    const told = amongLeaders(tables, topics, leaders);
    if (told.some((each) => each.kind === 'difference' && rankOf(each, bound) < bound.length)) return told;
  }
  return contrast(tables, speedRows(tables, topics, weighedMetrics(allTopics)), topics, leaders);
}

/** The bounded metrics were named before the runs, so they are tested as a family of their own. */
function amongLeaders(all: Tables, topics: Topic[], leaders: string[]): Statement[] {
  const [reference] = leaders as [string];
  const runs = all.runs.filter(({ arm }) => leaders.includes(arm));
  const classes = all.classes.filter(({ arm }) => leaders.includes(arm));
  const tables = { runs, classes, comparison: comparisonRows(runs, reference) };
  const bound = topics.filter(({ isBound }) => isBound);
  const named = classes.filter((row) => bound.some((topic) => (topic.class ?? row.class) === row.class));
  const primary = compareClasses(
    named,
    reference,
    bound.map(({ metric }) => metric),
  );
  const keyFor = (row: Compared): string => keyOf(row) + [row.class, row.metric];
  const retested = new Map(primary.map((row) => [keyFor(row), row]));
  const rows = speedRows(tables, topics, weighedMetrics(topics)).map(
    (row) => retested.get(keyFor(row)) ?? row,
  );
  return contrast(tables, rows, topics, leaders);
}

function contrast(tables: Tables, onSpeed: Compared[], topics: Topic[], leaders: string[]): Statement[] {
  const sides = new ComparedRuns(tables);
  const hasErrorRate = tables.comparison.some(({ metric }) => metric === 'error_rate');
  const onWork = tables.comparison.filter(
    (row) =>
      isDetected(row) &&
      (hasErrorRate ? row.metric === 'error_rate' : UNFINISHED.includes(row.metric as Metric)),
  );
  const erring = new Set(onWork.filter((row) => sides.more(incompleteShare, row) > 0).map(keyOf));
  const differences = listDifferences(onSpeed, sides, erring);

  const accounts = [...new Set(tables.comparison.map(({ arm }) => arm))].map((arm): Account => {
    const pick = (verdict: string): ArmDifference[] =>
      mostTelling(
        differences.filter((each) => each.arm === arm && each.verdict === verdict),
        topics,
      );
    const work = (['worse', 'better'] as const).flatMap((verdict) => {
      const rows = onWork.filter(
        (row) => row.arm === arm && erring.has(keyOf(row)) === (verdict === 'worse'),
      );
      const where = { points: new Set(rows.map(keyOf)).size, swept: sides.swept };
      return rows
        .slice(0, 1)
        .map(({ baseline }) => ({ kind: 'completion' as const, verdict, arm, baseline, ...where }));
    });
    return { arm, work, gains: pick('better'), losses: pick('worse') };
  });
  const told = accounts.filter(({ work, gains, losses }) => work.length + gains.length + losses.length > 0);
  const early = new Set(tables.runs.filter((row) => row.early_retries).map(({ arm }) => arm));
  // An arm that drops work, or retries before Retry-After has passed, is held up only if no other differs.
  const order = (account: Account): number[] => [
    Number(!leaders.includes(account.arm)),
    Number(early.has(account.arm)),
    ...merit(account, topics),
  ];
  const [chosen] = told.sort(
    (a, b) =>
      order(a)
        .map((value, index) => value - (order(b)[index] as number))
        .find(Boolean) ?? 0,
  );
  if (chosen) {
    const isBound = (each: ArmDifference): number => Number(topics[rankOf(each, topics)]?.isBound ?? false);
    const cited = [...chosen.gains, ...chosen.losses].sort((a, b) => isBound(b) - isBound(a));
    // The shares of unfinished work have been given, so this is said only if there is nothing else.
    return cited.length > 0 ? cited : chosen.work;
  }

  const onJobs = tables.comparison.filter(({ metric }) => WORK_METRICS.includes(metric as Metric));
  const detected = onSpeed.filter(isDetected);
  if (onJobs.some(isDetected) || detected.some(isWorthTelling)) return [];
  const runs = tables.comparison.reduce((most, { n }) => Math.max(most, n), 0);
  return [
    detected.length > 0 ? { kind: 'small-differences', under: LEAST_TOLD } : { kind: 'no-difference', runs },
  ];
}

/** The comparisons that may be cited, in the order of their metrics. Classes are never judged by a pooled time. */
function speedRows({ runs, classes, comparison }: Tables, topics: Topic[], family: Metric[]): Compared[] {
  const isThin = summarize(valuesOf(runs, 'completed')).median < LEAST_JOBS_FOR_P99;
  const isPriced = runs.some((row) => row.cost_per_1000 !== undefined);
  const others = OTHER_METRICS.filter(
    (metric) => !(isThin && metric.includes('p99')) && !(isPriced && metric === 'billed_tokens'),
  );
  const metrics = [...new Set([...topics.map(({ metric }) => metric), ...others])];
  const byClass = metrics.filter((metric) => classes.length > 0 && METRICS[metric].unit === 'ms');
  const rows = [
    ...comparison.filter(({ metric }) => !byClass.includes(metric as Metric)),
    ...compareClasses(classes, comparison[0]?.baseline ?? '', family).filter(({ metric }) =>
      byClass.includes(metric as Metric),
    ),
  ];
  return metrics.flatMap((metric) => rows.filter((row) => row.metric === metric));
}

/** The first that was asked about, and the largest unless it only repeats that one. */
function mostTelling(differences: ArmDifference[], topics: Topic[]): ArmDifference[] {
  const [asked] = differences
    .filter((each) => rankOf(each, topics) < topics.length)
    .sort((a, b) => rankOf(a, topics) - rankOf(b, topics) || largestFactor(b) - largestFactor(a));
  if (!asked) return largest(differences, largestFactor);
  const isNews = (each: ArmDifference): boolean =>
    METRICS[each.metric].unit !== METRICS[asked.metric].unit ||
    each.class !== asked.class ||
    (largestFactor(each) > 2 * largestFactor(asked) && largestFactor(asked) < 2);
  return [asked, ...largest(differences.filter(isNews), largestFactor, largestFactor(asked))];
}

/** The place of a difference among the topics, or their number if it is on none. */
function rankOf(difference: ArmDifference, topics: Topic[]): number {
  const index = topics.findIndex(
    (topic) =>
      topic.metric === difference.metric &&
      (topic.class ?? difference.class) === (difference.class ?? topic.class),
  );
  return index < 0 ? topics.length : index;
}

/** Lower is told first: a gain on an earlier topic, a larger gain, more work done at a small price, a larger loss. */
function merit({ work, gains: [gain], losses }: Account, topics: Topic[]): number[] {
  const price = losses.reduce((sum, loss) => sum + Math.log(largestFactor(loss)), 0);
  if (gain) return [rankOf(gain, topics), -largestFactor(gain), price];
  const doesMore = work.some(({ verdict }) => verdict === 'better');
  return [topics.length + (doesMore ? 1 : 2), 0, doesMore ? price : -price];
}

/** Gives the arms that leave the least work undone over the sweep and, among those, degrade the least. */
function leadingArms(runs: Row<'runs'>[]): string[] {
  let arms = groupBy(groupRows(runs), ({ arm }) => arm);
  for (const share of [incompleteShare, degradedShare]) {
    const means = arms.map((groups) => summarize(groups.map(({ rows }) => share(rows))).mean);
    arms = arms.filter((_, index) => (means[index] as number) <= Math.min(...means) + ONE_PERCENT);
  }
  return arms.map(([group]) => group?.arm as string);
}
