import type { TraceOptions } from '../../engine/scenario/trace.ts';
import { MAX_TOKENS } from './limits.ts';
import type { Column } from './table.ts';

type Mark = '.' | ',';

export interface NumberStyle {
  decimalMark: Mark | undefined;
  pointIsDecimal: boolean;
}

/** The value `digits` × 10^`exponent`. It stays text because nanoseconds since 1970 do not fit in a double. */
interface Decimal {
  digits: string;
  exponent: number;
}

/** Each captures the whole part, its thousands separator, the decimals and the exponent. */
const SPELLINGS: Record<Mark, RegExp> = {
  '.': /^\+?(\d{0,30}|[1-9]\d{0,2}([,'’\s])\d{3}(?:\2\d{3}){0,8})(?:\.(\d{1,30}))?(?:e([+-]?\d{1,2}))?$/i,
  ',': /^\+?(\d{0,30}|[1-9]\d{0,2}([.'’\s])\d{3}(?:\2\d{3}){0,8})(?:,(\d{1,30}))?(?:e([+-]?\d{1,2}))?$/i,
};
const AMBIGUOUS = /^\+?[1-9]\d{0,2}[.,]\d{3}$/;
const NANOSECOND_DIGITS = { s: 9, ms: 6, us: 3, ns: 0 };

export function isNumber(text: string): boolean {
  return Boolean(parseDecimal(text, '.') ?? parseDecimal(text, ','));
}

/** An empty cell gives 0. */
export function readTokens(column: Column, style: NumberStyle): Uint32Array {
  const numberAt = numberReader(column, style, true);
  return new Uint32Array(column.cells.length).map((_, row) => {
    const tokens = column.cells[row] === '' ? 0 : numberAt(row);
    if (!Number.isInteger(tokens)) throw column.errorAt(row, 'is not a whole number of tokens.');
    if (tokens > MAX_TOKENS) {
      throw column.errorAt(row, `is more than ${MAX_TOKENS.toLocaleString('en')} tokens, the limit.`);
    }
    return tokens;
  });
}

export function numberReader(column: Column, style: NumberStyle, isCount = false): (row: number) => number {
  const decimalAt = decimalReader(column, style, isCount);
  return (row) => {
    const { digits, exponent } = decimalAt(row);
    return Number(exponent === 0 ? digits : `${digits}e${exponent}`);
  };
}

/** Reads a row's time as nanoseconds. */
export function numericTimeReader(
  column: Column,
  style: NumberStyle,
  unit: NonNullable<TraceOptions['timeUnit']>,
): (row: number) => bigint {
  const decimalAt = decimalReader(column, style, false);
  return (row) => {
    const { digits, exponent } = decimalAt(row);
    // Spreadsheets save a long timestamp as 1.70016E+12, which would put hours of requests at one instant.
    if (exponent > 0 && digits.length + exponent >= 10) {
      throw column.errorAt(row, 'has lost its last digits. Save the column with all of them.');
    }
    const shift = exponent + NANOSECOND_DIGITS[unit];
    const scale = 10n ** BigInt(Math.abs(shift));
    return shift >= 0 ? BigInt(digits) * scale : (BigInt(digits) + scale / 2n) / scale;
  };
}

function decimalReader(column: Column, style: NumberStyle, isCount: boolean): (row: number) => Decimal {
  const mark = style.decimalMark ?? inferMark(column.cells, style.pointIsDecimal, isCount);
  return (row) => {
    const text = column.cells[row] as string;
    if (!mark && AMBIGUOUS.test(text)) {
      throw column.errorAt(
        row,
        `could have decimals or thousands. Set ${column.setting('decimalMark')} to "." or ",".`,
      );
    }
    const decimal = parseDecimal(text, mark ?? '.');
    if (decimal) return decimal;
    if (isNumber(text)) throw column.errorAt(row, `does not fit the decimal mark of its column, "${mark}".`);
    throw column.errorAt(row, 'is not a number of 0 or more.');
  };
}

function inferMark(cells: string[], pointIsDecimal: boolean, isCount: boolean): Mark | undefined {
  const telling = cells.find((text) => /[.,]/.test(text) && !AMBIGUOUS.test(text) && isNumber(text));
  if (telling) return parseDecimal(telling, '.') ? '.' : ',';
  const marked = cells.filter((text) => AMBIGUOUS.test(text));
  if (pointIsDecimal && marked.some((text) => text.includes('.'))) return '.';
  // A count has no fraction, so its 1,234 is in thousands. Its 1,000 could still be 1.
  const grouped = isCount ? marked.find((text) => !text.endsWith('000')) : undefined;
  if (grouped) return grouped.includes(',') ? '.' : ',';
  return undefined;
}

function parseDecimal(text: string, mark: Mark): Decimal | undefined {
  const [, whole = '', separator, decimals = '', exponent = '0'] = SPELLINGS[mark].exec(text) ?? [];
  const digits = (separator ? whole.replaceAll(separator, '') : whole) + decimals;
  return digits === '' ? undefined : { digits, exponent: Number(exponent) - decimals.length };
}
