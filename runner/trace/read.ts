import { createHash } from 'node:crypto';
import type { Trace, TraceOptions } from '../../engine/scenario/trace.ts';
import { InputError } from '../../lib/input/errors.ts';
import { readCsv } from './csv.ts';
import { dateReader } from './dates.ts';
import { isJson, readJsonLines } from './json-lines.ts';
import { isNumber, type NumberStyle, numericTimeReader, readTokens } from './numbers.ts';
import type { Column } from './table.ts';
import { readText } from './text.ts';

type Requests = Omit<Trace, 'sha256'>;

/** Reads every row of a CSV or JSON Lines trace, or throws an InputError that says where it could not. */
export async function readTrace(file: string, options: TraceOptions): Promise<Trace> {
  const text = await readText(file);
  const table = (isJson(text) ? readJsonLines : readCsv)(file, text, options.columns);
  const [time, input, output] = [
    table.column('time'),
    table.column('inputTokens'),
    table.column('outputTokens'),
  ];
  if (!time?.cells.length) throw new InputError(`${file}: the trace has a header but no rows.`);

  const style = { decimalMark: options.decimalMark, pointIsDecimal: table.pointIsDecimal };
  const requests = inArrivalOrder({
    timesMs: readTimes(time, style, { ...options, timeUnit: options.timeUnit ?? table.layout.timeUnit }),
    inputTokens: input && readTokens(input, style),
    outputTokens: output && readTokens(output, style),
  });
  return { ...requests, sha256: fingerprint(requests) };
}

/** Milliseconds after the earliest row, subtracted in whole nanoseconds so that no spelling rounds otherwise. */
function readTimes(column: Column, style: NumberStyle, { timeUnit, dateOrder }: TraceOptions): Float64Array {
  const first = column.cells[0] as string;
  const isNumeric = isNumber(first.replace(/^-/, ''));
  if (isNumeric && !timeUnit) {
    throw column.errorAt(
      0,
      'is a number of an unknown unit. Set workload.trace.timeUnit to s, ms, us or ns.',
    );
  }
  if (!/\d/.test(first)) throw column.errorAt(0, 'is neither a number nor a date.');
  const timeAt =
    isNumeric && timeUnit ? numericTimeReader(column, style, timeUnit) : dateReader(column, dateOrder);
  const times = column.cells.map((_, row) => timeAt(row));
  // biome-ignore lint/complexity/useMathMinMax: Math.min does not take bigints.
  const earliest = times.reduce((least, time) => (time < least ? time : least));
  return new Float64Array(times.length).map((_, row) => Number((times[row] as bigint) - earliest) / 1e6);
}

/**
 * Requests at one instant are ordered by their content, since tools that sort a file disagree on ties.
 * A hash of it comes first, or the short requests of every burst would always be ahead of the long ones.
 */
function inArrivalOrder({ timesMs, inputTokens, outputTokens }: Requests): Requests {
  const at = (values: Float64Array | Uint32Array | undefined, row: number): number => values?.[row] ?? 0;
  const hash = (row: number): number =>
    Math.imul(at(inputTokens, row) + 31 * at(outputTokens, row), 0x9e3779b1);
  const order = Array.from(timesMs.keys()).sort(
    (a, b) => at(timesMs, a) - at(timesMs, b) || hash(a) - hash(b) || at(inputTokens, a) - at(inputTokens, b),
  );
  return {
    timesMs: Float64Array.from(order, (row) => at(timesMs, row)),
    ...(inputTokens && { inputTokens: Uint32Array.from(order, (row) => at(inputTokens, row)) }),
    ...(outputTokens && { outputTokens: Uint32Array.from(order, (row) => at(outputTokens, row)) }),
  };
}

function fingerprint(requests: Requests): string {
  const hash = createHash('sha256');
  for (const [name, values] of Object.entries(requests)) hash.update(name).update(values);
  return hash.digest('hex');
}
