// Moments, and the evidence for their units.

import type { TraceOptions } from '../../engine/scenario/trace.ts';
import { dateReader } from './dates.ts';
import type { TimeUnit } from './formats.ts';
import { isNumber, type NumberStyle, numberReader, numericTimeReader } from './numbers.ts';
import type { Column, Table } from './table.ts';

export const UNIT_MS: Record<TimeUnit, number> = { s: 1000, ms: 1, us: 1e-3, ns: 1e-6 };
const UNITS = Object.keys(UNIT_MS) as TimeUnit[];
/** A number since 1970 falls in these years in one unit at most. */
const [RECENT_FROM, RECENT_UNTIL] = [Date.UTC(2015, 0), Date.UTC(2050, 0)];
export const DAY_MS = 86_400_000;
/** A spreadsheet counts days from here. */
const SERIAL_EPOCH = Date.UTC(1899, 11, 30);
const SERIAL_DATE =
  "looks like a spreadsheet's serial date. Format the column as yyyy-mm-dd hh:mm:ss.000 and save it again.";

export interface Moments {
  /** Nanoseconds, so that no spelling of a time rounds otherwise than another. */
  at(row: number): bigint;
  /** Set where the unit rests on the format, and the values merely allow it. */
  assumedUnit?: TimeUnit;
  /** The period that each stands for, if all are written with no fraction of a second. */
  periodMs(): number | undefined;
}

export function readMoments(table: Table, given: Column, style: NumberStyle, options: TraceOptions): Moments {
  const { format } = table.layout;
  const column = withDate(table, given);
  const first = Math.max(0, column.cells.findIndex(Boolean));
  const text = column.cells[first] as string;
  if (!isNumber(text.replace(/^-/, ''))) {
    if (!/\d/.test(text)) throw column.errorAt(first, 'is neither a number nor a date.');
    return { at: dateReader(column, options.dateOrder), periodMs: () => periodOfDates(column.cells) };
  }
  const inUnit = (unit: TimeUnit): Moments => ({
    at: numericTimeReader(column, style, unit),
    periodMs: () => (unit === 's' && column.cells.every((cell) => /^\d+$/.test(cell)) ? 1000 : undefined),
  });
  if (options.timeUnit) return inUnit(options.timeUnit);

  const numberAt = numberReader(column, style);
  const values = column.cells.flatMap((cell, row) => (cell ? numberAt(row) : []));
  const evident = UNITS.find((unit) => isRecent(values[0] as number, unit));
  const unit = evident ?? format.timeUnit;
  const fits = (value: number): boolean =>
    evident ? isRecent(value, evident) : unit !== undefined && value * UNIT_MS[unit] < RECENT_FROM;
  const stray = values.findIndex((value) => !fits(value));
  if (unit && stray < 0) return { ...inUnit(unit), assumedUnit: evident ? undefined : unit };
  if (values.every(isSerialDate)) {
    throw column.errorAt(first, `${SERIAL_DATE} If it is not one, set ${column.setting('timeUnit')}.`);
  }
  const row = [...column.cells.keys()].filter((each) => column.cells[each])[stray] as number;
  throw column.errorAt(
    row,
    stray > 0
      ? `is not in the unit of the rows above it. Mend it, or set ${column.setting('timeUnit')}.`
      : `is a number of an unknown unit. Set ${column.setting('timeUnit')} to s, ms, us or ns.`,
  );
}

function isRecent(value: number, unit: TimeUnit): boolean {
  return value * UNIT_MS[unit] >= RECENT_FROM && value * UNIT_MS[unit] < RECENT_UNTIL;
}

function isSerialDate(days: number): boolean {
  return isRecent(SERIAL_EPOCH + days * DAY_MS, 'ms');
}

export function isTimeOfDay({ cells }: Column): boolean {
  return /^\d\d?:\d\d/.test(cells.find(Boolean) ?? '');
}

/** Times of day, each with its row's date in front. A spreadsheet may have given that date a midnight. */
function withDate(table: Table, column: Column): Column {
  const dates = table.column('date');
  if (!dates || !isTimeOfDay(column)) return column;
  if (isSerialDate(Number(dates.cells[0]))) throw dates.errorAt(0, SERIAL_DATE);
  const cells = column.cells.map(
    (time, row) => time && `${dates.cells[row]?.replace(/[T ]0?0:00(?::00)?$/, '')} ${time}`,
  );
  return table.toColumn(`${dates.name} and ${column.name}`, cells);
}

function periodOfDates(cells: string[]): number | undefined {
  if (cells.some((cell) => /:\d\d[.,]\d/.test(cell))) return undefined;
  if (!cells.some((cell) => cell.includes(':'))) return DAY_MS;
  const seconds = new Set(cells.map((cell) => /\d:\d\d:(\d\d)(?!:)/.exec(cell)?.[1]));
  seconds.delete(undefined);
  // A tool that saves minutes again may write their seconds as 00, which three real stamps hardly all have.
  const isPadded = seconds.size === 1 && seconds.has('00') && new Set(cells).size >= 3;
  return seconds.size === 0 || isPadded ? 60_000 : 1000;
}

/** Milliseconds after the earliest row. */
export function sinceEarliest(times: bigint[]): Float64Array {
  // biome-ignore lint/complexity/useMathMinMax: Math.min does not take bigints.
  const earliest = times.reduce((least, time) => (time < least ? time : least));
  return new Float64Array(times.length).map((_, row) => Number((times[row] as bigint) - earliest) / 1e6);
}
