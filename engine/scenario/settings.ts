// What `--set` does to a scenario as it was written.

import { dotted, type Locate } from '../../lib/input/check.ts';
import { InputError } from '../../lib/input/errors.ts';
import { isBranch } from '../../lib/input/values.ts';
import { overlaps, type Setting, valueAt, withValueAt } from './paths.ts';
import type { Source } from './source.ts';
import { ARRIVAL_KEYS } from './workload.ts';

/** Keys whose own value is a list of plain values. */
const TAKES_LIST = /^sweep\.|\.(signal|preserve|gaps|metrics)$|^fitted$/;

/** A path into some arrivals. It captures their owner, a workload or a class, and their kind. */
const ARRIVALS = new RegExp(`^(workload(?:\\.classes\\..+?)?)\\.(${ARRIVAL_KEYS.join('|')})(?:\\.|$)`);

export function applySetting(raw: Source['raw'], setting: Setting): Source['raw'] {
  refuseHalfPath(raw, setting);
  const removals = replacedArrivals(raw, setting).map((path) => ({ ...setting, path, value: null }));
  return [...removals, setting].reduce(withSetting, raw);
}

/** A workload or class has one kind of arrivals, so `workload.herd=20` takes `workload.poisson` away. */
function replacedArrivals(raw: Source['raw'], { path, value }: Setting): string[] {
  const match = ARRIVALS.exec(path);
  if (!match || value === null) return [];
  const [, owner, kind] = match;
  return ARRIVAL_KEYS.filter((other) => other !== kind)
    .map((other) => `${owner}.${other}`)
    .filter((other) => valueAt(raw, other));
}

/** By spelling alone, the nearest key to `herd` would be `seed`. */
function refuseHalfPath(raw: Source['raw'], { path, text }: Setting): void {
  const meant = ['provider', 'network', 'workload']
    .map((block) => `${block}.${path}`)
    .find((whole) => valueAt(raw, whole) !== undefined);
  if (meant) throw new InputError(`--set ${text}: unknown key "${path}". Did you mean "${meant}"?`);
}

/** A list of plain values makes a sweep, and any value replaces one. */
function withSetting(raw: Source['raw'], { path, value, text }: Setting): Source['raw'] {
  const sweep = isBranch(raw.sweep) ? raw.sweep : {};
  const isPlainList = Array.isArray(value) && value.length > 0 && !value.some(isBranch);
  const keyTakesList = TAKES_LIST.test(path) || Array.isArray(valueAt(raw, path));
  const makesSweep = isPlainList && !keyTakesList;
  // The path stays swept, at one value, so that its column and whatever names it remain.
  const narrowsSweep = Object.hasOwn(sweep, path) && !isBranch(value) && value !== null;
  if (makesSweep || narrowsSweep) return { ...raw, sweep: { ...sweep, [path]: [value].flat() } };
  if (path.startsWith('sweep.')) {
    const entries = Object.entries({ ...sweep, [path.slice('sweep.'.length)]: value });
    return { ...raw, sweep: Object.fromEntries(entries.filter(([, values]) => values !== null)) };
  }
  // A sweep at or under the path would override the new value, so it goes.
  const others = Object.entries(sweep).filter(([swept]) => !`${swept}.`.startsWith(`${path}.`));
  const wasSwept = others.length < Object.keys(sweep).length;
  const unswept = wasSwept ? { ...raw, sweep: Object.fromEntries(others) } : raw;
  if (wasSwept && value === null && valueAt(raw, path) === undefined) return unswept;
  return withValueAt(unswept, path, value, `--set ${text}`);
}

/** Blames a `--set` for a problem on its path. */
export function locateSettings(locate: Locate, settings: Setting[]): Locate {
  return (path) => {
    const place = dotted(path).replace(/^sweep\./, '');
    const setting = settings.findLast((each) => overlaps(place, each.path.replace(/^sweep\./, '')));
    return setting ? `--set ${setting.path}${place === setting.path ? '' : `: ${place}`}` : locate(path);
  };
}
