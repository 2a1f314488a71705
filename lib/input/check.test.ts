import { expect, test } from 'vitest';
import * as z from 'zod';
import { check } from './check.ts';
import { suggest } from './errors.ts';

const schema = z.strictObject({
  name: z.string(),
  gate: z.union([z.int().min(1), z.strictObject({ start: z.int() })]).optional(),
  sizes: z.array(z.number()).optional(),
});

test.each([
  [{ nmae: 'a' }, /^nmae: unknown key "nmae". Did you mean "name"\?\nname: is missing: it needs text$/],
  [{ name: null }, /^name: must be text, not an empty value$/],
  [{ name: 'a', gate: 0 }, /^gate: must be at least 1, not 0$/],
  [{ name: 'a', gate: { start: 1.5 } }, /^gate.start: must be a whole number, not 1.5$/],
  [
    { name: 'a', sizes: Array(20).fill('x'.repeat(1000)) },
    /^(sizes.\d: must be a number, not "x{60}"\n?){5}$/,
  ],
])('names the place and the cause, case %#', (input, message) => {
  expect(() => check(schema, input)).toThrow(message);
});

test('suggests a near name, and lists all if none is near', () => {
  expect(suggest('RETRY', ['gate', 'retry'])).toBe(' Did you mean "retry"?');
  expect(suggest('reattempt', ['gate', 'retry'])).toMatch(/of: gate, retry\.$/);
});
