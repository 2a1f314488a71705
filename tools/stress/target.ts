// One arm under stress. Its settings are levels of trouble, so the samples and budgets of a search serve it too.

import { isAt, type Point } from '../../engine/results/point.ts';
import type { Expectation } from '../../engine/scenario/expectation.ts';
import type { Loader } from '../../engine/scenario/loader.ts';
import { type Cell, type Plan, planOf } from '../../engine/scenario/plan.ts';
import type { Source } from '../../engine/scenario/source.ts';
import { TROUBLE_NAMES, type TroubleLevels, type TroubleName } from '../../engine/scenario/survive.ts';
import { atPoint, sweepPoints } from '../../engine/scenario/sweep.ts';
import { statedConstraints } from '../search/constraints.ts';
import { limitsErrors } from '../search/implied.ts';
import type { Testbed } from '../search/testbed.ts';
import { TROUBLES, withTrouble } from '../search/troubles.ts';

/** An arm that fails its jobs quickly keeps any bound on time or cost, so one with no bound on errors gets this. */
export const DEFAULT_EXPECTATION = { metric: 'error_rate', max: '1%' } as const;

export interface Target extends Testbed {
  arm: string;
  /** The scenario has expectations for this arm. */
  isExpected: boolean;
  /** The arm is also held to `DEFAULT_EXPECTATION`. */
  hasDefault: boolean;
  /** These are the troubles that apply at some sweep point. */
  troubles: TroubleName[];
  /** Gives the scenario at one sweep point, as it would be written with this trouble. */
  rawWith(levels: TroubleLevels, cell: number): Source['raw'];
}

/** `alone` is the plan of a scenario that holds one arm, with no overrides. */
export function buildTarget(alone: Plan, loader: Loader): Target {
  const { source, cells, scenario } = alone;
  const hasDefault = !statedConstraints(alone).some(limitsErrors);
  const expect: Expectation[] = [...scenario.expect, ...(hasDefault ? [DEFAULT_EXPECTATION] : [])];
  const own = { ...alone, scenario: { ...scenario, expect } };
  const points = sweepPoints(scenario.sweep, source.locate);
  const { sweep, survive, controls, ...plain } = source.raw;

  function rawWith(levels: TroubleLevels, index: number): Source['raw'] {
    const cell = cells[index] as Cell;
    const here = expect.filter(({ at = {} }) => isAt(cell.point, at)).map(({ at, ...rest }) => rest);
    return {
      ...withTrouble(atPoint(plain, points[index] as Point, source.locate), cell, levels),
      expect: here,
    };
  }

  async function planWith(levels: Point): Promise<Plan> {
    const plans = await Promise.all(
      cells.map((_, index) => planOf({ ...source, raw: rawWith(levels, index) }, {}, loader)),
    );
    const troubled = plans.map((plan, index) => ({ ...plan.cells[0], point: cells[index]?.point }) as Cell);
    return { ...own, cells: troubled, restsOn: plans.flatMap(({ restsOn }) => restsOn) };
  }

  return {
    arm: (cells[0] as Cell).armName,
    own,
    constraints: statedConstraints(own),
    isExpected: scenario.expect.length > 0,
    hasDefault,
    troubles: TROUBLE_NAMES.filter((name) => cells.some((cell) => !TROUBLES[name].obstacle(cell))),
    rawWith,
    planWith,
  };
}
