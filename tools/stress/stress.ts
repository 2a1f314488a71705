// A whole stress test: each arm with no trouble, then under each trouble, then under pairs of them.

import type { Executor } from '../../engine/executor.ts';
import type { Cell } from '../../engine/scenario/plan.ts';
import { requiredLevels, TROUBLE_NAMES, type TroubleName } from '../../engine/scenario/survive.ts';
import { InputError, suggest } from '../../lib/input/errors.ts';
import { Budget, jobsPerTrial } from '../search/budget.ts';
import { listGrounds } from '../search/grounds.ts';
import { Sample } from '../search/sample.ts';
import { spanOf, struckProvider, TROUBLES } from '../search/troubles.ts';
import { Breaks } from './breaks.ts';
import { isBroken, measureLatency } from './judge.ts';
import type { StressPlan } from './load.ts';
import { MOST_MAP_POINTS, runMap } from './map.ts';
import type { Margin, StressedArm, StressMap, StressResult } from './result.ts';
import { findPairs, type Means, stressWith } from './stress-arm.ts';
import type { Target } from './target.ts';

/** Two cores run about this many jobs in half a minute. */
const USUAL_JOBS = 2_400_000;
/** These are trials for each arm and trouble. With fewer than `fewest`, the edge itself is not found. */
const TRIALS = { fewest: 25, usualLeast: 70, usualMost: 700 };
/** These are shares of an arm's trials. */
const SHARES = { calm: 0.1, pairs: 0.12, map: 0.25 };

export interface StressChoices {
  only?: string[];
  map?: string[];
  budget?: number;
}

/** The choices, checked and with their defaults. */
export interface StressScope {
  troubles: TroubleName[];
  map?: StressMap['troubles'];
  budget: number;
}

export interface Stressing {
  result: StressResult;
  breaks: Breaks;
}

export function chooseScope({ targets }: StressPlan, { only, map, budget }: StressChoices): StressScope {
  const named = [...(only ?? TROUBLE_NAMES), ...(map ?? [])].map(readTrouble);
  const troubles = TROUBLE_NAMES.filter(
    (name) => named.includes(name) || (name === 'outage-of-all' && named.includes('outage')),
  );
  const pair = map?.map(readTrouble) as StressScope['map'];
  if (pair && (pair.length !== 2 || pair[0] === pair[1]))
    throw new InputError('a map takes two different troubles, such as growth,outage.');
  for (const name of pair ?? []) {
    const reason = findObstacle(targets, name);
    if (reason) throw new InputError(`${name} cannot be mapped, since ${reason}.`);
  }
  let [searches, jobs, points] = [0, 0, 0];
  for (const { own, troubles: applying } of targets) {
    const count = Math.max(1, applying.filter((name) => troubles.includes(name)).length);
    searches += count * own.cells.length;
    jobs += count * jobsPerTrial(own);
    points += pair ? MOST_MAP_POINTS * own.cells.length : 0;
  }
  const least = searches * TRIALS.fewest + points;
  if (budget !== undefined && budget < least) {
    throw new InputError(
      `a budget of ${budget} runs is too small for these arms and troubles. Give it at least ${least}, or choose fewer troubles.`,
    );
  }
  const usual = Math.min(TRIALS.usualMost, Math.max(TRIALS.usualLeast, Math.floor(USUAL_JOBS / jobs)));
  return { troubles, map: pair, budget: budget ?? searches * usual + 2 * points };
}

function readTrouble(text: string): TroubleName {
  const name = TROUBLE_NAMES.find((each) => each === text.trim().toLowerCase());
  if (name) return name;
  throw new InputError(`there is no trouble "${text}".${suggest(text, TROUBLE_NAMES)}`);
}

/** Says why a trouble applies to no arm, if it does not. */
function findObstacle(targets: Target[], name: TroubleName): string | false {
  const isUsed = targets.some(({ troubles }) => troubles.includes(name));
  return !isUsed && TROUBLES[name].obstacle(targets[0]?.own.cells[0] as Cell);
}

