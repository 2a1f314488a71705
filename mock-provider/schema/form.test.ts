// zod checks the values: it shares no code with the search, or with the validator that guides it.

import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { InputError } from '../../lib/input/errors.ts';
import { Effort } from './effort.ts';
import { formFor } from './form.ts';
import { Pattern } from './pattern.ts';

const TEXT = 'Ebb and "flow" 🌊 twice a day';
const json = (schema, kind = 'answer', text = TEXT) => formFor(JSON.stringify(schema), kind, 'here')(text);
const valueFor = (...given) => JSON.parse(json(...given));

const chain = z.object({
  get next() {
    return chain.nullable();
  },
});
const tree = z.object({
  name: z.string().min(6),
  get children() {
    return z.array(tree);
  },
});
const sum = z.lazy(() =>
  z.union(
    [...'+-*/%^']
      .map((sign) => z.object({ sign: z.literal(sign), left: sum, right: sum }))
      .concat(z.number()),
  ),
);
const LEAVES = {
  text: z.string(),
  'short text': z.string().max(2),
  'long text': z.string().min(400),
  'a share': z.number().gt(0).lt(1),
  'a debt': z.int().negative(),
  'a multiple': z.int().gt(14).multipleOf(7),
  'a price': z.number().min(0.2).max(0.7).multipleOf(0.25),
  'a choice': z.enum(['m', 'ft']),
  'a time': z.iso.datetime(),
  'a time of day': z.iso.time(),
  'a date': z.iso.date(),
  'a duration': z.iso.duration(),
  'an email address': z.email(),
  'a URL': z.url(),
  'a UUID': z.uuid(),
  'a UUID of version 7': z.uuidv7(),
  'an IPv6 address': z.ipv6(),
  'a ULID': z.ulid(),
  'an order number': z.string().regex(/^ORD-\d{6}(-[A-F]{2})?$/),
  'a long slug': z
    .string()
    .regex(/^[a-z]+(-[a-z]+)*$/)
    .min(30),
  'a password': z.string().regex(/^(?=.*\d)(?=.*[A-Z]).{8,}$/),
  'Arabic text': z.string().regex(/^[\u0621-\u064A]+$/),
  'two patterns': z.string().startsWith('ab').endsWith('yz'),
  anything: z.unknown(),
};

test.each(
  Object.entries({
    ...LEAVES,
    'a tuple': z.tuple([z.number(), z.string()]),
    'a record with fixed keys': z.record(z.enum(['low', 'high']), z.number()),
    'a chain that may end': chain,
    'a tree': tree,
    'a grammar whose leaf comes last': sum,
    'a tagged union': z.discriminatedUnion('kind', [
      z.object({ kind: z.literal('a'), text: z.string() }),
      z.object({ kind: z.literal('b') }),
    ]),
    'an intersection': z.intersection(z.looseObject({ a: z.int() }), z.looseObject({ b: z.string() })),
    'a long list': z.array(z.object({ id: z.uuid(), score: z.int() })).length(200),
  }),
)('the value fits %s', (_, value) => {
  const schema = z.object({ value });
  for (const target of ['draft-7', 'draft-2020-12'])
    for (const kind of ['answer', 'arguments'])
      expect(schema.safeParse(valueFor(z.toJSONSchema(schema, { target }), kind)).error).toBeUndefined();
});

test('the value fits any nesting of those', () => {
  const { schema } = fc.letrec((tie) => ({
    schema: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom(...Object.values(LEAVES)),
      fc.tuple(tie('schema'), fc.nat(3)).map(([item, least]) => z.array(item).min(least)),
      fc.tuple(tie('schema'), tie('schema')).map(([a, b]) => z.strictObject({ a, b: b.optional() })),
      fc.tuple(tie('schema'), tie('schema')).map((options) => z.union(options).nullable()),
    ),
  }));
  fc.assert(
    fc.property(schema, (each) => each.safeParse(valueFor(z.toJSONSchema(each, { reused: 'ref' }))).success),
    { seed: 1, numRuns: 100 },
  );
});

test.each([
  [{ type: 'array', items: { enum: ['a', 'b', 'c'] }, minItems: 3, uniqueItems: true }, ['a', 'b', 'c']],
  [{ type: 'array', items: { type: 'integer', maximum: 2 }, minItems: 3, uniqueItems: true }, [1, 2, 0]],
  [{ type: 'array', items: { type: 'integer' }, contains: { minimum: 9 } }, [9]],
  [{ type: 'integer', oneOf: [{ minimum: 0 }, { maximum: 3 }] }, 4],
  [{ type: 'integer', allOf: [{ multipleOf: 4 }, { multipleOf: 6 }] }, 12],
  [{ type: 'integer', minimum: 1, exclusiveMinimum: true }, 2],
  [{ type: 'object', additionalProperties: { type: 'string' } }, { tide: TEXT }],
  [{ enum: [1, 'x'], type: 'string' }, 'x'],
  [{ type: 'boolean', not: { const: true } }, false],
  [{ type: 'string', not: { minLength: 10 } }, 'tide'],
  [JSON.parse('{"type":"integer","if":{"minimum":0},"then":{"minimum":500}}'), 500],
  [
    { required: ['a'], dependentRequired: { a: ['b'] }, additionalProperties: { const: 0 } },
    { a: 0, b: 0 },
  ],
  [
    { type: 'object', minProperties: 1, propertyNames: { enum: ['k'] }, additionalProperties: { const: 0 } },
    { k: 0 },
  ],
  [{ $ref: '#/$defs/a~1b%20c', $defs: { 'a/b c': { const: 7 } } }, 7],
])('%j gives %j', (schema, value) => {
  expect(valueFor(schema)).toEqual(value);
});

