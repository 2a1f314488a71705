// Finds the stored run that `explain` is asked about, and the cell that replays it.

import { resolve } from 'node:path';
import { medianByWall } from '../../engine/results/groups.ts';
import type { ExperimentRecord } from '../../engine/results/manifest.ts';
import { isAt, type Point, type SweptValue, tableValue } from '../../engine/results/point.ts';
import type { Row } from '../../engine/results/tables.ts';
import { baselineOf } from '../../engine/scenario/baseline.ts';
import type { Cell } from '../../engine/scenario/plan.ts';
import { sourceOf } from '../../engine/scenario/source.ts';
import { InputError, suggest } from '../../lib/input/errors.ts';
import { loadPlan } from '../scenario/load.ts';
import { readManifest } from './manifest.ts';
import { readTable } from './tables.ts';

export interface RunQuery {
  arm?: string;
  run?: number;
  /** Each is `PATH=VALUE`. */
  at?: string[];
}

export interface StoredRun {
  record: ExperimentRecord;
  cell: Cell;
  row: Row<'runs'>;
  /** The traces and client modules that are not what they were. */
  changedInputs: string[];
}

export async function findRun(dir: string, experiment: string, query: RunQuery): Promise<StoredRun> {
  const { experiments } = await readManifest(dir);
  const record = experiments.find(({ name }) => name === experiment);
  if (!record)
    throw unknown(
      `${dir} has no experiment`,
      experiment,
      experiments.map(({ name }) => name),
    );
  if (record.status === 'waiting')
    throw new InputError(`${experiment} has no runs yet. Finish ${dir} with --resume.`);

  const arms = Object.keys(record.scenario.arms);
  const baseline = baselineOf(record.scenario);
  const arm = query.arm ?? baseline;
  if (!arms.includes(arm)) throw unknown(`${experiment} has no arm`, arm, arms);
  const point = pointOf(record, query.at ?? []);
  const atPoint = (await readTable(dir, record, 'runs')).filter(
    (row) => row.clock === 'virtual' && isAt(row.point, point),
  );
  const rows = atPoint.filter((row) => row.arm === arm);
  if (rows.length === 0)
    throw new InputError(`${experiment} has no virtual runs, and only those can be replayed.`);
  const ofBaseline = atPoint.filter((row) => row.arm === baseline);
  const wanted = query.run ?? medianByWall(ofBaseline, (each) => each).run;
  const row = rows.find(({ run }) => run === wanted);
  if (!row) throw new InputError(`${experiment} has no run ${query.run}: its runs are 1 to ${rows.length}.`);

  // After a --set, a claim may name a sweep value that was not run. A replay has no use for claims.
  const plan = await loadPlan(
    sourceOf({ ...record.scenario, claims: [] }, experiment, resolve(dir, record.source?.directory ?? '.')),
  );
  return {
    record,
    cell: plan.cells.find((cell) => cell.armName === arm && isAt(cell.point, point)) as Cell,
    row,
    changedInputs: Object.keys(record.inputs).filter((file) => record.inputs[file] !== plan.inputs[file]),
  };
}

function pointOf({ name, scenario: { sweep } }: ExperimentRecord, settings: string[]): Point {
  const point = Object.fromEntries(
    Object.entries(sweep).map(([path, [first]]) => [path, first as SweptValue]),
  );
  for (const setting of settings) {
    const [, path, value] = /^(.+?)=(.+)$/.exec(setting) ?? [];
    if (!path || !value)
      throw new InputError(`--at ${setting}: write PATH=VALUE, as in provider.tokenDelay=20ms`);
    const values = Object.hasOwn(sweep, path) ? sweep[path] : undefined;
    if (!values) throw unknown(`${name} does not sweep`, path, Object.keys(sweep));
    const found = values.find((each) => String(tableValue(each)) === String(tableValue(value)));
    if (found === undefined) throw unknown(`${path} was not run at`, value, values.map(String));
    point[path] = found;
  }
  return point;
}

function unknown(opening: string, name: string, valid: string[]): InputError {
  return new InputError(`${opening} "${name}".${suggest(name, valid)}`);
}
