import { join } from 'node:path';
import { scratch } from '../../../cli/testing/scratch.ts';
import type { Trace, TraceOptions } from '../../../engine/scenario/trace.ts';
import { readTrace } from '../read.ts';

export function read(content: string | Uint8Array, options: TraceOptions = {}): Promise<Trace> {
  return readTrace(join(scratch({ 'trace.txt': content }), 'trace.txt'), options);
}
