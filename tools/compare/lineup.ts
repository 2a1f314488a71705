// Lines two result folders up: what both ran, what only one did, and what differs between their scenarios.

import { tidy } from '../../engine/results/derived.ts';
import { type Change, changesBetween } from '../../engine/results/differences.ts';
import { incompleteShare } from '../../engine/results/groups.ts';
import { textIn } from '../../engine/results/local-text.ts';
import { type ExperimentRecord, type Manifest, unfinishedNotice } from '../../engine/results/manifest.ts';
import type { Metric } from '../../engine/results/metrics.ts';
import { describePoint, tableValue } from '../../engine/results/point.ts';
import type { Fields, RowKey } from '../../engine/results/tables.ts';
import { readManifest } from '../../runner/folder/manifest.ts';
import { readRuns } from '../../runner/folder/runs.ts';
import type { Match, Sides, Subject } from './judge.ts';

export const SIDES = ['base', 'new'] as const;

/** Something that only one folder has, and that is therefore not compared. */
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
  /** Where the new folder's jobs end in error, compared or not, the worst first. */
  failing: (Subject & { error_rate: number })[];
  /** The new folder's. Jobs that arrive within one are in no figure. */
  warmups: { experiment: string; ms: number }[];
  /** The new folder's experiments in which the horizon cut a run, so that no later job arrived. */
  cut: string[];
}

type RunRow = RowKey & Fields<'runs'> & { class?: string };

export async function lineUp(dirs: Sides<string>, metrics: Metric[]): Promise<Lineup> {
  const manifests = { base: await readManifest(dirs.base), new: await readManifest(dirs.new) };
  const withTables = ({ experiments }: Manifest): ExperimentRecord[] =>
    experiments.filter(({ status }) => status !== 'waiting');
  const records = { base: withTables(manifests.base), new: withTables(manifests.new) };
  const lineup: Lineup = {
    matches: [],
    unmatched: oneSided('experiment', (side) => records[side].map(({ name }) => name)),
    changes: [],
    failing: [],
    cut: [],
    warmups: records.new
      .map(({ name, scenario }) => ({ experiment: name, ms: Number(tableValue(scenario.warmup ?? 0)) }))
      .filter(({ ms }) => ms > 0),
    unfinished: SIDES.flatMap((side) => unfinishedNotice(dirs[side], manifests[side]) ?? []),
  };

  for (const next of records.new) {
    const base = records.base.find(({ name }) => name === next.name);
    const newRows = await readRows(dirs.new, next);
    lineup.failing.push(...failingIn(next.name, newRows));
    if (newRows.some((row) => row.cut_at_ms !== undefined)) lineup.cut.push(next.name);
    if (!base) continue;
    const rows = { base: await readRows(dirs.base, base), new: newRows };
    const matches = matchesOf(next.name, rows);
    const isMeasured = matches.some(({ clock }) => clock === 'real');
    const changes = changesBetween(
      circumstances(manifests.base, base, next, isMeasured),
      circumstances(manifests.new, next, base, isMeasured),
    );
    lineup.matches.push(...matches);
    lineup.unmatched.push(...unmatchedOf({ base, new: next }, rows, metrics));
    lineup.changes.push(...changes.map((change) => ({ experiment: next.name, ...change })));
  }
  lineup.failing.sort((a, b) => b.error_rate - a.error_rate);
  return lineup;
}

function failingIn(experiment: string, rows: RunRow[]): Lineup['failing'] {
  return matchesOf(experiment, { base: rows, new: rows })
    .map(({ runs, ...subject }) => ({ ...subject, error_rate: tidy(incompleteShare(runs.new)) }))
    .filter(({ error_rate }) => error_rate > 0);
}

/** Each class too, since one class's loss can hide in another's gain. */
async function readRows(dir: string, record: ExperimentRecord): Promise<RunRow[]> {
  const { runs, classes } = await readRuns(dir, record);
  return [...runs, ...classes];
}

/** The order in which a scenario lists its sweeps does not matter. */
function sortedPoint({ point }: RowKey): Subject['point'] {
  return Object.fromEntries(Object.entries(point).sort(([a], [b]) => (a < b ? -1 : 1)));
}

function matchesOf(experiment: string, rows: Sides<RunRow[]>): Match[] {
  const matches = new Map<string, Match>();
  for (const side of SIDES.toReversed()) {
    for (const row of rows[side]) {
      const subject = {
        experiment,
        arm: row.arm,
        clock: row.clock,
        point: sortedPoint(row),
        class: row.class,
      };
      const key = JSON.stringify(subject);
      const match = matches.get(key) ?? { ...subject, runs: { base: [], new: [] } };
      match.runs[side].push(row);
      matches.set(key, match);
    }
  }
  return [...matches.values()].filter(({ runs }) => runs.base.length > 0 && runs.new.length > 0);
}

function unmatchedOf(
  records: Sides<ExperimentRecord>,
  rows: Sides<RunRow[]>,
  metrics: Metric[],
): Unmatched[] {
  // One spelling for both sides, so that 1s and 1000ms are one point.
  const spellings = { ...records.base.scenario.sweep };
  for (const [path, values] of Object.entries(records.new.scenario.sweep))
    spellings[path] = [...values, ...(spellings[path] ?? [])];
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
