import { byCell, type RunId, runsOf } from '../../engine/executor.ts';
import { makeWarning } from '../../engine/judge/warning.ts';
import { textIn } from '../../engine/results/local-text.ts';
import type { Warning } from '../../engine/results/manifest-warnings.ts';
import type { Metrics } from '../../engine/results/metrics.ts';
import type { Point } from '../../engine/results/point.ts';
import { clocksOf, isModule } from '../../engine/scenario/client-shape.ts';
import type { Cell, Plan } from '../../engine/scenario/plan.ts';
import { InputError } from '../../lib/input/errors.ts';
import { runRecorded } from '../folder/detail.ts';
import type { Journal } from '../folder/journal.ts';
import type { ClockChoice } from '../folder/new-manifest.ts';
import type { Pool } from './pool.ts';
import { follow, type Timetable } from './timetable.ts';

/** Which of an experiment's runs are made on the real clock, and why the others are not. */
export interface RealChoice {
  due: RunId[];
  /** What the virtual clock gave, where it could run the cell. */
  expected: Map<Cell, Metrics>;
  leftOut: Warning[];
}

export async function chooseRealRuns(
  { cells, scenario }: Plan,
  { clock, realRuns, realUnderMs }: ClockChoice,
  pool: Pool,
  journal: Journal,
): Promise<RealChoice> {
  const choice: RealChoice = { due: [], expected: new Map(), leftOut: [] };
  if (clock === 'virtual') return choice;
  if (scenario.virtualOnly) {
    choice.leftOut.push(
      makeWarning('left-out', { reason: textIn('en', scenario.virtualOnly) }, scenario.sweep),
    );
    return choice;
  }

  const tooLong: { arm: string; point: Point; wallMs: number }[] = [];
  for (const cell of cells) {
    const metrics =
      clock === 'real'
        ? await rehearse(cell, pool)
        : journal.saved(journal.medianRun(runsOf(cell, 'virtual', scenario.runs))).metrics;
    const wallMs = metrics?.wall_ms ?? 0;
    if (metrics) choice.expected.set(cell, metrics);
    if (clock === 'real' || wallMs < realUnderMs) {
      for (const id of runsOf(cell, 'real', clock === 'real' ? scenario.runs : realRuns)) choice.due.push(id);
    } else {
      tooLong.push({ arm: cell.armName, point: cell.point, wallMs });
    }
  }
  if (tooLong.length > 0)
    choice.leftOut.push(makeWarning('left-out', { underMs: realUnderMs, tooLong }, scenario.sweep));
  return choice;
}

/**
 * Only the timetable needs a rehearsal. A module may do what virtual time cannot cover, which is no reason
 * not to run it; any other complaint about it comes again in its real run.
 */
async function rehearse(cell: Cell, pool: Pool): Promise<Metrics | undefined> {
  const { client } = cell.arm;
  if (!clocksOf(client).includes('virtual')) return undefined;
  return pool.run({ cell, clock: 'virtual', run: 1 }).then(
    ({ metrics }) => metrics,
    (error) => (isModule(client) && error instanceof InputError ? undefined : Promise.reject(error)),
  );
}

export function makeRealRuns(
  starts: Timetable<RunId>['starts'],
  journal: Journal,
  signal: AbortSignal,
  onRun: () => void,
): Map<RunId, Promise<void>> {
  return follow(starts, signal, async (id) => {
    // Every run's detail is recorded: which is the median is not known yet, and a real run cannot be replayed.
    journal.add(id, { ...(await runRecorded(id, journal.detailStem(id), signal)), recorded: true });
    onRun();
  });
}

export function lagWarnings({ scenario }: Plan, made: RunId[], journal: Journal): Warning[] {
  return byCell(made).flatMap((ids): Warning[] => {
    const spoiled = ids.flatMap((id) => {
      const lagMs = journal.saved(id).metrics.spoiling_lag_ms;
      return lagMs === undefined ? [] : { ...id, lagMs };
    });
    const [first] = spoiled;
    if (!first) return [];
    const { armName: arm, point } = first.cell;
    const worstMs = Math.max(...spoiled.map(({ lagMs }) => lagMs));
    return [makeWarning('lag', { arm, point, runs: spoiled.map(({ run }) => run), worstMs }, scenario.sweep)];
  });
}
