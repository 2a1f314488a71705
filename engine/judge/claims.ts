// A verdict for each claim: the evidence at the stated parameters first, then at any others that were run.

import type { Claim } from '../../lib/results/claim.ts';
import { tidy } from '../../lib/results/derived.ts';
import { groupRows, keyOf, mainClockOf } from '../../lib/results/groups.ts';
import { type Point, pointsOf } from '../../lib/results/point.ts';
import type { ClaimRow, ClockName, Row, RunTables } from '../../lib/results/tables.ts';
import { valueAt } from '../scenario/paths.ts';
import type { Plan } from '../scenario/plan.ts';
import { concerns, departuresIn, spell } from './departures.ts';
import { type Evidence, unitOf, weigh, weighTable } from './evidence.ts';
import { rowsOfClass } from './expectations.ts';
import { reasonFor, type Trial } from './reason.ts';

export function judgeClaims(plan: Plan, tables: RunTables): ClaimRow[] {
  const { claims } = plan.scenario;
  if (claims.length === 0) return [];
  const departures = departuresIn(plan);
  const valuesOf = figuresIn(tables);
  const points = pointsOf(plan.cells);
  const mainClock = mainClockOf(tables.runs);

  // A table says nothing of other sizes, so its claims are left out where their own point was not run.
  const tabled = claims.flatMap((claim) => {
    const point = claim.table && points.find((each) => departures(claim, each).length === 0);
    return point ? { claim, values: valuesOf(claim, point, mainClock) } : [];
  });
  const tableEvidence = weighTable(tabled);

  function trialAt(claim: Claim, point: Point): Trial {
    const on = (clock: ClockName): Evidence => weigh(claim, valuesOf(claim, point, clock), clock);
    const real = on('real');
    const clock = claim.assumes && real.runs > 0 ? 'real' : mainClock;
    const onSockets = clock === 'virtual' ? real.measured : undefined;
    return { evidence: on(clock), clock, departures: departures(claim, point), onSockets };
  }

  return claims.flatMap((claim) => {
    if (claim.table) {
      const evidence = tableEvidence[tabled.findIndex((entry) => entry.claim === claim)];
      return evidence ? rowOf(plan, claim, [{ evidence, clock: mainClock, departures: [] }]) : [];
    }
    const companions = claims.filter((other) => claim.together && other.together === claim.together);
    const trials = points.map((point) => ({
      ...trialAt(claim, point),
      misfits: companions.filter((other) => !trialAt(other, point).evidence.holds).map(({ id }) => id),
    }));
    trials.sort((a, b) => a.departures.length - b.departures.length);
    return rowOf(plan, claim, trials);
  });
}

/** Gives a claim's figure in each run that has one. */
function figuresIn(tables: RunTables): (claim: Claim, point: Point, clock: ClockName) => number[] {
  const byClass = new Map<string | undefined, Map<string, Row<'runs'>[]>>();
  return ({ arm, metric, dividedBy, class: name }, point, clock) => {
    const groups =
      byClass.get(name) ??
      new Map(groupRows(rowsOfClass(tables, name)).map((each) => [keyOf(each), each.rows]));
    byClass.set(name, groups);
    const divisors = groups.get(keyOf({ arm: dividedBy?.arm ?? arm, point, clock }));
    return (groups.get(keyOf({ arm, point, clock })) ?? [])
      .map(
        (row, index) =>
          Number(row[metric]) / (dividedBy ? Number(divisors?.[index]?.[dividedBy.metric ?? metric]) : 1),
      )
      .filter(Number.isFinite);
  };
}

/** `trials` start with the one nearest to the stated parameters. */
function rowOf({ name, scenario, resolved }: Plan, claim: Claim, trials: Trial[]): ClaimRow {
  const nearest = trials[0] as Trial;
  const stated = nearest.departures.length === 0 ? nearest : undefined;
  const holding = trials.filter(({ evidence }) => evidence.holds);
  // A figure that fits nowhere must not take its companions down with it.
  const chosen = holding.find(({ misfits }) => !misfits?.length) ?? holding[0] ?? nearest;
  const { holds, measured, low, high } = chosen.evidence;
  const fitted = (scenario.fitted ?? [])
    .filter((path) => concerns(claim, path, scenario))
    .filter((path) => !chosen.departures.some((departure) => departure.startsWith(`${path}=`)))
    .map((path) => `${spell(path, valueAt(resolved, path))} (fitted)`);
  const verdictIfItHolds = chosen.departures.length === 0 ? 'reproduced' : 'needs-other-parameters';
  return {
    experiment: name,
    claim: claim.text,
    published: claim.published,
    measured: tidy(measured),
    low: tidy(low),
    high: tidy(high),
    clock: chosen.clock,
    parameters: [...chosen.departures, ...fitted].join(', ') || undefined,
    verdict: holds ? verdictIfItHolds : 'not-reproduced',
    reason: [reasonFor(claim, chosen, trials), scenario.caveat].filter(Boolean).join(' '),
    id: claim.id,
    unit: unitOf(claim),
    measured_as_stated: tidy(stated?.evidence.measured),
  };
}
