import fc from 'fast-check';
import { expect, test } from 'vitest';
import { check } from '../input/check.ts';
import { InputError } from '../input/errors.ts';
import { duration, parseDuration, positiveDuration, spellDuration } from './duration.ts';

test.each(
  Object.entries({
    '250ms': 250,
    '1.1s': 1100,
    '.5s': 500,
    '2m': 120_000,
    '2 min': 120_000,
    ' 1H ': 3_600_000,
    '0ms': 0,
  }),
)('%j is %d ms', (text, ms) => {
  expect(check(duration, text)).toBe(ms);
});

test.each([
  [250, '250 has no unit: write 250ms or 250s'],
  ['1.5', '1.5 has no unit'],
  ['-1s', 'cannot be negative'],
  ['1m30s', '"1m30s" is not a duration'],
  ['1,5s', '"1,5s" is not a duration'],
  [{ toString: 1 }, 'a set of keys is not a duration'],
  [null, 'an empty value is not a duration'],
  ['10001h', 'at most 10000h'],
  ['0s', 'longer than 0ms'],
])('%j is refused: %s', (input, message) => {
  expect(() => check(positiveDuration, input)).toThrow(message);
});

test('spelling a duration and reading it back loses nothing', () => {
  fc.assert(
    fc.property(fc.nat(), fc.constantFrom(1 / 1000, 1, 1000), (count, scale) => {
      const ms = Number((count * scale).toFixed(3));
      expect(parseDuration(spellDuration(ms))).toBe(ms);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test('any input gives milliseconds or a short message', () => {
  const nearly = fc.string({ unit: fc.constantFrom(...'0019..- msh,e'), size: 'small' });
  const long = fc.string({ minLength: 300, maxLength: 400 });
  fc.assert(
    fc.property(
      fc.oneof(nearly, long, fc.anything({ withNullPrototype: true, withBigInt: true })),
      (input) => {
        let ms = 0;
        try {
          ms = check(duration, input);
        } catch (error) {
          return error instanceof InputError && /^.{10,200}$/.test(error.message);
        }
        return ms >= 0 && Number.isFinite(ms);
      },
    ),
    { seed: 1, numRuns: 2000 },
  );
});
