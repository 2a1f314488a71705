// How long each request took to its first token and to its end, and the evidence for the units.

import { median } from 'simple-statistics';
import { formatValue } from '../../engine/results/format.ts';
import type { TraceOptions } from '../../engine/scenario/trace.ts';
import type { Wanted } from './columns.ts';
import type { TimeUnit } from './formats.ts';
import { numberReader } from './numbers.ts';
import type { Requests } from './requests.ts';
import type { Role } from './roles.ts';
import { SUCCEEDED } from './status-codes.ts';
import type { Column } from './table.ts';
import { DAY_MS, isTimeOfDay, readMoments, UNIT_MS } from './times.ts';

export interface LogOptions extends Omit<TraceOptions, 'columns'> {
  named?: Wanted['named'];
  durationUnit?: TimeUnit;
}

export interface Span {
  role: Role;
  column: Column;
  /** The milliseconds of a row's span, if it has one. */
  at(row: number): number | undefined;
  /** Set where only the values tell the unit. */
  inferredUnit?: TimeUnit;
}

/** The median request of any model takes longer than the first, and less than the second. */
const PLAUSIBLE_MS = {
  firstToken: [2, 600_000],
  latency: [20, 1_200_000],
  generation: [20, 1_200_000],
} as const;
type DurationRole = keyof typeof PLAUSIBLE_MS;
/** A larger median with no unit could as well be in microseconds. */
const MAX_UNLABELLED = 100_000;
const STATED_UNIT =
  /(?:[\s_(-]|(?<=[a-z])(?=[A-Z]))(?:(?<unit>[mMuUnN][sS])|[sS](?:ecs?|econds|ECS?|ECONDS)?)\)?$/;

export function readSpans(read: Requests, options: LogOptions): { first?: Span; whole?: Span } {
  const whole = readSpan(read, options, 'latency', 'endTime');
  const first = readSpan(read, options, 'firstToken', 'firstTokenTime', whole?.inferredUnit);
  const generation = readSpan(read, options, 'generation');
  if (!generation) return { first, whole };
  const isLatency = generationIsLatency(read, options, generation, first);
  const at = (row: number): number | undefined => {
    const generated = generation.at(row);
    return whole?.at(row) ?? (generated && generated + (isLatency(row) ? 0 : (first?.at(row) ?? 0)));
  };
  return {
    first,
    whole: {
      ...(whole ?? generation),
      ...(read.statuses.some((_, row) => isLatency(row)) && { role: 'latency' }),
      at,
    },
  };
}

/** The format's date is only known roughly, so the rows after it must bear it out: none ends before its first token. */
function generationIsLatency(
  { table, starts = [] }: Requests,
  { named }: LogOptions,
  generation: Span,
  first: Span | undefined,
): (row: number) => boolean {
  const from = table.layout.format.generationIsLatencyFrom;
  if (from === undefined || named?.generation) return () => false;
  const isLate = (row: number): boolean => Number(starts[row]) / 1e6 >= from;
  const isShort = (row: number): boolean => (generation.at(row) || Number.NaN) < (first?.at(row) ?? 0) - 1;
  const late = [...starts.keys()].filter(isLate);
  const holds = late.filter(isShort).length <= Math.max(1, 0.01 * late.length);
  return (row) => holds && isLate(row) && !isShort(row);
}

/** From the columns of durations if their unit is stated, or else from the column of moments if there is one. */
function readSpan(
  read: Requests,
  options: LogOptions,
  role: DurationRole,
  momentRole?: Role,
  likelyUnit?: TimeUnit,
): Span | undefined {
  const { table, starts } = read;
  const { format } = table.layout;
  const { named = {} } = options;
  const durations = table.filled(role);
  const statedUnit = ({ name }: Column): TimeUnit | undefined =>
    options.durationUnit ?? unitIn(name) ?? (named[role] ? undefined : format.durationUnit);

  const ends = momentRole && table.column(momentRole);
  if (momentRole && starts && ends?.cells.some(Boolean)) {
    const isPreferred = named[momentRole] || (format.prefersMoments && !named[role]);
    if (isPreferred || !durations.some(statedUnit))
      return { role: momentRole, ...fromMoments(read, options, ends) };
  }
  const spans = durations.map((column) =>
    fromDurations(read, options, role, column, statedUnit(column), likelyUnit),
  );
  const [span] = spans;
  if (!span || spans.length === 1) return span;
  return { ...span, at: (row) => spans.find((each) => each.at(row) !== undefined)?.at(row) };
}

function fromMoments(
  { table, starts = [], style }: Requests,
  options: LogOptions,
  column: Column,
): Omit<Span, 'role'> {
  const moments = readMoments(table, column, style, options);
  const mayWrap = isTimeOfDay(column);
  const at = (row: number): number | undefined => {
    if (column.cells[row] === '') return undefined;
    const ms = Number(moments.at(row) - (starts[row] as bigint)) / 1e6;
    // It ended after midnight, and the row has the date of its start.
    if (mayWrap && ms < -DAY_MS / 2) return ms + DAY_MS;
    if (ms >= 0) return ms;
    throw column.errorAt(
      row,
      "is before the request's start. Mend or remove the row, or check that both have one time zone.",
    );
  };
  return { column, at };
}

function fromDurations(
  { style, statuses }: Requests,
  options: LogOptions,
  role: DurationRole,
  column: Column,
  statedUnit: TimeUnit | undefined,
  likelyUnit: TimeUnit | undefined,
): Span {
  const numberAt = numberReader(column, style);
  const values = column.cells.map((cell, row) => (cell ? numberAt(row) : undefined));
  const measured = values.filter((value, row) => value && statuses[row] === SUCCEEDED) as number[];
  const usual = measured.length > 0 ? median(measured) : 0;
  const [least, most] = PLAUSIBLE_MS[role];
  const isPlausible = (unit: TimeUnit): boolean =>
    usual * UNIT_MS[unit] >= least && usual * UNIT_MS[unit] <= most;
  const possible = usual <= MAX_UNLABELLED ? (['s', 'ms'] as const).filter(isPlausible) : [];
  const unit =
    statedUnit ?? (possible.length === 1 ? possible[0] : possible.find((each) => each === likelyUnit));

  const remedy = `Set ${column.setting('durationUnit')} to s, ms, us or ns.`;
  const firstRow = column.cells.findIndex(Boolean);
  if (!unit) throw column.errorAt(firstRow, `is a duration of an unknown unit. ${remedy}`);
  // A name is not enough: the values must bear its unit out.
  if (!options.durationUnit && usual > 0 && !isPlausible(unit)) {
    throw column.errorAt(
      firstRow,
      `may not be in ${unit}, which would make the column's median ${formatValue(usual * UNIT_MS[unit], 'ms')}. ${remedy}`,
    );
  }
  const at = (row: number): number | undefined => values[row] && values[row] * UNIT_MS[unit];
  return { role, column, at, inferredUnit: statedUnit ? undefined : unit };
}

/** The unit that a name such as `latency_ms`, `Latency (s)` or `response.msToFirstChunk` states. */
function unitIn(name: string): TimeUnit | undefined {
  if (/\.msTo/i.test(name)) return 'ms';
  const match = STATED_UNIT.exec(name);
  return match ? ((match.groups?.unit?.toLowerCase() ?? 's') as TimeUnit) : undefined;
}
