import { isBranch } from '../../lib/input/values.ts';

export interface Change {
  path: string;
  before: unknown;
  after: unknown;
}

/** Every place where two JSON values differ. */
export function changesBetween(before: unknown, after: unknown, path = ''): Change[] {
  if (!isBranch(before) || !isBranch(after) || Array.isArray(before) !== Array.isArray(after)) {
    return JSON.stringify(before) === JSON.stringify(after) ? [] : [{ path, before, after }];
  }
  const own = (branch: Record<string, unknown>, key: string): unknown =>
    Object.hasOwn(branch, key) ? branch[key] : undefined;
  return [...new Set([...Object.keys(before), ...Object.keys(after)])].flatMap((key) =>
    changesBetween(own(before, key), own(after, key), path ? `${path}.${key}` : key),
  );
}

export function describeChange({ path, before, after }: Change): string {
  const show = (value: unknown): string =>
    typeof value === 'string' ? value : (JSON.stringify(value) ?? 'not set');
  return `${path}: ${show(before)} → ${show(after)}`;
}