test('the string with most room holds the text, and only an answer has the optional parts', () => {
  const schema = z.toJSONSchema(
    z.object({
      title: z.string().max(9),
      note: z.int().optional(),
      body: z.string(),
      tags: z.array(z.string()),
    }),
  );
  expect(json(schema)).toBe(JSON.stringify({ title: 'tide', note: 1, body: TEXT, tags: ['tide'] }));
  expect(valueFor(schema, 'arguments')).toEqual({ title: 'tide', body: TEXT, tags: [] });
});

test('an answer with no room for the text is as long all the same', () => {
  expect(json(z.toJSONSchema(z.object({ ok: z.boolean() })), 'answer', 'x'.repeat(14))).toBe(
    '{"ok":true   }',
  );
});

const levels = (count, define) => ({
  $ref: '#/$defs/0',
  $defs: Object.fromEntries(
    Array.from({ length: count + 1 }, (_, at) => [
      at,
      at < count ? define({ $ref: `#/$defs/${at + 1}` }) : { const: 1 },
    ]),
  ),
});
test.each([
  ['needs itself', { required: ['next'], type: 'object', properties: { next: { $ref: '#' } } }, 'never ends'],
  ['is only itself', { $ref: '#' }, 'never ends'],
  ['asks for a billion items', { type: 'array', minItems: 1e9 }, 'too large'],
  ['asks for a billion letters', { type: 'string', minLength: 1e9 }, 'too large'],
  ['asks for a billion properties', { type: 'object', minProperties: 1e9 }, 'too large'],
  ['asks for them by a pattern', { type: 'string', pattern: '((a{1000}){1000}){1000}' }, 'too large'],
  ['doubles at each level', levels(30, (items) => ({ type: 'array', minItems: 2, items })), 'too large'],
  ['doubles its checks', levels(40, (next) => ({ allOf: [next, next] })), 'too large'],
  ['is two megabytes long', { description: 'x'.repeat(2 ** 21) }, 'over 1048576 characters'],
  ['has an empty range', { type: 'integer', minimum: 1.2, maximum: 1.8 }, 'no value'],
  ['has no length', { type: 'string', minLength: 3, maxLength: 2 }, 'no value'],
  ['has no choice', { enum: [] }, 'no value'],
  ['has two types at once', { allOf: [{ type: 'string' }, { type: 'null' }] }, 'no value'],
  ['forbids what it requires', { type: 'object', required: ['a'], additionalProperties: false }, 'no value'],
  [
    'has too few distinct items',
    { type: 'array', items: { type: 'boolean' }, minItems: 3, uniqueItems: true },
    'no value',
  ],
  ['would make a matcher backtrack', { const: `${'a'.repeat(60)}!`, pattern: '^(a+)+$' }, 'no value'],
  ['refers elsewhere', { $ref: 'other.json#/a' }, 'leads to no part'],
  ['has a broken pattern', { type: 'string', pattern: '(' }, 'not a regular expression'],
  ['has a broken escape', { type: 'string', pattern: '\\c()' }, 'broken escape'],
])('a schema that %s is refused', (_, schema, message) => {
  expect(() => json(schema)).toThrow(InputError);
  expect(() => json(schema)).toThrow(message);
});

test('any keywords with any values give JSON or a refusal', () => {
  const keys = fc.constantFrom(
    ...'type $ref enum const anyOf oneOf not if required properties items contains minItems pattern multipleOf a'.split(
      ' ',
    ),
  );
  const leaf = fc.constantFrom('#', 'array', 'string', 'a', ['a', 'a'], [{}, {}], 3, -1, 0, null, false);
  const { schema } = fc.letrec((tie) => ({
    schema: fc.dictionary(keys, fc.oneof({ maxDepth: 3 }, leaf, tie('schema'))),
  }));
  fc.assert(
    fc.property(schema, (each) => {
      try {
        valueFor(each);
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
      }
    }),
    { seed: 1, numRuns: 200 },
  );
});

test("a pattern matches what the runtime's matcher does", () => {
  const { source } = fc.letrec((tie) => ({
    source: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom('a', 'b', '.', '[^a]', '\\d', '^', '$', '\\b'),
      fc.tuple(tie('source'), fc.constantFrom('', '|'), tie('source')).map((parts) => parts.join('')),
      fc
        .tuple(tie('source'), fc.constantFrom('*', '+?', '?', '{2}', '{1,2}', '{2,}'))
        .map(([inner, times]) => `(${inner})${times}`),
      fc
        .tuple(fc.constantFrom('=', '!', '<=', '<!'), tie('source'))
        .map(([look, inner]) => `(?${look}${inner})`),
    ),
  }));
  const text = fc.string({ unit: fc.constantFrom(...'ab1 '), maxLength: 6 });
  fc.assert(
    fc.property(
      source,
      text,
      (each, given) =>
        new Pattern(each, new Effort()).matches(given, new Effort()) === new RegExp(each, 'u').test(given),
    ),
    { seed: 1, numRuns: 1000 },
  );
});
