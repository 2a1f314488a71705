// The part of a finding that says how the expectations fared.

import type { Statement } from '../results/finding.ts';
import { groupBy } from '../results/groups.ts';
import { type Point, pointsOf } from '../results/point.ts';
import { type Check, isMetWithCaveat } from './expectations.ts';

const MOST_BOUNDS = 4;
const MOST_HOLDS = 3;

/** A statement for each bound, the failed ones first, and then where in a sweep they all hold. */
export function expectationStatements(checks: Check[]): Statement[] {
  const bounds = groupBy(checks, ({ metric, class: name, min, max, over }) => [metric, name, min, max, over])
    .map((group) => ({ group, worst: group.reduce((one, other) => (isWorse(other, one) ? other : one)) }))
    .sort((a, b) => gravity(b.worst) - gravity(a.worst));
  const rest = bounds.splice(bounds.length > MOST_BOUNDS + 1 ? MOST_BOUNDS : bounds.length);
  const told = bounds.map(({ group, worst }): Statement => {
    const failed = group.filter(({ passed }) => !passed);
    const arms = new Set(group.map(({ arm }) => arm));
    for (const { arm } of failed) arms.delete(arm);
    const heldBy = [...arms] as string[];
    return {
      kind: 'expectation',
      check: checks.indexOf(worst),
      failed: failed.length,
      checks: group.length,
      heldBy,
    };
  });
  const failed = rest.filter(({ worst }) => !worst.passed).length;
  if (rest.length > 0) told.push({ kind: 'more-expectations', met: rest.length - failed, failed });
  return [...told, ...holds(checks)];
}

/** Arms that meet their expectations at the same points share a statement. Those that meet them somewhere lead. */
function holds(checks: Check[]): Statement[] {
  const placed = checks.filter((check): check is Check & { arm: string; point: Point } => !!check.arm);
  const arms = groupBy(placed, ({ arm }) => arm).map((own) => {
    const atPoints = groupBy(own, ({ point }) => point);
    const met = atPoints.filter((each) => each.every(({ passed }) => passed));
    return { arm: own[0]?.arm as string, points: pointsOf(met.flat()), swept: atPoints.length };
  });
  const swept = arms.filter((each) => each.swept > 1);
  if (swept.every(({ points, swept }) => points.length === swept)) return [];
  return groupBy(swept, ({ points, swept }) => [points, swept])
    .map((group) => {
      const [{ points, swept }] = group as [(typeof arms)[number]];
      return { kind: 'holds' as const, arms: group.map(({ arm }) => arm), points, swept };
    })
    .sort((a, b) => b.points.length - a.points.length)
    .slice(0, MOST_HOLDS);
}

function gravity(check: Check): number {
  return check.passed ? Number(isMetWithCaveat(check)) : 2;
}

function isWorse(one: Check, other: Check): boolean {
  return (gravity(one) - gravity(other) || excess(one) - excess(other)) > 0;
}

/** How far outside its bounds a value is; negative inside them. */
function excess({ value, min = -Infinity, max = Infinity }: Check): number {
  return value === undefined ? Number.MAX_VALUE : Math.max(value - max, min - value);
}
