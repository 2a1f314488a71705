import { expect, test } from 'vitest';
import { counted, fill } from './phrase.ts';

test('a noun agrees with its count', () => {
  expect([0, 1, 1200].map((count) => counted(count, 'run'))).toEqual(['0 runs', '1 run', '1,200 runs']);
  expect([1, 2].map((n) => fill('{n input token}', { n }))).toEqual(['1 input token', '2 input tokens']);
});

test('numbers are marked, and text is never read as a placeholder', () => {
  expect(fill('{arm}: {n}', { arm: '{n}$&', n: 1200 }, (number) => `<${number}>`)).toBe('{n}$&: <1,200>');
});

test('a value that is missing is named', () => {
  expect(() => fill('{arm} wins', {})).toThrow('needs a value for {arm}');
});
