import type * as z from 'zod';
import { InputError, suggest } from './errors.ts';

type Issue = z.core.$ZodIssue;
export type Path = readonly PropertyKey[];
/** Says where a path is, such as `spike.yaml:12:5: arms.careful.retry`. */
export type Locate = (path: Path) => string;

const MOST_PROBLEMS_SHOWN = 5;
const TYPE_NAMES: Record<string, string> = {
  object: 'a set of keys',
  record: 'a set of keys',
  array: 'a list',
  int: 'a whole number',
  number: 'a number',
  string: 'text',
  boolean: 'true or false',
};

export function dotted(path: Path): string {
  return path.map(String).join('.');
}

/** The parsed value, or an `InputError` with the place of each problem and the nearest valid name. */
export function check<T>(schema: z.ZodType<T>, input: unknown, locate: Locate = dotted): T {
  // Passing our wording makes a parse several times slower, and the mock parses every request.
  const quick = schema.safeParse(input);
  const result = quick.success ? quick : schema.safeParse(input, { error: explain });
  if (result.success) return result.data;
  const problems = result.error.issues.flatMap((issue) => flatten(issue, []));
  // A mistyped key also shows up as a missing one, and the typing slip is the cause.
  const causesFirst = [...problems.filter(isUnknownKey), ...problems.filter((issue) => !isUnknownKey(issue))];
  const lines = causesFirst.slice(0, MOST_PROBLEMS_SHOWN).map((issue) => {
    const path = isUnknownKey(issue) ? [...issue.path, ...issue.keys.slice(0, 1)] : issue.path;
    return [locate(path), issue.message].filter(Boolean).join(': ');
  });
  throw new InputError(lines.join('\n'));
}

function isUnknownKey(issue: Issue): issue is z.core.$ZodIssueUnrecognizedKeys {
  return issue.code === 'unrecognized_keys';
}

/** A value as a message may quote it: short, whatever it is. */
export function show(input: unknown): string {
  if (input === null) return 'an empty value';
  if (typeof input === 'object') return Array.isArray(input) ? 'a list' : 'a set of keys';
  return typeof input === 'string' ? JSON.stringify(input.slice(0, 60)) : String(input).slice(0, 60);
}

function notOneOf(input: unknown, values: readonly unknown[]): string {
  const names = values.map(String);
  if (input === undefined) return `is missing: it must be one of ${names.join(', ')}`;
  if (names.length === 1) return `must be ${names[0]}, not ${show(input)}`;
  return `unknown value ${show(input)}.${suggest(String(typeof input === 'object' ? '' : input), names)}`;
}

function keysHint(input: unknown, { shape }: z.ZodObject): string {
  if (input === null) return '. Write {} for the defaults';
  return shape ? `. Its keys are ${Object.keys(shape).join(', ')}` : '';
}

function explain(issue: z.core.$ZodRawIssue): string | undefined {
  const { input } = issue;
  switch (issue.code) {
    case 'unrecognized_keys': {
      const [key = ''] = issue.keys;
      return `unknown key ${show(key)}.${suggest(key, Object.keys((issue.inst as z.ZodObject).shape))}`;
    }
    case 'invalid_value':
      return notOneOf(input, issue.values);
    case 'invalid_union':
      return issue.discriminator
        ? notOneOf(Object(input)[issue.discriminator], (issue.options ?? []) as unknown[])
        : undefined;
    case 'invalid_type': {
      const expected = TYPE_NAMES[issue.expected] ?? issue.expected;
      if (input === undefined) return `is missing: it needs ${expected}`;
      return `must be ${expected}, not ${show(input)}${issue.expected === 'object' ? keysHint(input, issue.inst as z.ZodObject) : ''}`;
    }
    case 'too_small':
      if (issue.origin === 'array' || issue.origin === 'string') return 'must not be empty';
      return `must be ${issue.inclusive ? 'at least' : 'above'} ${issue.minimum}, not ${show(input)}`;
    case 'too_big': {
      const limit = issue.maximum.toLocaleString('en');
      if (issue.origin === 'array') return `must have at most ${limit} entries`;
      if (issue.origin === 'string') return `must have at most ${limit} characters`;
      return `must be at most ${limit}, not ${show(input)}`;
    }
    default:
      return undefined;
  }
}

/** Of a union's alternatives, reports the one that the user most likely meant. */
function flatten(issue: Issue, parent: Path): Issue[] {
  const path = [...parent, ...issue.path];
  if (issue.code === 'invalid_key') return issue.issues.flatMap((inner) => flatten(inner, path));
  if (issue.code !== 'invalid_union' || issue.errors.length === 0) return [{ ...issue, path }];
  const [nearest = []] = issue.errors.toSorted((a, b) => remoteness(a) - remoteness(b));
  const words = issue.errors.flat().flatMap((other) => {
    const isWord = other.code === 'invalid_value' && other.path.length === 0;
    return isWord && !nearest.includes(other) ? other.values : [];
  });
  return nearest
    .flatMap((inner) => flatten(inner, path))
    .map((inner) =>
      words.length > 0 && inner.path.length === path.length && !isUnknownKey(inner)
        ? { ...inner, message: `${inner.message} (also valid: ${words.join(', ')})` }
        : inner,
    );
}

/** A wrong type rules an alternative out; unknown keys count against it more than faults in known ones. */
function remoteness(issues: Issue[]): number {
  return issues.reduce((total, issue) => {
    if (isUnknownKey(issue))
      return total + issue.keys.length * (issue.message.includes('Did you mean') ? 2 : 4);
    if (issue.path.length > 0) return total + 1;
    return total + (issue.code === 'invalid_type' || issue.code === 'invalid_value' ? 1000 : 1);
  }, 0);
}
