import { expect, test } from 'vitest';
import { isolate, rightToLeft, withoutDirection } from './direction.ts';
import { textWidth } from './typeset.ts';
import { wrap } from './wrap.ts';

const style = { fontSize: 14 };

test('keeps a number with its unit', () => {
  const lines = wrap(`done in ${isolate('2.2 s')}`, textWidth('done in 2.2', style), style);
  expect(lines.map(withoutDirection)).toEqual(['done in', '2.2 s']);
});

test('breaks a long word, loses nothing and balances every line', () => {
  const text = rightToLeft(`ينهي ${isolate('W'.repeat(40))} العمل`);
  const lines = wrap(text, 100, style);
  const letters = (line) => withoutDirection(line).replaceAll(' ', '');
  expect(letters(lines.join(''))).toBe(letters(text));
  for (const line of lines) {
    expect(textWidth(line, style)).toBeLessThanOrEqual(100);
    expect(line[0]).toBe('\u2067');
    expect(line.match(/[\u2066\u2067]/g).length).toBe(line.match(/\u2069/g).length);
  }
});
