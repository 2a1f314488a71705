// One experiment of a result folder, as the figures and the page need it.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Group, groupRows, keyOf, mainClockOf } from '../../lib/results/groups.ts';
import { CLAIMS_FILE, type ExperimentRecord, type Manifest } from '../../lib/results/manifest.ts';
import { isAt, type Point, pointsOf } from '../../lib/results/point.ts';
import type { ClaimRow, ClockName, Row } from '../../lib/results/tables.ts';
import { readRuns } from '../../runner/folder/runs.ts';
import { readClaims, scanTable } from '../../runner/folder/tables.ts';
import { type Arm, styleArms } from './arms.ts';

export const CLOCKS: ClockName[] = ['virtual', 'real'];

type Runs = Group<Row<'runs'>>;

export class Experiment {
  readonly points: Point[];
  readonly mainClock: ClockName;
  private readonly byKey: Map<string, Runs>;

  private constructor(
    readonly dir: string,
    readonly record: ExperimentRecord,
    readonly arms: Arm[],
    readonly claims: ClaimRow[],
    readonly groups: Runs[],
    readonly classRows: Row<'classes'>[],
  ) {
    this.byKey = new Map(groups.map((group) => [keyOf(group), group]));
    this.points = pointsOf(groups);
    this.mainClock = mainClockOf(groups);
  }

  static async read(
    dir: string,
    record: ExperimentRecord,
    arms: Arm[],
    claims: ClaimRow[],
  ): Promise<Experiment> {
    const { runs, classes } = await readRuns(dir, record);
    // The figures summarise the runs themselves, but the page offers this table, so it must be sound.
    await scanTable(dir, record, 'summary', () => {});
    return new Experiment(dir, record, arms, claims, groupRows(runs), classes);
  }

  runsOf(point: Point, arm: Arm, clock: ClockName = this.mainClock): Row<'runs'>[] {
    return this.byKey.get(keyOf({ point, arm: arm.name, clock }))?.rows ?? [];
  }

  /** The first point with these values, or else the first of all, since `--set` can replace a sweep. */
  pointAt(wanted: Point = {}): Point {
    return this.points.find((point) => isAt(point, wanted)) ?? (this.points[0] as Point);
  }

  limitsOf(point: Point, arm: Arm): { concurrency?: number; rpm?: number; tpm?: number } {
    return this.record.limits.find((limit) => limit.arm === arm.name && isAt(limit.point, point)) ?? {};
  }
}

/** Those that have tables. */
export async function readExperiments(
  dir: string,
  { finished, experiments }: Manifest,
): Promise<Experiment[]> {
  const claims = finished || existsSync(join(dir, CLAIMS_FILE)) ? await readClaims(dir) : [];
  const arms = styleArms(experiments);
  const read: Experiment[] = [];
  for (const [index, record] of experiments.entries()) {
    if (record.status === 'waiting') continue;
    const own = claims.filter(({ experiment }) => experiment === record.name);
    read.push(await Experiment.read(dir, record, arms[index] as Arm[], own));
  }
  return read;
}
