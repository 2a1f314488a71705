import { medianSorted } from 'simple-statistics';
import { formatValue } from '../../../engine/results/format.ts';

export interface Setup {
  /** A folder of the benchmark's own, removed afterwards. */
  scratch: string;
  /** Takes the place of each benchmark's own number of rounds. */
  rounds?: number;
  /** A recorded hour of requests. */
  trace?: string;
}

export interface Reading {
  label: string;
  unit: 'ms' | 'ratio' | 'share' | '/s' | 'MB';
  /** One for each round. */
  values: number[];
  /** Judged on the median. */
  target?: { min: number } | { max: number };
}

export interface Result {
  /** What was done, in a sentence. */
  work: string;
  readings: Reading[];
}

export interface JudgedReading extends Omit<Reading, 'values'> {
  rounds: number;
  median: number;
  min: number;
  max: number;
  met?: boolean;
}

export function judge({ values, ...reading }: Reading): JudgedReading {
  const sorted = values.toSorted((a, b) => a - b);
  const median = medianSorted(sorted);
  const { target } = reading;
  const met = target && ('min' in target ? median >= target.min : median <= target.max);
  const [min, max] = [Math.min(...values), Math.max(...values)];
  return { ...reading, rounds: values.length, median, min, max, met };
}

export function spell(value: number, unit: Reading['unit']): string {
  if (unit !== '/s' && unit !== 'MB') return formatValue(value, unit);
  return formatValue(value, 'count') + (unit === 'MB' ? ' MB' : unit);
}
