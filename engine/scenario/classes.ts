import type { Locate } from '../../lib/input/check.ts';
import { InputError } from '../../lib/input/errors.ts';
import type { Distribution } from '../../lib/time/distribution.ts';
import type { Step } from '../../lib/work/item.ts';
import { count, LIMITS } from './limits.ts';
import type { Loader } from './loader.ts';
import type { Trace } from './trace.ts';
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

export async function classesOf(workload: Workload, loader: Loader, locate: Locate): Promise<WorkClass[]> {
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
        (await loader.trace(rest.trace, locate(['workload', ...(name ? ['classes', name] : []), 'trace']))),
    });
  }
  const calls = classes.reduce((total, each) => total + expectedJobs(each) * each.steps.length, 0);
  const where = locate(['workload']);
  if (calls > LIMITS.jobs) {
    throw new InputError(
      `${where}: makes about ${count(calls)} jobs a run, counting each step; the limit is ${count(LIMITS.jobs)}. Use fewer jobs and more runs`,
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
