// Lines two result folders up: what both ran, what only one did, and what differs between their scenarios.

import { tidy } from '../../engine/results/derived.ts';
import { type Change, changesBetween } from '../../engine/results/differences.ts';
import { hasKey, incompleteShare } from '../../engine/results/groups.ts';
import { textIn } from '../../engine/results/local-text.ts';
import {
  type ExperimentRecord,
  type Manifest,
  needsSaying,
  unfinishedNotice,
} from '../../engine/results/manifest.ts';
import { isOfLoad } from '../../engine/results/manifest-warnings.ts';
import type { Metric } from '../../engine/results/metrics.ts';
import { describePoint, type Sweep, tableValue } from '../../engine/results/point.ts';
import type { Premise } from '../../engine/results/premise.ts';
import { readManifestAsWritten } from '../../runner/folder/manifest.ts';
import { readRuns } from '../../runner/folder/runs.ts';
import type { Match, Sides, Subject } from './judge.ts';
import {
  failsInWarmup,
  groupBySubject,
  matchRuns,
  type RunRow,
  sortedPoint,
  warmupMatches,
  withWarmup,
} from './matches.ts';
import { pairExperiments } from './replacements.ts';

export const SIDES = ['base', 'new'] as const;

/** Something that only one folder has. It is compared only on its errors, and only if it replaces another. */
export interface Unmatched {
  only_in: (typeof SIDES)[number];
  kind: 'experiment' | 'arm' | 'sweep point' | 'class' | 'clock' | 'metric';
  name: string;
  experiment: string;
}

export interface Lineup {
  matches: Match[];
  unmatched: Unmatched[];
  changes: (Change & { experiment: string })[];
  unfinished: string[];
  /** Whether the new folder has all the runs that were asked for. */
  isNewComplete: boolean;
  /** Where the new folder's jobs end in error, compared or not, the worst first. */
  failing: (Subject & { error_rate: number })[];
  /** The new folder's. Jobs that arrive within one count for their errors alone, or in formats 1 and 2 not at all. */
  warmups: { experiment: string; ms: number; errors_counted: boolean }[];
  /** How many real runs of each side lag spoiled. Their times are not compared. */
  spoiled: (Sides<number> & { experiment: string })[];
  /** The new folder's experiments in which the horizon cut a run, so that no later job arrived. */
  cut: string[];
  /** What either side rests on, with what `run` said of the new side's log and load. */
  restsOn: Premise[];
  /** The swept values of each experiment, as either side spells them. */
  sweeps: Record<string, Sweep>;
}

export async function lineUp(dirs: Sides<string>, metrics: Metric[]): Promise<Lineup> {
  const manifests = {
    base: await readManifestAsWritten(dirs.base),
    new: await readManifestAsWritten(dirs.new),
  };
  const withTables = ({ experiments }: Manifest): ExperimentRecord[] =>
    experiments.filter(({ status }) => status !== 'waiting');
  const records = { base: withTables(manifests.base), new: withTables(manifests.new) };
  const lineup: Lineup = {
    matches: [],
    unmatched: oneSided('experiment', (side) => records[side].map(({ name }) => name)),
    changes: [],
    failing: [],
    cut: [],
    restsOn: records.new.flatMap(premisesIn),
    sweeps: Object.fromEntries(records.new.map(({ name, scenario }) => [name, scenario.sweep])),
    spoiled: [],
    warmups: records.new
      .map((record) => ({
        experiment: record.name,
        ms: warmupMs(record.scenario),
        errors_counted: !hidesWarmup(manifests.new, record),
      }))
      .filter(({ ms }) => ms > 0),
    isNewComplete: manifests.new.experiments.every(({ status }) => status === 'finished'),
    unfinished: SIDES.flatMap((side) => unfinishedNotice(dirs[side], manifests[side]) ?? []),
  };

  const counterparts = pairExperiments({ base: records.base, new: manifests.new.experiments });
  for (const next of records.new) {
    const base = counterparts.get(next);
    const newRows = await readRows(dirs.new, next);
    lineup.failing.push(...failingIn(next.name, newRows));
    if (newRows.some((row) => row.cut_at_ms !== undefined)) lineup.cut.push(next.name);
    if (!base) continue;
    lineup.restsOn.push(...(base.restsOn ?? []));
    lineup.sweeps[next.name] = spellingsIn({ base, new: next });
    const rows = { base: await readRows(dirs.base, base), new: newRows };
    const matches = matchRuns({ base, new: next }, rows);
    const isMeasured = matches.some(({ clock }) => clock === 'real');
    const changes = changesBetween(
      circumstances(manifests.base, base, next, isMeasured),
      circumstances(manifests.new, next, base, isMeasured),
    );
    lineup.matches.push(...matches);
    if (!hidesWarmup(manifests.base, base) && !hidesWarmup(manifests.new, next))
      lineup.matches.push(...warmupMatches(matches));
    const spoiled = { base: countSpoiled(rows.base), new: countSpoiled(rows.new) };
    if (spoiled.base + spoiled.new > 0) lineup.spoiled.push({ experiment: next.name, ...spoiled });
    lineup.unmatched.push(...unmatchedOf({ base, new: next }, rows, metrics));
    lineup.changes.push(...changes.map((change) => ({ experiment: next.name, ...change })));
  }
  lineup.failing.sort((a, b) => b.error_rate - a.error_rate);
  return lineup;
}

