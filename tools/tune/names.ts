// A search's constraints, settings and figures, in words and with units.

import { formatValue } from '../../engine/results/format.ts';
import type { Unit } from '../../engine/results/metrics.ts';
import type { SweptValue } from '../../engine/results/point.ts';
import { IN_ENGLISH, keyValue, nameKey, nameMetric } from '../../report/wording/names.ts';
import type { Estimate } from '../search/estimate.ts';
import { isMetric, type Objective } from './objective.ts';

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
