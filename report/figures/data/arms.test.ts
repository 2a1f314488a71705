import { expect, test } from 'vitest';
import { styleArms } from './arms.ts';

const casts = (...lists) =>
  styleArms(
    lists.map((names) => ({
      arguments: [],
      scenario: { arms: Object.fromEntries(names.map((name) => [name, {}])) },
    })),
  );

test('an arm keeps its colour in every experiment, and shares it with no arm beside it', () => {
  const [[a], [b], [secondB, secondA]] = casts(['a'], ['b'], ['b', 'a']);
  expect([secondA, secondB]).toEqual([a, b]);
  expect(a.colour).not.toBe(b.colour);
});

test('arms that outnumber the colours still differ in colour or shape', () => {
  const [arms] = casts(Array.from({ length: 24 }, (_, index) => `arm-${index}`));
  expect(new Set(arms.map(({ colour, shape }) => colour + shape)).size).toBe(24);
});

test('a name that is labelled as something else takes no colour from its namesake', () => {
  const records = [{ a: {}, none: { label: 'No cache' } }, { none: { label: 'No hedge' } }];
  const [[first], [only]] = styleArms(records.map((arms) => ({ arguments: [], scenario: { arms } })));
  expect(only.colour).toBe(first.colour);
});