function failingIn(experiment: string, rows: RunRow[]): Lineup['failing'] {
  return [...groupBySubject(experiment, rows).values()]
    .flatMap(({ subject, runs }) => [
      { ...subject, error_rate: tidy(incompleteShare(runs)) },
      ...(failsInWarmup(runs)
        ? [
            {
              ...subject,
              with_warmup: true as const,
              error_rate: tidy(incompleteShare(runs.map(withWarmup))),
            },
          ]
        : []),
    ])
    .filter(({ error_rate }) => error_rate > 0);
}

/** Each class too, since one class's loss can hide in another's gain. */
async function readRows(dir: string, record: ExperimentRecord): Promise<RunRow[]> {
  const { runs, classes } = await readRuns(dir, record);
  const rows = [...runs, ...classes];
  // Format 2 names the runs that lag spoiled in its warnings alone.
  for (const { kind, values } of record.warnings) {
    if (kind !== 'lag' || !values) continue;
    for (const row of rows) {
      if (hasKey(row, { ...values, clock: 'real' }) && values.runs.includes(row.run))
        row.spoiling_lag_ms ??= values.worstMs;
    }
  }
  return rows;
}

/** Formats 1 and 2 did not count the jobs of a warm-up. */
function hidesWarmup({ formatVersion }: Manifest, { scenario }: ExperimentRecord): boolean {
  return formatVersion < 3 && (warmupMs(scenario) > 0 || Object.hasOwn(scenario.sweep, 'warmup'));
}

function warmupMs({ warmup = 0 }: ExperimentRecord['scenario']): number {
  return Number(tableValue(warmup));
}

function countSpoiled(rows: RunRow[]): number {
  return rows.filter((row) => row.class === undefined && row.spoiling_lag_ms !== undefined).length;
}

function premisesIn(record: ExperimentRecord): Premise[] {
  const said = record.warnings.filter(
    (each) => (each.kind === 'trace' || isOfLoad(each)) && needsSaying(record, each),
  );
  return [...(record.restsOn ?? []), ...said.map(({ text }) => ({ text }))];
}

/** One spelling for both sides, so that 1s and 1000ms are one point. */
function spellingsIn(records: Sides<ExperimentRecord>): Sweep {
  const spellings = { ...records.base.scenario.sweep };
  for (const [path, values] of Object.entries(records.new.scenario.sweep))
    spellings[path] = [...values, ...(spellings[path] ?? [])];
  return spellings;
}

function unmatchedOf(
  records: Sides<ExperimentRecord>,
  rows: Sides<RunRow[]>,
  metrics: Metric[],
): Unmatched[] {
  const spellings = spellingsIn(records);
  const namesIn: [Unmatched['kind'], (row: RunRow) => string | string[]][] = [
    ['arm', (row) => row.arm],
    ['sweep point', (row) => describePoint(sortedPoint(row), spellings) || []],
    ['class', (row) => row.class ?? []],
    ['clock', (row) => row.clock],
    ['metric', (row) => metrics.filter((metric) => row[metric] !== undefined)],
  ];
  return namesIn.flatMap(([kind, names]) =>
    oneSided(kind, (side) => rows[side].flatMap(names), records.new.name),
  );
}

function oneSided(
  kind: Unmatched['kind'],
  namesOf: (side: Unmatched['only_in']) => string[],
  within?: string,
): Unmatched[] {
  const names = { base: new Set(namesOf('base')), new: new Set(namesOf('new')) };
  return SIDES.flatMap((side) =>
    [...names[side]]
      .filter((name) => !(names.base.has(name) && names.new.has(name)))
      .map((name) => ({ only_in: side, name, kind, experiment: within ?? name })),
  );
}

/** All that could explain a difference in the runs that both folders have. */
function circumstances(
  manifest: Manifest,
  { scenario, inputs }: ExperimentRecord,
  other: ExperimentRecord,
  isMeasured: boolean,
): unknown {
  const {
    claims: _claims,
    figures: _figures,
    sweep: _sweep,
    restsOn: _restsOn,
    arms,
    question,
    caveat,
    virtualOnly,
    ...rest
  } = scenario;
  return {
    // A translation that was added is no change.
    question: question && textIn('en', question),
    caveat: caveat && textIn('en', caveat),
    virtualOnly: virtualOnly && textIn('en', virtualOnly),
    ...rest,
    arms: Object.fromEntries(
      Object.entries(arms)
        .filter(([name]) => Object.hasOwn(other.scenario.arms, name))
        .map(([name, { label: _label, ...arm }]) => [name, arm]),
    ),
    sha256: Object.fromEntries(Object.entries(inputs).map(([file, hash]) => [file, hash.slice(0, 12)])),
    package: manifest.package,
    ...(isMeasured && { node: manifest.node, machine: manifest.machine }),
  };
}
