// Moments and durations, and the evidence for their units.

import type { TraceOptions } from '../../engine/scenario/trace.ts';
import { dateReader } from './dates.ts';
import type { Format, TimeUnit } from './formats.ts';
import { isNumber, type NumberStyle, numberReader, numericTimeReader } from './numbers.ts';
import type { Column } from './table.ts';

export const UNIT_MS: Record<TimeUnit, number> = { s: 1000, ms: 1, us: 1e-3, ns: 1e-6 };
const UNITS = Object.keys(UNIT_MS) as TimeUnit[];
/** A number since 1970 falls in these years in one unit at most. */
const [RECENT_FROM, RECENT_UNTIL] = [Date.UTC(2015, 0), Date.UTC(2050, 0)];

export interface Moments {
  /** Nanoseconds, so that no spelling of a time rounds otherwise than another. */
  at(row: number): bigint;
  /** Set where the unit rests on the format, and the values merely allow it. */
  assumedUnit?: TimeUnit;
}

export function momentsOf(
  column: Column,
  style: NumberStyle,
  options: TraceOptions,
  format: Format,
): Moments {
  const first = Math.max(0, column.cells.findIndex(Boolean));
  const text = column.cells[first] as string;
  if (!isNumber(text.replace(/^-/, ''))) {
    if (!/\d/.test(text)) throw column.errorAt(first, 'is neither a number nor a date.');
    return { at: dateReader(column, options.dateOrder) };
  }
  if (options.timeUnit) return { at: numericTimeReader(column, style, options.timeUnit) };

  const numberAt = numberReader(column, style);
  const values = column.cells.flatMap((cell, row) => (cell ? numberAt(row) : []));
  const isRecent = (value: number, unit: TimeUnit): boolean =>
    value * UNIT_MS[unit] >= RECENT_FROM && value * UNIT_MS[unit] < RECENT_UNTIL;
  const evident = UNITS.find((unit) => isRecent(values[0] as number, unit));
  const unit = evident ?? format.timeUnit;
  const fits = (value: number): boolean =>
    evident ? isRecent(value, evident) : unit !== undefined && value * UNIT_MS[unit] < RECENT_FROM;
  const stray = values.findIndex((value) => !fits(value));
  if (unit && stray < 0)
    return { at: numericTimeReader(column, style, unit), assumedUnit: evident ? undefined : unit };
  const row = [...column.cells.keys()].filter((each) => column.cells[each])[stray] as number;
  throw column.errorAt(
    row,
    stray > 0
      ? `is not in the unit of the rows above it. Mend it, or set ${column.setting('timeUnit')}.`
      : `is a number of an unknown unit. Set ${column.setting('timeUnit')} to s, ms, us or ns.`,
  );
}

/** Milliseconds after the earliest row. */
export function sinceEarliest(times: bigint[]): Float64Array {
  // biome-ignore lint/complexity/useMathMinMax: Math.min does not take bigints.
  const earliest = times.reduce((least, time) => (time < least ? time : least));
  return new Float64Array(times.length).map((_, row) => Number((times[row] as bigint) - earliest) / 1e6);
}
