// One experiment's results, as the figures and the page need it.

import { type Group, groupRows, keyOf, mainClockOf } from '../../../engine/results/groups.ts';
import type { ExperimentRecord } from '../../../engine/results/manifest.ts';
import { isAt, type Point, pointsOf } from '../../../engine/results/point.ts';
import type { ClaimRow, ClockName, Row, RunTables } from '../../../engine/results/tables.ts';
import { namedIn, settingsOf } from '../../wording/labels.ts';
import type { Named } from '../../wording/wording.ts';
import type { StyledArm } from './arms.ts';
import type { RowSource } from './recorded-rows.ts';

export const CLOCKS: ClockName[] = ['virtual', 'real'];

type Runs = Group<Row<'runs'>>;

export class Experiment {
  /** Each `--set` that changed what was run. */
  readonly settings: string[];
  readonly points: Point[];
  readonly mainClock: ClockName;
  readonly claims: ClaimRow[];
  readonly groups: Runs[];
  readonly classRows: Row<'classes'>[];
  readonly providerRows: Row<'providers'>[];
  private readonly byKey: Map<string, Runs>;

  constructor(
    readonly record: ExperimentRecord,
    readonly arms: StyledArm[],
    { runs, classes, providers = [], claims }: RunTables & { claims: ClaimRow[] },
    readonly recorded: RowSource,
  ) {
    this.settings = settingsOf(record);
    this.claims = claims;
    this.groups = groupRows(runs);
    this.classRows = classes;
    this.providerRows = providers;
    this.byKey = new Map(this.groups.map((group) => [keyOf(group), group]));
    this.points = pointsOf(this.groups);
    this.mainClock = mainClockOf(this.groups);
  }

  runsOf(point: Point, arm: { name: string }, clock: ClockName = this.mainClock): Row<'runs'>[] {
    return this.byKey.get(keyOf({ point, arm: arm.name, clock }))?.rows ?? [];
  }

  /** The first point with these values, or else the first of all, since `--set` can replace a sweep. */
  pointAt(wanted: Point = {}): Point {
    return this.points.find((point) => isAt(point, wanted)) ?? (this.points[0] as Point);
  }

  classNamed(name: string): Named {
    return namedIn(this.record, 'workload.classes', name);
  }

  limitsOf(point: Point, arm: StyledArm): { concurrency?: number; rpm?: number; tpm?: number } {
    return this.record.limits.find((limit) => limit.arm === arm.name && isAt(limit.point, point)) ?? {};
  }
}