export async function stress(plan: StressPlan, execute: Executor, scope: StressScope): Promise<Stressing> {
  const { whole, targets, realArms } = plan;
  const budgets: [Budget, cells: number][] = [];
  const spent = (): number => budgets.reduce((sum, [budget, cells]) => sum + budget.spent * cells, 0);
  const means: Means = {
    breaks: new Breaks(targets.map(({ arm }) => arm)),
    allow(testbed, trials) {
      const { length } = testbed.own.cells;
      const budget = new Budget(testbed, execute, trials * length);
      budgets.push([budget, length]);
      return budget;
    },
  };
  const cellsIn = (some: Target[]): number => some.reduce((sum, { own }) => sum + own.cells.length, 0);
  const share = scope.budget / cellsIn(targets);
  const forMap = scope.map ? Math.max(MOST_MAP_POINTS, Math.floor(share * SHARES.map)) : 0;
  const calmTrials = Math.min(whole.scenario.runs, Math.ceil((share - forMap) * SHARES.calm));
  const calms = await Promise.all(targets.map((target) => runCalm(target, calmTrials, means)));
  // An arm that fails with no trouble leaves its runs to the others.
  const sound = targets.filter((_, index) => !isBroken(calms[index] as Sample));
  const left = scope.budget - spent() - forMap * cellsIn(targets);
  const forEach = Math.floor(Math.min(left / cellsIn(sound), 1.25 * share));
  const required = requiredLevels(whole.scenario.survive);
  const isAnyExpected = whole.scenario.expect.length > 0;

  async function stressArm(target: Target, index: number): Promise<[StressedArm, Margin[]]> {
    const guarded = target.isExpected || !isAnyExpected;
    const arm = { arm: target.arm, guarded, defaulted: target.hasDefault, pairs: [], pairsTried: 0 };
    if (!sound.includes(target))
      return [
        { ...arm, failsUntroubled: means.breaks.add(target, calms[index] as Sample, 'untroubled') },
        [],
      ];
    const troubles = scope.troubles.filter((name) => target.troubles.includes(name));
    const forPairs = troubles.length > 1 ? Math.floor(forEach * SHARES.pairs) : 0;
    const trials = Math.floor((forEach - forPairs) / troubles.length);
    const margins = await Promise.all(
      troubles.map((name) => stressWith(target, name, guarded ? required[name] : undefined, trials, means)),
    );
    const boundsWaits = target.constraints.some(({ unit, metric }) => unit === 'ms' || metric === 'goodput');
    const unboundedLatencyP95Ms = boundsWaits ? undefined : measureLatency(calms[index] as Sample);
    return [
      { ...arm, unboundedLatencyP95Ms, ...(await findPairs(target, margins, forPairs, means)) },
      margins,
    ];
  }

  const found = await Promise.all(targets.map(stressArm));
  const [arms, margins] = [found.map(([arm]) => arm), found.flatMap(([, each]) => each)];
  const map = scope.map && (await runMap(targets, scope.map, margins, forMap, means));
  const grounds = await Promise.all(
    targets.map((target, index) =>
      listGrounds(target, {}, calms[index]?.setAside ? undefined : calms[index]),
    ),
  );
  const isHeld = isAnyExpected || Object.keys(required).length > 0;
  const cells = targets.flatMap(({ own }) => own.cells);
  const result: StressResult = {
    name: whole.name,
    passed:
      !arms.some(({ guarded, failsUntroubled }) => isHeld && guarded && failsUntroubled) &&
      margins.every(({ met }) => met !== false),
    margins,
    arms,
    required,
    leftOut: scope.troubles.flatMap((trouble) => {
      const reason = findObstacle(targets, trouble);
      return reason && (trouble !== 'outage-of-all' || required[trouble]) ? { trouble, reason } : [];
    }),
    realArms,
    spanMs: spanOf(cells[0] as Cell).ms,
    struck: [
      ...new Set(
        cells.filter(({ providers }) => providers.length > 1).map((cell) => struckProvider(cell).name),
      ),
    ],
    map,
    warnings: grounds.flatMap(({ warnings }) => warnings).filter(({ kind }) => kind !== 'few-runs'),
    restsOn: whole.restsOn,
    runs: spent(),
    budget: scope.budget,
  };
  return { result, breaks: means.breaks };
}

/** These are the runs that `run` makes, or the first of them. */
async function runCalm(target: Target, trials: number, { allow }: Means): Promise<Sample> {
  const sample = new Sample(target, {}, target.own.scenario.seed);
  await allow(target, trials).extend([sample], trials);
  return sample;
}
