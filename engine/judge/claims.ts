// Judges each claim. It is tried at its stated parameters first, and then at any others that were run.

import type { Claim } from '../results/claim.ts';
import { unitOf } from '../results/claim-value.ts';
import { tidy } from '../results/derived.ts';
import { groupRows, keyOf, mainClockOf } from '../results/groups.ts';
import { textIn } from '../results/local-text.ts';
import { type Point, pointsOf } from '../results/point.ts';
import type { ClaimRow, ClockName, Row, RunTables } from '../results/tables.ts';
import { valueAt } from '../scenario/paths.ts';
import type { Plan } from '../scenario/plan.ts';
import { concerns, departureFinder, spell, withStandIns } from './departures.ts';
import { type Evidence, weigh, weighSpread, weighTable } from './evidence.ts';
import { rowsOfClass } from './expectations.ts';
import { reasonFor, type Trial } from './reason.ts';

export function judgeClaims(plan: Plan, tables: RunTables): ClaimRow[] {
  const { claims } = plan.scenario;
  if (claims.length === 0) return [];
  const departures = departureFinder(plan);
  const readFigure = figureReader(tables);
  const points = pointsOf(plan.cells);
  const mainClock = mainClockOf(tables.runs);

  // A published table says nothing of other parameters, so its claims count only if their own point was run.
  const tabled = claims.flatMap((claim) => {
    const point = claim.table && points.find((each) => departures(claim, each).length === 0);
    return point ? { claim, values: readFigure(claim, point, mainClock) } : [];
  });
  const tableEvidence = weighTable(tabled);

  function evidenceAt(claim: Claim, point: Point, clock: ClockName): Evidence {
    if (!claim.spread) return weigh(claim, readFigure(claim, point, clock), clock);
    const { dividedBy, ...own } = claim;
    const divisors = dividedBy && readFigure({ ...own, ...dividedBy }, point, clock);
    return weighSpread(claim, readFigure(own, point, clock), divisors);
  }

  function trialAt(claim: Claim, point: Point, onStandIns: boolean): Trial {
    const tried = onStandIns ? withStandIns(claim) : claim;
    const on = (clock: ClockName): Evidence => evidenceAt(tried, point, clock);
    const real = on('real');
    const clock = claim.assumes && real.runs > 0 ? 'real' : mainClock;
    const onSockets = clock === 'virtual' ? real.measured : undefined;
    return { evidence: on(clock), clock, departures: departures(claim, point, tried), onSockets };
  }

  return claims.flatMap((claim) => {
    if (claim.table) {
      const evidence = tableEvidence[tabled.findIndex((entry) => entry.claim === claim)];
      return evidence ? claimRow(plan, claim, [{ evidence, clock: mainClock, departures: [] }]) : [];
    }
    const companions = claims.filter((other) => claim.together && other.together === claim.together);
    const trials = (claim.standIns ? [false, true] : [false]).flatMap((onStandIns) =>
      points.map((point) => ({
        ...trialAt(claim, point, onStandIns),
        misfits: companions
          .filter((other) => !trialAt(other, point, onStandIns).evidence.holds)
          .map(({ id }) => id),
      })),
    );
    trials.sort((a, b) => a.departures.length - b.departures.length);
    return claimRow(plan, claim, trials);
  });
}

/** Gives a claim's figure in each run that has one. */
function figureReader(tables: RunTables): (claim: Claim, point: Point, clock: ClockName) => number[] {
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

/** `trials` must be sorted, with the one nearest to the stated parameters first. */
function claimRow({ name, scenario, resolved, overrides }: Plan, claim: Claim, trials: Trial[]): ClaimRow {
  const nearest = trials[0] as Trial;
  const stated = nearest.departures.length === 0 ? nearest : undefined;
  const holding = trials.filter(({ evidence }) => evidence.holds);
  // Figures published together should hold at one point. If there is none, each may still hold at a point of
  // its own.
  const chosen = holding.find(({ misfits }) => !misfits?.length) ?? holding[0] ?? nearest;
  const { holds, measured, low, high, runs, held } = chosen.evidence;
  const fitted = (scenario.fitted ?? [])
    .filter((path) => concerns(claim, path, scenario))
    .filter((path) => !chosen.departures.some((departure) => departure.startsWith(`${path}=`)))
    .map((path) => `${spell(path, valueAt(resolved, path))} (fitted)`);
  const verdictIfItHolds = chosen.departures.length === 0 ? 'reproduced' : 'needs-other-parameters';
  const verdict = holds ? verdictIfItHolds : 'not-reproduced';
  // The claim's cause was written for the scenario's own parameters, so `--set` may make it untrue.
  const cause = verdict !== 'reproduced' && !overrides.settings?.length && claim.cause;
  return {
    experiment: name,
    claim: textIn('en', claim.text),
    published: claim.published,
    measured: tidy(measured),
    low: tidy(low),
    high: tidy(high),
    clock: chosen.clock,
    parameters: [...chosen.departures, ...fitted].join(', ') || undefined,
    verdict,
    reason: [
      cause && textIn('en', cause),
      reasonFor(claim, chosen, trials),
      scenario.caveat && textIn('en', scenario.caveat),
    ]
      .filter(Boolean)
      .join(' '),
    id: claim.id,
    unit: unitOf(claim),
    measured_as_stated: tidy(stated?.evidence.measured),
    source: claim.source ?? 'ours',
    repeat_of: claim.repeatOf,
    assumed: claim.assumes !== undefined && chosen.clock === 'virtual',
    runs,
    runs_held: held,
  };
}
