import { resolve } from 'node:path';
import type { Locate } from '../../../lib/input/check.ts';
import { InputError, located } from '../../../lib/input/errors.ts';
import type { Distribution } from '../../../lib/time/distribution.ts';
import type { Step } from '../../../lib/work/item.ts';
import { readTrace, type Trace } from '../trace/read.ts';
import { count, LIMITS } from './limits.ts';
import type { Flow, Workload } from './workload.ts';

const ONE_CALL: Step[] = [{ name: '', optional: false, sideEffect: false }];

/** A class of work with its defaults filled in and its trace read. The one class of a plain workload has no name. */
export interface WorkClass extends Flow {
  name: string;
  inputTokens: Distribution;
  outputTokens: Distribution;
  steps: Step[];
  recorded?: Trace;
}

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

function shared({ timesMs, inputTokens, outputTokens, sha256 }: Trace): Trace {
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
    sha256,
  };
}

export async function classesOf(workload: Workload, traces: Traces, locate: Locate): Promise<WorkClass[]> {
  const { classes: flows = { '': {} }, clients: _, ...defaults } = workload;
  const classes: WorkClass[] = [];
  for (const [name, flow] of Object.entries<Flow>(flows)) {
    const { inputTokens = defaults.inputTokens, outputTokens = defaults.outputTokens } = flow;
    const { steps = ONE_CALL, ...rest } = { ...defaults, ...flow };
    classes.push({
      ...rest,
      name,
      inputTokens,
      outputTokens,
      steps,
      recorded:
        rest.trace &&
        (await traces.get(rest.trace, locate(['workload', ...(name ? ['classes', name] : []), 'trace']))),
    });
  }
  const calls = classes.reduce((total, each) => total + expectedJobs(each) * each.steps.length, 0);
  const where = locate(['workload']);
  if (calls > LIMITS.jobs) {
    throw new InputError(
      `${where}: makes about ${count(calls)} jobs a run, counting each step; the limit is ${count(LIMITS.jobs)}`,
    );
  }
  if (calls === 0) throw new InputError(`${where}: has no jobs, since its rate is 0 throughout`);
  return classes;
}

export function expectedJobs({ herd, poisson = [], recorded }: WorkClass): number {
  return (
    herd ??
    recorded?.timesMs.length ??
    [poisson].flat().reduce((total, rate) => total + (rate.perSecond * rate.for) / 1000, 0)
  );
}
