import { dotted, type Locate, type Path } from '../../lib/input/check.ts';
import { InputError } from '../../lib/input/errors.ts';
import { isBranch, isObject } from '../../lib/input/values.ts';
import { count, LIMITS } from './limits.ts';

const MOST_VALUES = 200_000;
/** With all their lines commented out these are null, which means the same as leaving them out. */
const OPTIONAL_BLOCKS = ['provider', 'network', 'crashes', 'sweep', 'expect'];

/** A scenario as it was written, not yet checked. */
export interface Source {
  raw: Record<string, unknown>;
  defaultName: string;
  /** What its traces and client modules are relative to. */
  directory: string;
  /** As the user named it. Built-in experiments have none. */
  file?: string;
  locate: Locate;
}

export function sourceOf(value: unknown, defaultName: string, directory = '.'): Source {
  const locate = locateIn(defaultName);
  return { raw: plainCopy(value, locate), defaultName, directory, locate };
}

/** For a scenario that has no line numbers. */
export function locateIn(name: string): Locate {
  return (path) => [name, dotted(path)].filter(Boolean).join(': ');
}

/** A copy that shares nothing, so that changing one arm cannot change another that YAML aliased to it. */
export function plainCopy(root: unknown, locate: Locate): Record<string, unknown> {
  let values = 0;
  function copy(value: unknown, path: Path): unknown {
    if (++values > MOST_VALUES)
      throw new InputError(`${locate([])}: has more than ${count(MOST_VALUES)} values`);
    if (typeof value === 'function' || typeof value === 'bigint' || typeof value === 'symbol') {
      throw new InputError(`${locate(path)}: a scenario is data, and cannot hold a ${typeof value}`);
    }
    if (!isBranch(value)) return value;
    if (path.length >= LIMITS.nesting)
      throw new InputError(`${locate(path.slice(0, 3))}: nests more than ${LIMITS.nesting} deep`);
    if (Array.isArray(value)) return Array.from(value, (inner, index) => copy(inner, [...path, index]));
    if (Object.hasOwn(value, '__proto__'))
      throw new InputError(`${locate(path)}: "__proto__" cannot be a name`);
    return Object.fromEntries(
      Object.entries(value).map(([key, inner]) => [key, copy(inner, [...path, key])]),
    );
  }
  if (!isObject(root)) {
    throw new InputError(
      `${locate([])}: ${root == null ? 'is empty' : 'is not a scenario'}; a scenario has the keys workload and arms`,
    );
  }
  const entries = Object.entries(copy(root, []) as Source['raw']);
  return Object.fromEntries(
    entries.filter(([key, value]) => value !== null || !OPTIONAL_BLOCKS.includes(key)),
  );
}
