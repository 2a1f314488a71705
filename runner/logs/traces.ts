import { resolve } from 'node:path';
import type { Loader } from '../../engine/scenario/loader.ts';
import type { Trace } from '../../engine/scenario/trace.ts';
import { located } from '../../lib/input/errors.ts';
import { readTrace } from './read.ts';

/** Reads each trace once, into memory that worker threads share, and enters its hash in `hashes`. */
export function traceLoader(directory: string, hashes: Record<string, string>): Loader['trace'] {
  const read = new Map<string, Trace>();
  return async ({ file, speed: _, ...options }, where) => {
    const key = JSON.stringify([file, options]);
    const trace =
      read.get(key) ?? shared(await located(where, () => readTrace(resolve(directory, file), options)));
    read.set(key, trace);
    hashes[file] = trace.sha256;
    return trace;
  };
}

function shared({ timesMs, inputTokens, outputTokens, reasoningTokens, ...rest }: Trace): Trace {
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
    reasoningTokens: reasoningTokens && share<Uint32Array>(reasoningTokens, Uint32Array),
    ...rest,
  };
}
