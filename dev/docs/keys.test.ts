import { expect, test } from 'vitest';
import { keyRows } from './keys.ts';
import { fillPages } from './pages.ts';

const rows = (words) => keyRows(words.split(' ')).slice(1);

test("the manual's tables of keys are current", async () => {
  const pages = await fillPages({ keys: keyRows });
  expect(pages).not.toHaveLength(0);
  for (const { name, text, filled } of pages)
    expect(text, `docs/${name} is stale. Run: npm run docs -- keys`).toBe(filled);
});

test('a row has the default of the schema, or the one that its description states', () => {
  const defaults = rows('arms.* retry.base hedge.after route.weights gate').map(([, fallback]) => fallback);
  expect(defaults).toEqual(['`200ms`', 'required', '1', '']);
});

test('keys can be left out, and the values of a choice are listed', () => {
  expect(rows('arms.*.breaker except window').map(([key]) => key)).toEqual(['`failureRate`', '`cooldown`']);
  expect(rows('arms.* dialect')[0][2]).toMatch(/One of .*`anthropic`/);
});

test('a path or a key that a scenario does not have is an error', () => {
  expect(() => rows('arms.*.retyr')).toThrow('no keys under arms.*.retyr');
  expect(() => rows('arms.*.retry tries')).toThrow('no key tries');
});
