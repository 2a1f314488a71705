import { expect, test } from 'vitest';
import { isolate, rightToLeft } from '../text/direction.ts';
import { visualOrder } from './visual-order.ts';

const seen = (line) =>
  visualOrder(line)
    .map(({ text, rtl }) => (rtl ? [...text].reverse().join('') : text))
    .join('');

test.each([
  ['a (b) 5%', 'a (b) 5%'],
  [rightToLeft(`ب ${isolate('2.2 s')} (${isolate('1.8–2.3')}).`), '.(1.8–2.3) 2.2 s ب'],
  [rightToLeft(`${isolate('100×')} بج`), 'جب 100×'],
  [rightToLeft('ب a (x) ج 95%'), '%95 ج a (x) ب'],
  [rightToLeft(`ب ${isolate('a 😀')} «ج»`), '«ج» a 😀 ب'],
  ['a بج 12-3 b', 'a 3-12 جب b'],
])('orders %s as a browser does', (line, expected) => {
  expect(seen(line)).toBe(expected);
});
