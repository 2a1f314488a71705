import { dotted, type Locate } from '../../lib/input/check.ts';
import { InputError, suggest } from '../../lib/input/errors.ts';
import { countPoints, type Point, type Sweep, tableValue } from '../results/point.ts';
import { count, LIMITS } from './limits.ts';
import { overlaps, withValueAt } from './paths.ts';
import type { Source } from './source.ts';

/** The keys that say what is run, rather than how often or how it is judged. Only they can be swept. */
export const PARAMETERS = ['provider', 'providers', 'network', 'workload', 'crashes', 'arms', 'horizon'];

/** Every combination of the sweep's values, as they are spelled. The last path changes fastest. */
export function sweepPoints(sweep: Sweep, locate: Locate): Point[] {
  for (const [path, values] of Object.entries(sweep)) {
    const [root = ''] = path.split('.');
    const where = locate(['sweep', path]);
    if (!PARAMETERS.includes(root) || path.endsWith('.apiKey')) {
      throw new InputError(
        `${where}: this cannot be swept.${PARAMETERS.includes(root) ? '' : suggest(root, PARAMETERS)}`,
      );
    }
    if (new Set(values.map((value) => String(tableValue(value)))).size < values.length) {
      throw new InputError(`${where}: has the same value twice`);
    }
  }
  const total = countPoints(sweep);
  if (total > LIMITS.sweepPoints) {
    throw new InputError(
      `${locate(['sweep'])}: makes ${count(total)} sweep points; the limit is ${count(LIMITS.sweepPoints)}`,
    );
  }
  return Object.entries(sweep).reduce<Point[]>(
    (points, [path, values]) =>
      points.flatMap((point) => values.map((value) => ({ ...point, [path]: value }))),
    [{}],
  );
}

/** `block` is where the scenario lists these values, for an error to name. */
export function atPoint(raw: Source['raw'], point: Point, locate: Locate, block = ['sweep']): Source['raw'] {
  return Object.entries(point).reduce(
    (branch, [path, value]) => withValueAt(branch, path, value, locate([...block, path])),
    raw,
  );
}

/** Blames a sweep, or another `block` of values, for a problem on its path. */
export function locateSweep(locate: Locate, point: Point, block = ['sweep']): Locate {
  return (path) => {
    const swept = Object.keys(point).find((each) => overlaps(dotted(path), each));
    return locate(swept ? [...block, swept] : path);
  };
}
