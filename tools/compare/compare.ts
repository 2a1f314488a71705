// The guard: two result folders in, a verdict out. `docs/commands.md` states its rules.

import { JUDGED_METRICS } from '../../engine/results/derived.ts';
import { isTimed, METRIC_NAMES, type Metric } from '../../engine/results/metrics.ts';
import { InputError, suggest } from '../../lib/input/errors.ts';
import { MIN_RUNS } from '../../lib/stats/difference.ts';
import { compareRuns, errorsRise, LATENCIES, type Sides } from './judge.ts';
import { lineUp } from './lineup.ts';
import type { GuardResult } from './result.ts';
import { describeUnmatched } from './words.ts';

const DEFAULT_THRESHOLD = 0.05;

export interface GuardOptions {
  /** The share of its old value by which a metric may get worse. */
  threshold?: number;
  /** Default: every metric that has a better direction. */
  metric?: string[];
}

export async function compareFolders(dirs: Sides<string>, options: GuardOptions = {}): Promise<GuardResult> {
  const { threshold = DEFAULT_THRESHOLD, metric } = options;
  const metrics = metric ? chosenMetrics(metric) : JUDGED_METRICS;
  const { matches, isNewComplete, ...lineup } = await lineUp(dirs, metrics);
  // Giving up improves nearly every metric, so lost work fails the guard even where nobody asked about it.
  const comparisons = compareRuns(
    matches,
    [...new Set<Metric>([...metrics, 'error_rate'])],
    threshold,
  ).filter((each) => metrics.includes(each.metric) || (each.regression && errorsRise(each)));

  // A guard that could not have failed must not pass.
  const refuse = (reason: string): never => {
    const context = [...lineup.unfinished, ...describeUnmatched(lineup.unmatched, dirs)];
    throw new InputError([reason, ...context].join('\n'));
  };
  const passed = !comparisons.some((each) => each.regression);
  if (passed && matches.every(({ replaces }) => replaces)) {
    refuse(
      `${dirs.base} and ${dirs.new} have no runs in common. Runs are matched by the scenario's name, the arm, the sweep point and the clock.`,
    );
  }
  if (passed && !isNewComplete) refuse('the runs that are missing could hold a regression.');
  const isJudged = (name: string): boolean =>
    comparisons.some((each) => each.metric === name && each.n >= MIN_RUNS);
  const spoiled = metric?.find((name) => isTimed(name as Metric) && !isJudged(name));
  if (passed && spoiled && lineup.spoiled.length > 0)
    refuse(`--metric ${spoiled}: lag spoiled too many runs to judge it. Run both sides on an idle machine.`);
  const absent = metric?.find((name) => !comparisons.some((each) => each.metric === name));
  if (passed && absent) refuse(`--metric ${absent}: no arm has a value for it in both folders.`);
  if (comparisons.every(({ n }) => n < MIN_RUNS)) {
    refuse(`too few runs to detect any change. Run both sides with --runs ${MIN_RUNS} or more.`);
  }
  return { passed, ...dirs, threshold, ...lineup, comparisons };
}

/** A latency brings `error_rate` and `completed` with it, or giving up on slow jobs would pass. */
function chosenMetrics(names: string[]): Metric[] {
  for (const name of names) {
    if (JUDGED_METRICS.includes(name as Metric)) continue;
    throw new InputError(
      METRIC_NAMES.includes(name as Metric)
        ? `--metric ${name}: it is neither better high nor low, so it cannot be judged.`
        : `--metric ${name}: there is no such metric.${suggest(name, JUDGED_METRICS)}`,
    );
  }
  const hasLatency = LATENCIES.some((metric) => names.includes(metric));
  const chosen = hasLatency ? [...names, 'error_rate', 'completed'] : names;
  return JUDGED_METRICS.filter((metric) => chosen.includes(metric));
}
