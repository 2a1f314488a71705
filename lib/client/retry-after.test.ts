import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { parseRetryAfter } from './retry-after.ts';

// The examples of RFC 9110 §5.6.7, ten seconds ahead.
const NOW = Date.UTC(1994, 10, 6, 8, 49, 27);

test.each([
  ['Sun, 06 Nov 1994 08:49:37 GMT', 10_000],
  ['Sunday, 06-Nov-94 08:49:37 GMT', 10_000],
  ['Sun Nov  6 08:49:37 1994', 10_000],
  ['Sun, 06 Nov 1994 08:00:00 GMT', 0],
  ['120', 120_000],
  ['1.5', 1500],
  ['0', 0],
  ...[
    '',
    'soon',
    '-5',
    '1e3',
    '0x10',
    'NaN',
    'Infinity',
    '5 seconds',
    'Thu, 31 Nov 1994 08:49:37 GMT',
    'Sun, 06 Foo 1994 08:49:37 GMT',
  ].map((junk) => [junk, undefined]),
])('%j is %s, in any time zone', (header, ms) => {
  vi.stubEnv('TZ', 'America/New_York');
  onTestFinished(() => vi.unstubAllEnvs());
  expect(parseRetryAfter(header, null, NOW)).toBe(ms);
});

test('retry-after-ms comes first, if it can be read', () => {
  expect([parseRetryAfter('2', '1250', NOW), parseRetryAfter('2', 'soon', NOW)]).toEqual([1250, 2000]);
});

test('a two-digit year more than 50 years ahead is in the past', () => {
  const wait = (year) => parseRetryAfter(`Friday, 01-Jan-${year} 00:00:00 GMT`, null, Date.UTC(2026, 0));
  expect([wait(76), wait(77)]).toEqual([Date.UTC(2076, 0) - Date.UTC(2026, 0), 0]);
});

const dates = fc
  .date({ min: new Date(NOW), max: new Date('9999'), noInvalidDate: true })
  .map((date) => date.toUTCString());

test('agrees with Date.parse on the form that it reads as UTC', () => {
  fc.assert(
    fc.property(dates, (text) => parseRetryAfter(text, null, NOW) === Date.parse(text) - NOW),
    { seed: 1, numRuns: 500 },
  );
});

test('any header gives a wait that can be slept, or nothing', () => {
  const damaged = fc
    .tuple(dates, fc.nat(28), fc.string({ maxLength: 2 }))
    .map(([text, at, put]) => text.slice(0, at) + put + text.slice(at + 1));
  const header = fc.option(
    fc.oneof(damaged, fc.string({ unit: 'binary' }), fc.double().map(String), fc.bigInt().map(String)),
  );
  fc.assert(
    fc.property(header, header, (seconds, milliseconds) => {
      const ms = parseRetryAfter(seconds, milliseconds, NOW);
      return ms === undefined || (ms >= 0 && Number.isFinite(ms));
    }),
    { seed: 1, numRuns: 3000 },
  );
});
