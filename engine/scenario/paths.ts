// Dotted paths into a scenario as it was written, for sweeps and --set.

import { parse } from 'yaml';
import { InputError, messageOf, suggest } from '../../lib/input/errors.ts';
import { isBranch } from '../../lib/input/values.ts';
import { LIMITS } from './limits.ts';

type Branch = Record<string, unknown>;

/** One `--set PATH=VALUE`. */
export interface Setting {
  path: string;
  value: unknown;
  /** As it was typed. */
  text: string;
}

export function parseSetting(text: string): Setting {
  const [, path, value] = /^\s*([^=]*[^=\s])\s*=(.*\S.*)$/s.exec(text) ?? [];
  if (!path || !value)
    throw new InputError(`--set ${text}: write PATH=VALUE, as in provider.tokenDelay=20ms`);
  try {
    return {
      path: path.replace(/\[(\d+)\]/g, '.$1'),
      value: parse(value, { prettyErrors: false, logLevel: 'error' }),
      text,
    };
  } catch (error) {
    throw new InputError(`--set ${text}: ${messageOf(error)}`);
  }
}

/** Whether one path is the other, or leads into it. */
export function overlaps(a: string, b: string): boolean {
  return a !== '' && (`${a}.`.startsWith(`${b}.`) || `${b}.`.startsWith(`${a}.`));
}

/** An arm's name may have dots in it, so the longest key that the branch has comes first. */
function firstKey(branch: unknown, parts: string[]): string[] {
  for (let length = parts.length; length > 1; length--) {
    const key = parts.slice(0, length).join('.');
    if (isBranch(branch) && Object.hasOwn(branch, key)) return [key, ...parts.slice(length)];
  }
  return parts;
}

export function valueAt(root: unknown, path: string): unknown {
  const [key = '', ...rest] = firstKey(root, path.split('.'));
  const value = isBranch(root) && Object.hasOwn(root, key) ? root[key] : undefined;
  return rest.length === 0 ? value : valueAt(value, rest.join('.'));
}

/** A copy of `root` with `value` at `path`; null takes the key away. `where` starts an error's message. */
export function withValueAt(root: Branch, path: string, value: unknown, where: string): Branch {
  function set(branch: unknown, parts: string[], parent: string): unknown {
    const [key = '', ...rest] = firstKey(branch, parts);
    if (key === '' || key === '__proto__' || parts.length > LIMITS.nesting)
      throw new InputError(`${where}: "${path}" is not a path`);
    const isKnown = isBranch(branch) && Object.hasOwn(branch, key);
    // A slip would otherwise add a new arm, class or provider, or take nothing away.
    const isNamed = isBranch(branch) && rest.length > 0 && ['arms', 'classes', 'providers'].includes(parent);
    if (!isKnown && (isNamed || value === null)) {
      throw new InputError(`${where}: ${parent} has no "${key}".${suggest(key, Object.keys(branch ?? {}))}`);
    }
    const isIndex = /^(0|[1-9]\d*)$/.test(key);
    if (Array.isArray(branch) && !(isIndex && Number(key) <= branch.length)) {
      throw new InputError(
        `${where}: ${parent} has no entry "${key}"; it is a list of ${branch.length}, counted from 0`,
      );
    }
    // A list that the scenario leaves out is an empty one.
    if (branch === undefined && isIndex) return set([], parts, parent);
    const inner =
      rest.length === 0 ? (value ?? undefined) : set(isKnown ? branch[key] : undefined, rest, key);
    if (Array.isArray(branch))
      return branch.toSpliced(Number(key), 1, ...(inner === undefined ? [] : [inner]));
    const copy = { ...(isBranch(branch) && branch), [key]: inner };
    if (inner === undefined) delete copy[key];
    return copy;
  }
  return set(root, path.split('.'), 'the scenario') as Branch;
}

/** Keys of `over` replace those of `base`, at any depth. Lists, and distributions of another kind, are replaced whole. */
export function merged(base: unknown, over: unknown): unknown {
  if (!isBranch(base) || !isBranch(over) || Array.isArray(over)) return over;
  if (over.distribution !== undefined && over.distribution !== base.distribution) return over;
  return {
    ...base,
    ...Object.fromEntries(Object.entries(over).map(([key, value]) => [key, merged(base[key], value)])),
  };
}
