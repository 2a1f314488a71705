import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import type { Trace, TraceOptions } from '../../../engine/scenario/trace.ts';
import { readTrace } from '../read.ts';

export const folder = mkdtempSync(join(tmpdir(), 'trace-'));
afterAll(() => rmSync(folder, { recursive: true }));

export function read(content: string | Uint8Array, options: TraceOptions = {}): Promise<Trace> {
  const file = join(folder, 'trace.txt');
  writeFileSync(file, content);
  return readTrace(file, options);
}
