import type { Trace, TraceOptions } from '../../../engine/scenario/trace.ts';
import { saved } from '../../testing/scenario-files.ts';
import { type Log, readLog } from '../log.ts';
import { readTrace } from '../read.ts';
import type { LogOptions } from '../spans.ts';

export function read(content: string | Uint8Array, options: TraceOptions = {}): Promise<Trace> {
  return readTrace(saved('trace.txt', content), options);
}

export function log(content: string | Uint8Array, options: LogOptions = {}): Promise<Log> {
  return readLog(saved('log.txt', content), options, (key) => `<${key}>`);
}
