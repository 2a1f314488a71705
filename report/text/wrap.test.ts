import { expect, test } from 'vitest';
import { textWidth } from '../render/typeset.ts';
import { isolate, rightToLeft, withoutDirection } from './direction.ts';
import { wrap } from './wrap.ts';

const widthOf = (line) => textWidth(line, { fontSize: 14 });

test('keeps a number with its unit', () => {
  const lines = wrap(`done in ${isolate('2.2 s')}`, widthOf('done in 2.2'), widthOf);
  expect(lines.map(withoutDirection)).toEqual(['done in', '2.2 s']);
});

test('breaks a long word, loses nothing and balances every line', () => {
  const text = rightToLeft(`ينهي ${isolate('W'.repeat(40))} العمل`);
  const lines = wrap(text, 100, widthOf);
  const letters = (line) => withoutDirection(line).replaceAll(' ', '');
  expect(letters(lines.join(''))).toBe(letters(text));
  for (const line of lines) {
    expect(widthOf(line)).toBeLessThanOrEqual(100);
    expect(line[0]).toBe('\u2067');
    expect(line.match(/[\u2066\u2067]/g).length).toBe(line.match(/\u2069/g).length);
  }
});

test('a quoted name and a time stay on one line', () => {
  expect(wrap('with “No jitter” in all 50 ms', 12, (line) => line.length)).toEqual([
    'with',
    '“No jitter”',
    'in all 50 ms',
  ]);
  expect(wrap('Retries in 50 ms', 13, (line) => line.length)).toEqual(['Retries in', '50 ms']);
});
