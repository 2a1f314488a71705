// A search's constraints, settings and figures, in words and with units.

import { formatValue } from '../../engine/results/format.ts';
import type { Metric, Unit } from '../../engine/results/metrics.ts';
import type { SweptValue } from '../../engine/results/point.ts';
import { TROUBLE_NAMES } from '../../engine/scenario/survive.ts';
import { IN_ENGLISH, keyValue, nameKey, nameMetric } from '../../report/wording/names.ts';
import { nameSweepPoint } from '../../report/wording/settings.ts';
import { showLevel } from '../stress/names.ts';
import type { ImpliedMetric } from './constraints.ts';
import { isMetric, type Objective } from './objective.ts';
import type { Estimate, StatedConstraint } from './result.ts';
import { splitPoint } from './survive.ts';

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

export function nameObjective({ name }: Objective): string {
  return isMetric(name) ? nameMetric(IN_ENGLISH, name) : nameKey(IN_ENGLISH, name);
}

/** Names each path in words, or by itself where two would get the same words. */
export function nameSettings(paths: string[]): Map<string, string> {
  const names = paths.map((path) => nameKey(IN_ENGLISH, path));
  const isUnique = (name: string): boolean => names.indexOf(name) === names.lastIndexOf(name);
  return new Map(
    names.map((name, index) => [paths[index] as string, isUnique(name) ? name : (paths[index] as string)]),
  );
}

export function showSetting(path: string, value: SweptValue): string {
  return keyValue(IN_ENGLISH, path, value);
}

/** Gives the 95% interval, or nothing if both its ends read the same. */
export function showInterval({ low, high }: Estimate, unit: Unit): string | undefined {
  if (low === undefined || high === undefined) return undefined;
  const ends = [low, high].map((end) => formatValue(end, unit));
  return ends[0] === ends[1] ? undefined : `[${ends.join(', ')}]`;
}
