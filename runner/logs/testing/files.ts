import type { Trace, TraceOptions } from '../../../engine/scenario/trace.ts';
import { saved } from '../../testing/scenario-files.ts';
import { readTrace } from '../read.ts';

export function read(content: string | Uint8Array, options: TraceOptions = {}): Promise<Trace> {
  return readTrace(saved('trace.txt', content), options);
}
