import { resolve } from 'node:path';
import type { Trace } from '../../engine/scenario/trace.ts';
import type { Flow } from '../../engine/scenario/workload.ts';
import { located } from '../../lib/input/errors.ts';
import { readTrace } from './read.ts';

/** Reads each trace once, into memory that worker threads share. */
export class Traces {
  readonly hashes: Record<string, string> = {};
  private readonly read = new Map<string, Trace>();

  constructor(private readonly directory: string) {}

  async get({ file, speed: _, ...options }: NonNullable<Flow['trace']>, where: string): Promise<Trace> {
    const key = JSON.stringify([file, options]);
    const trace =
      this.read.get(key) ??
      shared(await located(where, () => readTrace(resolve(this.directory, file), options)));
    this.read.set(key, trace);
    this.hashes[file] = trace.sha256;
    return trace;
  }
}

function shared({ timesMs, inputTokens, outputTokens, ...rest }: Trace): Trace {
  function share<T extends Float64Array | Uint32Array>(
    values: T,
    Type: new (buffer: SharedArrayBuffer) => T,
  ): T {
    const copy = new Type(new SharedArrayBuffer(values.byteLength));
    copy.set(values);
    return copy;
  }
  return {
    timesMs: share<Float64Array>(timesMs, Float64Array),
    inputTokens: inputTokens && share<Uint32Array>(inputTokens, Uint32Array),
    outputTokens: outputTokens && share<Uint32Array>(outputTokens, Uint32Array),
    ...rest,
  };
}
