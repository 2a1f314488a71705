// The strings and numbers that are worth trying for a value, the most natural first. `parts` are the
// schemas that the value must all fit.

import { Streams } from '../../lib/time/random.ts';
import { FreeText, type Schema, type Validator } from './validator.ts';

const NEW_YEAR = Date.UTC(2026, 0, 1);
const dateTime = (ms: number): string => new Date(NEW_YEAR + ms).toISOString().replace('.000', '');
const address = (nth: number): string => `https://example.com/${nth || ''}`;
const FORMATS = new Map<unknown, (nth: number) => string>([
  ['date', (nth) => dateTime(nth * 86_400_000).slice(0, 10)],
  ['date-time', (nth) => dateTime(nth * 1000)],
  ['time', (nth) => dateTime(nth * 1000).slice(11)],
  ['duration', (nth) => `P${nth + 1}D`],
  ['email', (nth) => `tide${nth || ''}@example.com`],
  ['hostname', (nth) => `tide${nth || ''}.example.com`],
  ['ipv4', (nth) => `192.0.2.${(nth + 1) % 256}`],
  ['ipv6', (nth) => `2001:db8::${(nth + 1) % 10_000}`],
  ['uri', address],
  ['url', address],
  ['uuid', (nth) => `00000000-0000-4000-8000-${String(nth).padStart(12, '0')}`],
]);

/** The largest of the lower bounds that `keywords` give. */
export function lowerBound(parts: Schema[], keywords: string[], otherwise = 0): number {
  return boundsIn(parts, keywords).reduce((a, b) => Math.max(a, b), otherwise);
}

export function upperBound(parts: Schema[], keywords: string[]): number {
  return boundsIn(parts, keywords).reduce((a, b) => Math.min(a, b), Number.POSITIVE_INFINITY);
}

function boundsIn(parts: Schema[], keywords: string[]): number[] {
  return parts.flatMap((part) => keywords.map((key) => part[key])).filter((each) => typeof each === 'number');
}

/** Lengths count code points, and half of one is not text. */
export function toLength(text: string, minLength: number, maxLength: number): string {
  const missing = minLength > 0 ? Math.max(0, minLength - [...text].length) : 0;
  const padded = text + ''.padEnd(missing, ' tide');
  return padded.length > maxLength ? [...padded].slice(0, maxLength).join('') : padded;
}

export function* strings(parts: Schema[], validator: Validator): Generator<string | FreeText> {
  const [minLength, maxLength] = [lowerBound(parts, ['minLength']), upperBound(parts, ['maxLength'])];
  const format = parts.map((part) => FORMATS.get(part.format)).find(Boolean);
  const patterns = parts.flatMap(({ pattern }) =>
    typeof pattern === 'string' ? validator.pattern(pattern) : [],
  );
  if (minLength > maxLength) return;
  for (let nth = 0; ; nth++) {
    const { effort } = validator;
    effort.spend(minLength / 4);
    if (format) yield format(nth);
    else if (patterns.length === 0)
      yield new FreeText(
        toLength(nth > 0 ? `${nth} tides` : 'tide', minLength, maxLength),
        minLength,
        maxLength,
      );
    if (patterns.length === 0) continue;
    // The first try takes the first of every choice, and so is the shortest.
    const random = nth === 0 ? () => 0 : Streams.fromSeed(nth).random();
    const texts = patterns.map((pattern) => pattern.write(minLength, random, effort));
    // A pattern need not cover the whole string, so the rest is free.
    if (texts.length > 1) yield texts.join('');
    for (const text of texts)
      yield* new Set([text, text.padEnd(minLength, 'a'), text.padStart(minLength, 'a')]);
  }
}

/** Whole numbers outwards from 1, or from the bound nearest to it, and then fractions. */
export function* numbers(parts: Schema[]): Generator<number> {
  const least = lowerBound(parts, ['minimum', 'exclusiveMinimum'], Number.NEGATIVE_INFINITY);
  const most = upperBound(parts, ['maximum', 'exclusiveMaximum']);
  const factors = new Set(boundsIn(parts, ['multipleOf']).filter((factor) => factor > 0));
  const steps = [...factors].filter(Number.isInteger);
  yield* multiples(steps.reduce(commonMultiple, 1), least, most);
  for (const factor of factors) yield* multiples(factor, least, most);
  for (let share = 2; least < most; share++) yield least + (most - least) / share;
}

function* multiples(step: number, least: number, most: number): Generator<number> {
  const [lowest, highest] = [Math.ceil(least / step), Math.floor(most / step)];
  const start = Math.min(Math.max(lowest, 1), highest);
  const times = (count: number): number =>
    Number.isInteger(step) ? count * step : Number((count * step).toPrecision(15));
  for (let count = start; count >= lowest && count <= highest; count++) yield times(count);
  for (let count = start - 1; count >= lowest; count--) yield times(count);
}

function commonMultiple(first: number, second: number): number {
  let [divisor, rest] = [first, second];
  while (rest > 0) [divisor, rest] = [rest, divisor % rest];
  return (first / divisor) * second;
}
