// The names by which one part of a scenario refers to another.

import type { Locate, Path } from '../../lib/input/check.ts';
import { InputError, suggest } from '../../lib/input/errors.ts';
import type { Claim } from '../results/claim.ts';
import { METRICS, type MetricInfo } from '../results/metrics.ts';
import { type Point, tableValue } from '../results/point.ts';
import { boundValue, type Expectation } from './expectation.ts';
import type { Scenario } from './schema.ts';
import { usualFigures } from './usual-figures.ts';

const OTHER_SPELLINGS: Record<string, string> = { ms: ' or a duration', share: ' or a percentage' };

interface Referrer {
  arm?: string;
  class?: string;
  dividedBy?: { arm?: string };
  standIns?: Record<string, string>;
  at?: Point;
}

interface Problem {
  path: Path;
  message: string;
}

export function checkReferences(scenario: Scenario, locate: Locate, wasSet: boolean): void {
  const { arms, expect, claims, figures } = scenario;
  const each = <T>(key: string, entries: T[], problemsIn: (entry: T) => Problem[]): Problem[] =>
    entries.flatMap((entry, index) => within([key, index], problemsIn(entry)));
  const [problem] = [
    ...Object.entries(arms).flatMap(([arm, { envelopes = {} }]) =>
      Object.keys(envelopes).flatMap((name) =>
        unknown('class', name, classNames(scenario), ['arms', arm, 'envelopes', name]),
      ),
    ),
    ...Object.entries(arms).flatMap(([arm, { errors = [] }]) =>
      errors.flatMap(({ provider }, index) =>
        unknown('provider', provider, Object.keys(scenario.providers ?? {}), [
          'arms',
          arm,
          'errors',
          index,
          'provider',
        ]),
      ),
    ),
    ...each('expect', expect, (entry) => [
      ...unknownNames(entry, scenario),
      ...unsweptValues(entry, scenario),
      ...badBounds(entry),
    ]),
    ...each('claims', claims, (entry) => [
      ...unknownNames(entry, scenario),
      // A claim stays where it was stated, even if `--set` runs other values.
      ...(wasSet ? [] : [...unsweptValues(entry, scenario), ...unknownInClaim(entry, scenario)]),
      ...(claims.find(({ id }) => id === entry.id) === entry
        ? []
        : [{ path: ['id'], message: `an earlier claim also has the id "${entry.id}"` }]),
    ]),
    ...each('figures', figures, (entry) => [
      ...unknownNames(entry, scenario),
      ...unsweptValues(entry, scenario),
      ...(wasSet ? [] : (entry.arms ?? [])).flatMap((arm, index) =>
        unknown('arm', arm, Object.keys(arms), ['arms', index]),
      ),
      ...(figures.find(({ name }) => name === entry.name) === entry
        ? []
        : [{ path: ['name'], message: `an earlier figure is also named "${entry.name}"` }]),
    ]),
    ...unknown('arm', scenario.baseline, Object.keys(arms), ['baseline']),
  ];
  if (problem) throw new InputError(`${locate(problem.path)}: ${problem.message}`);
}

/** After `--set`, without the claims and the figures' sweep points that speak of something it took away. */
export function withoutOrphans(scenario: Scenario): Scenario {
  const isSound = (entry: Referrer): boolean => unknownNames(entry, scenario).length === 0;
  return {
    ...scenario,
    claims: scenario.claims.filter(isSound),
    figures: scenario.figures.map(({ at, ...figure }) =>
      at && isSound({ at }) && unsweptValues({ at }, scenario).length === 0 ? { ...figure, at } : figure,
    ),
  };
}

function within(parent: Path, problems: Problem[]): Problem[] {
  return problems.map(({ path, message }) => ({ path: [...parent, ...path], message }));
}

function classNames({ workload }: Scenario): string[] {
  return Object.keys(workload.classes ?? {});
}

function unknown(kind: string, name: string | undefined, valid: string[], path: Path): Problem[] {
  if (name === undefined || valid.includes(name)) return [];
  return [{ path, message: `there is no ${kind} "${name}".${suggest(name, valid)}` }];
}

function unknownNames(entry: Referrer, scenario: Scenario): Problem[] {
  const [arms, swept] = [Object.keys(scenario.arms), Object.keys(scenario.sweep)];
  return [
    ...unknown('arm', entry.arm, arms, ['arm']),
    ...unknown('arm', entry.dividedBy?.arm, arms, ['dividedBy', 'arm']),
    ...Object.entries(entry.standIns ?? {}).flatMap((pair) =>
      pair.flatMap((arm) => unknown('arm', arm, arms, ['standIns', pair[0]])),
    ),
    ...unknown('class', entry.class, classNames(scenario), ['class']),
    ...Object.keys(entry.at ?? {}).flatMap((path) => unknown('swept path', path, swept, ['at', path])),
  ];
}

function unknownInClaim({ figure, repeatOf }: Claim, scenario: Scenario): Problem[] {
  const figures = scenario.figures.length > 0 ? scenario.figures : usualFigures(scenario);
  const [names, ids] = [figures.map(({ name }) => name), scenario.claims.map(({ id }) => id)];
  return [...unknown('figure', figure, names, ['figure']), ...unknown('claim', repeatOf, ids, ['repeatOf'])];
}

function unsweptValues({ at = {} }: Referrer, { sweep }: Scenario): Problem[] {
  return Object.entries(at).flatMap(([path, value]) => {
    const values = (Object.hasOwn(sweep, path) && sweep[path]) || [value];
    if (values.map(tableValue).includes(tableValue(value))) return [];
    return { path: ['at', path], message: `${value} is not among the values swept: ${values.join(', ')}` };
  });
}

function badBounds({ metric, min, max }: Expectation): Problem[] {
  const { unit, better } = METRICS[metric] as MetricInfo;
  const problems = Object.entries({ min, max }).flatMap(([side, bound]) => {
    if (bound === undefined) return [];
    const value = boundValue(bound, unit);
    if (Number.isNaN(value)) {
      return { path: [side], message: `must be a number${OTHER_SPELLINGS[unit] ?? ''}, not "${bound}"` };
    }
    // Whoever writes `max: 1` for an error rate means 1%, and would get a check that cannot fail.
    const isPercentage = value > 1 || (bound === 1 && side === 'max' && better === 'lower');
    if (unit !== 'share' || !isPercentage) return [];
    const message =
      typeof bound === 'number'
        ? `is a share, where 1 is all the jobs. For a percentage, write ${bound}%`
        : 'cannot be over 100%';
    return { path: [side], message };
  });
  const isEmpty = min !== undefined && max !== undefined && boundValue(min, unit) > boundValue(max, unit);
  return problems.length === 0 && isEmpty
    ? [{ path: ['min'], message: `is above max, which is ${max}` }]
    : problems;
}
