import { byCell, type RunId, runsOf } from '../../engine/executor.ts';
import { clocksOf, isModule } from '../../engine/scenario/client-shape.ts';
import type { Cell, Plan } from '../../engine/scenario/plan.ts';
import { InputError } from '../../lib/input/errors.ts';
import { formatValue } from '../../lib/results/format.ts';
import type { Warning } from '../../lib/results/manifest.ts';
import type { Metrics } from '../../lib/results/metrics.ts';
import { nameArm } from '../../lib/results/point.ts';
import { runRecorded } from '../folder/detail.ts';
import type { Journal } from '../folder/journal.ts';
import type { ClockChoice } from '../folder/new-manifest.ts';
import { isSpoiled } from '../stages/lag.ts';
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
  const leaveOut = (text: string): number => choice.leftOut.push({ kind: 'left-out', text });
  if (clock === 'virtual') return choice;
  if (scenario.virtualOnly) {
    leaveOut(`Left out of the real runs: ${scenario.virtualOnly}.`);
    return choice;
  }

  const tooLong: string[] = [];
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
      tooLong.push(`${nameArm(cell.armName, cell.point, scenario.sweep)} takes ${formatValue(wallMs, 'ms')}`);
    }
  }
  if (tooLong.length > 0) {
    leaveOut(
      `Left out of the real runs, being over ${formatValue(realUnderMs, 'ms')}: ${tooLong.join('; ')}.`,
    );
  }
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
      const { lag, metrics } = journal.saved(id);
      return lag && isSpoiled(lag, metrics.wall_ms ?? 0) ? { ...id, lagMs: lag.worstMs } : [];
    });
    const [first] = spoiled;
    if (!first) return [];
    const arm = nameArm(first.cell.armName, first.cell.point, scenario.sweep);
    const worst = formatValue(Math.max(...spoiled.map(({ lagMs }) => lagMs)), 'ms');
    const runs = `${spoiled.length === 1 ? 'run' : 'runs'} ${spoiled.map(({ run }) => run).join(', ')}`;
    const text = `Event-loop lag of up to ${worst} spoiled real ${runs} of ${arm}, whose times may be too long. Repeat this experiment alone, on an idle machine.`;
    return [{ kind: 'lag', text }];
  });
}
