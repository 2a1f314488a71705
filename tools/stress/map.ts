// Runs a grid of two troubles, to show where each arm holds, fails and stays down.

import type { TroubleName } from '../../engine/scenario/survive.ts';
import { roundUp } from '../../report/figures/chart/axis.ts';
import { freshSeed, Sample } from '../search/sample.ts';
import { calmLevel, isTemporary, partOf, TROUBLES } from '../search/troubles.ts';
import { isBroken, wasRun } from './judge.ts';
import { SEEDS } from './margin.ts';
import { judgeAftermath, watching } from './recovery.ts';
import type { Margin, Standing, StressMap } from './result.ts';
import type { Means } from './stress-arm.ts';
import type { Target } from './target.ts';

const MOST_STEPS = 8;
export const MOST_MAP_POINTS = (MOST_STEPS + 1) ** 2;
const MOST_TRIALS = 4;

export async function runMap(
  targets: Target[],
  troubles: StressMap['troubles'],
  margins: Margin[],
  allowed: number,
  { allow }: Means,
): Promise<StressMap> {
  const [across, up] = troubles;
  const levels = troubles.map((name) => chooseLevels(name, targets, margins)) as StressMap['levels'];
  const trials = Math.max(1, Math.min(MOST_TRIALS, Math.floor(allowed / MOST_MAP_POINTS)));
  // A run that is ended early cannot show whether it would have come back.
  const decidedBy = troubles.some(isTemporary) ? undefined : trials;

  async function mapArm(target: Target): Promise<StressMap['arms'][number]> {
    const seed = freshSeed(target.own.scenario.seed, SEEDS.map);
    const grid = levels[1].map((y) =>
      levels[0].map((x) => new Sample(target, { [across]: x, [up]: y }, seed, decidedBy)),
    );
    await allow(decidedBy ? target : watching(target), allowed).extend(grid.flat(), trials);
    function classify(sample: Sample, column: number, row: number): Standing | null {
      if (!wasRun(sample)) return null;
      const calm = grid[isTemporary(up) ? 0 : row]?.[isTemporary(across) ? 0 : column] as Sample;
      const { down = 0, runs = 1 } = (calm !== sample && judgeAftermath(sample, calm)) || {};
      if (2 * down >= runs) return 'stays-down';
      return isBroken(sample) ? 'fails' : 'holds';
    }
    const standings = grid.map((samples, row) =>
      samples.map((sample, column) => classify(sample, column, row)),
    );
    return { arm: target.arm, standings };
  }
  return { troubles, levels, arms: await Promise.all(targets.map(mapArm)), runs: trials };
}

/** All arms share the levels. They reach well past the middle arm's break, and past where one stays down. */
function chooseLevels(name: TroubleName, targets: Target[], margins: Margin[]): number[] {
  const { rungs, badDay, endsAt } = TROUBLES[name];
  const none = calmLevel(name);
  const own = margins.filter(({ trouble }) => trouble === name);
  const edges = own.map(({ breaks, survives }) => breaks ?? survives).sort((a, b) => a - b);
  const marks = own.flatMap(({ recovers, recovery, required }) => [
    recovers === false && recovery?.after,
    required,
  ]);
  const furthest = Math.max(edges[edges.length >> 1] ?? badDay, ...marks.map((level) => level || none));
  const top = Math.max(...targets.flatMap(({ own }) => own.cells.flatMap(rungs)));
  const reach = Math.min(top, partOf(name, furthest, endsAt ? 2 : 1.2)) - none;
  const round = roundUp(reach / MOST_STEPS);
  const step =
    [0.5, 0.6, 0.8, 1].map((share) => share * round).find((each) => each * MOST_STEPS >= reach) ?? round;
  return Array.from({ length: MOST_STEPS + 1 }, (_, index) => partOf(name, none + step, index)).filter(
    (level) => level <= top,
  );
}
