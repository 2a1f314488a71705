// Says why jobs were not completed.

import type { Shares, ShortfallCause, Statement } from '../results/finding.ts';
import { type Group, groupBy, pooledShare } from '../results/groups.ts';
import type { Metric } from '../results/metrics.ts';
import { isSamePoint } from '../results/point.ts';
import type { Row } from '../results/tables.ts';
import type { FindingScenario } from './finding-topics.ts';

const FAILURES = [
  'cancelled',
  'failed_refused',
  'failed_by_error',
  'failed_by_timeout',
  'failed_broken',
  'failed_shed',
] as const;
/** These two have statements of their own. */
const TOLD_APART = ['lost', 'false_completions'] as const;
const LEAST_PART = 0.1;
const MOST_GROUPS = 3;

/** For the arms of one place. Those whose jobs end for the same reasons are told together. */
export function causeStatements(
  scenario: FindingScenario,
  place: Shares,
  groups: Group<Row<'runs'>>[],
): Statement[] {
  const failing = place.arms.filter(({ share }) => share > 0);
  const here = groups.filter(({ clock, point }) => clock === place.clock && isSamePoint(point, place.point));
  const arms = failing
    .map(({ arm }) => here.find((group) => group.arm === arm) as Group<Row<'runs'>>)
    .map(({ arm, rows }) => ({ arm, rows, causes: causesIn(scenario, rows).map(({ cause }) => cause) }))
    .filter(({ causes }) => causes.some((cause) => ![...TOLD_APART, 'other'].includes(cause)));
  const told = groupBy(arms, ({ causes }) => causes.toSorted())
    .slice(0, MOST_GROUPS)
    .map((alike) => ({
      arms: alike.length === failing.length ? [] : alike.map(({ arm }) => arm),
      causes: causesIn(
        scenario,
        alike.flatMap(({ rows }) => rows),
      ),
    }));
  return told.length > 0 ? [{ kind: 'causes', groups: told }] : [];
}

/** Each as a part of the jobs not completed, the largest first. An older folder knows few of them. */
function causesIn(scenario: FindingScenario, rows: Row<'runs'>[]): { cause: ShortfallCause; part: number }[] {
  const share = (...counts: Metric[]): number => pooledShare(rows, ...counts);
  const shares: [ShortfallCause, number][] = [
    ...[...FAILURES, ...TOLD_APART, 'pending' as const].map((count): [ShortfallCause, number] => [
      count === 'cancelled' ? cancelledBy(scenario) : count,
      share(count),
    ]),
    ['other', share('failed') - share(...FAILURES)],
  ];
  const whole = share('failed', 'pending', ...TOLD_APART);
  return shares
    .map(([cause, each]) => ({ cause, part: each / whole }))
    .filter(({ part }) => part >= LEAST_PART)
    .sort((a, b) => b.part - a.part);
}

/** The tables count a deadline and a user who gives up alike, but the scenario says which it has. */
function cancelledBy({ workload, arms }: FindingScenario): ShortfallCause {
  const flows = [Object(workload), ...Object.values(Object(workload).classes ?? {}).map(Object)];
  const hasDeadline = flows.some(({ deadline }) => deadline);
  const givesUp =
    flows.some(({ users }) => users?.patience) || Object.values(arms).some((arm) => Object(arm).cancelAfter);
  if (hasDeadline === givesUp) return 'cancelled';
  return givesUp ? 'gave-up' : 'deadline';
}
