// A library's settings are of three kinds: those that its model follows, those that cannot change a result,
// such as keys and addresses, and the rest, which are refused.

import * as z from 'zod';
import { show } from '../input/check.ts';
import { suggest } from '../input/errors.ts';
import { isBranch, isObject } from '../input/values.ts';

const DAY_SECONDS = 86_400;

export const retries = z.int().min(0).max(1000);
export const seconds = z.number().min(0).max(DAY_SECONDS);
export const timeoutSeconds = z.number().positive().max(DAY_SECONDS);

const UNUSED = new WeakMap<z.core.$ZodType, RegExp>();

/** A block of settings. `unused` matches those of the second kind, which `withoutUnused` takes out. */
export function settings<Shape extends z.ZodRawShape>(
  shape: Shape,
  unused: RegExp,
): z.ZodObject<Shape, z.core.$strict> {
  const block = z.strictObject(shape, {
    error: (issue) => {
      if (issue.code === 'invalid_type') return wrongType('a set of keys', issue.input);
      if (issue.code !== 'unrecognized_keys') return undefined;
      const [key = ''] = issue.keys;
      if (unused.test(key)) return `${show(key)} is never used or stored, so it cannot be set or swept`;
      const hint = suggest(key, Object.keys(shape));
      return `${show(key)} is not modelled, and could change the result.${hint.includes('Did you mean') ? hint : ' To go on without it, set it to null.'}`;
    },
  });
  UNUSED.set(block, unused);
  return block;
}

/** YAML reads `api_key:sk-1` as text, and so may the whole block that holds it. That text is not quoted. */
export function wrongType(wanted: string, input: unknown): string | undefined {
  return typeof input === 'string' ? `must be ${wanted}, not text. Does a colon lack its space?` : undefined;
}

/** What is left may be stored. A setting that is null, or is unknown and switched off, is as good as unset. */
export function withoutUnused(schema: z.core.$ZodType, value: unknown): unknown {
  if (schema instanceof z.ZodPrefault) return withoutUnused(schema.unwrap(), value);
  if (schema instanceof z.ZodArray && Array.isArray(value))
    return value.map((each) => withoutUnused(schema.element, each));
  if (!(schema instanceof z.ZodObject) || !isObject(value)) return value;
  const entries = Object.entries(value).flatMap(([key, inner]) => {
    if (inner === null) return [];
    if (Object.hasOwn(schema.shape, key)) return [[key, withoutUnused(schema.shape[key], inner)]];
    const isOff = inner === false || (isBranch(inner) && Object.keys(inner).length === 0);
    return isOff || UNUSED.get(schema)?.test(key) ? [] : [[key, inner]];
  });
  return Object.fromEntries(entries);
}
