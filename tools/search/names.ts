// Constraints and levels of trouble, in words and with units.

import { formatValue } from '../../engine/results/format.ts';
import type { Metric } from '../../engine/results/metrics.ts';
import { TROUBLE_NAMES, type TroubleName } from '../../engine/scenario/survive.ts';
import { IN_ENGLISH, nameMetric } from '../../report/wording/names.ts';
import { nameSweepPoint } from '../../report/wording/settings.ts';
import type { ImpliedMetric, StatedConstraint } from './constraints.ts';
import { splitPoint } from './survive.ts';
import { calmLevel, TROUBLES } from './troubles.ts';

const IMPLIED: Record<ImpliedMetric, string> = {
  excess_errors: 'error rate beyond the bound',
  warmup_error_rate: 'error rate in the warm-up',
  degraded_share: 'share of jobs degraded',
  sustained_load: 'long-run load on the limit',
};

const STATISTICS = { mean: 'mean', median: 'median run', worst: 'worst run' };

/** `error rate`, without its statistic or place. */
export function nameBounded({ metric, implied }: StatedConstraint): string {
  return implied ? IMPLIED[metric as ImpliedMetric] : nameMetric(IN_ENGLISH, metric as Metric);
}

/** `error rate (mean, class "chat")`. */
export function nameConstraint(constraint: StatedConstraint): string {
  const { over, point, implied, class: name } = constraint;
  const { swept, trouble } = splitPoint(point);
  const details = [
    !implied && STATISTICS[over],
    name && `class "${name}"`,
    nameSweepPoint(IN_ENGLISH, swept, {}),
    ...TROUBLE_NAMES.map((each) => trouble[each] && `at ${each} ${showLevel(each, trouble[each])}`),
  ];
  const said = details.filter(Boolean).join(', ');
  return said ? `${nameBounded(constraint)} (${said})` : nameBounded(constraint);
}

export function describeBound({ side, bound, unit }: StatedConstraint): string {
  return `at ${side === 'max' ? 'most' : 'least'} ${formatValue(bound, unit)}`;
}

/** Gives a figure that lies near a bound, and says on which side if it would read as the bound itself. */
export function showAgainst({ bound, unit }: StatedConstraint, value: number): string {
  const text = formatValue(value, unit);
  if (value === bound || text !== formatValue(bound, unit)) return text;
  return `just ${value > bound ? 'over' : 'under'} ${text}`;
}

/** `12%`, `1.5×`, `30 s` or `none`. */
export function showLevel(name: TroubleName, level: number): string {
  return level > calmLevel(name) ? formatValue(level, TROUBLES[name].unit) : 'none';
}
