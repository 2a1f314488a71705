// Finds, for each arm, class, sweep point and clock of the new folder, the base's runs to hold it against.

import type { ExperimentRecord } from '../../engine/results/manifest.ts';
import { countErrors, errorRateOf } from '../../engine/results/metrics.ts';
import type { Fields, RowKey } from '../../engine/results/tables.ts';
import type { Match, Sides, Subject } from './judge.ts';
import { predecessorFinder } from './replacements.ts';

export type RunRow = RowKey & Fields<'runs'> & { class?: string };

export function matchRuns(records: Sides<ExperimentRecord>, rows: Sides<RunRow[]>): Match[] {
  const earlier = groupBySubject(records.base.name, rows.base);
  const findPredecessor = predecessorFinder({ base: records.base.scenario, new: records.new.scenario });
  return [...groupBySubject(records.new.name, rows.new)].flatMap(([key, { subject, runs }]): Match[] => {
    const same = earlier.get(key);
    if (same) return [{ ...subject, runs: { base: same.runs, new: runs } }];
    const predecessor = findPredecessor(subject);
    const replaced =
      predecessor && earlier.get(subjectKey({ ...predecessor, experiment: records.base.name }));
    if (!replaced) return [];
    const { clock: _, ...replaces } = replaced.subject;
    return [{ ...subject, replaces, runs: { base: replaced.runs, new: runs } }];
  });
}

export function groupBySubject(
  experiment: string,
  rows: RunRow[],
): Map<string, { subject: Subject; runs: RunRow[] }> {
  const groups = new Map<string, { subject: Subject; runs: RunRow[] }>();
  for (const row of rows) {
    const subject = { experiment, arm: row.arm, clock: row.clock, point: sortedPoint(row), class: row.class };
    const key = subjectKey(subject);
    const group = groups.get(key) ?? { subject, runs: [] as RunRow[] };
    group.runs.push(row);
    groups.set(key, group);
  }
  return groups;
}

/** Subjects have the same key if they are the same arm, class, sweep point and clock of one experiment. */
export function subjectKey(subject: Subject): string {
  return JSON.stringify([
    subject.experiment,
    subject.arm,
    subject.clock,
    sortedPoint(subject),
    subject.class,
  ]);
}

/** The order in which a scenario lists its sweeps does not matter. */
export function sortedPoint({ point }: RowKey): Subject['point'] {
  return Object.fromEntries(Object.entries(point).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** Where jobs fail in a warm-up, the match is made again on all jobs, however long each side's warm-up is. */
export function warmupMatches(matches: Match[]): Match[] {
  return matches
    .filter(({ runs }) => failsInWarmup(runs.base) || failsInWarmup(runs.new))
    .map(({ runs, ...subject }) => ({
      ...subject,
      with_warmup: true,
      runs: { base: runs.base.map(withWarmup), new: runs.new.map(withWarmup) },
    }));
}

export function failsInWarmup(runs: Fields<'runs'>[]): boolean {
  return runs.some(({ warmup_errors }) => warmup_errors);
}

/** Gives a run's jobs and errors, with those of its warm-up added. */
export function withWarmup(row: Fields<'runs'>): Fields<'runs'> {
  const { run, seed, jobs = 0, warmup_jobs = 0, warmup_errors = 0 } = row;
  const counts = { jobs: jobs + warmup_jobs, failed: countErrors(row) + warmup_errors };
  return { run, seed, ...counts, error_rate: errorRateOf(counts) };
}
