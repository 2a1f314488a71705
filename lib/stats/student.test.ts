import { expect, test } from 'vitest';
import { studentCdf, studentQuantile } from './student.ts';

test.each([
  [0.975, 1, 12.706],
  [0.975, 4, 2.776],
  [0.95, 9, 1.833],
  [0.995, 19, 2.861],
  [0.9995, 4, 8.61],
  [0.9995, 30, 3.646],
  [0.75, 5, 0.727],
  [0.975, 120, 1.98],
  [0.975, 100_000, 1.96],
])('the %f quantile at %f degrees of freedom is the printed %f', (probability, df, printed) => {
  expect(studentQuantile(probability, df)).toBeCloseTo(printed, 3);
  expect(studentCdf(printed, df)).toBeCloseTo(probability, 3);
});

test.each([0.001, 3, 1e4, 1e12])('the tail beyond %f matches the closed forms for df 1 and 2', (t) => {
  const root = Math.sqrt(2 + t * t);
  expect(studentCdf(-t, 1) / (Math.atan(1 / t) / Math.PI)).toBeCloseTo(1, 10);
  expect(studentCdf(-t, 2) * root * (root + t)).toBeCloseTo(1, 10);
});

test.each([1.5, 4.37, 17.9])('at df %f it matches the integral of the density', (df) => {
  // Substituting t = sqrt(df) tan(angle) leaves cos(angle)^(df - 1) on a finite range.
  const area = (end) => {
    let sum = 0;
    for (let step = 0.5; step < 20_000; step++) sum += Math.cos((end * step) / 20_000) ** (df - 1);
    return sum * end;
  };
  expect(studentCdf(2, df)).toBeCloseTo(0.5 + area(Math.atan(2 / Math.sqrt(df))) / area(Math.PI / 2) / 2, 6);
});

test('the quantile inverts the cdf far into the tail', () => {
  expect(studentCdf(studentQuantile(1e-30, 4.5), 4.5) / 1e-30).toBeCloseTo(1, 9);
});

test('NaN throws', () => {
  expect(() => studentCdf(Number.NaN, 3)).toThrow(RangeError);
  expect(() => studentQuantile(0.9, Number.NaN)).toThrow(RangeError);
});
