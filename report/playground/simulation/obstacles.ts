// What keeps a sound scenario from running in a page. `docs/teaching.md` states the limits.

import { expectedJobs } from '../../../engine/scenario/classes.ts';
import { isForeign } from '../../../engine/scenario/client-shape.ts';
import { count } from '../../../engine/scenario/limits.ts';
import { type Loader, NO_FILES } from '../../../engine/scenario/loader.ts';
import type { Cell, Plan } from '../../../engine/scenario/plan.ts';
import { InputError } from '../../../lib/input/errors.ts';

const MOST_JOBS_A_RUN = 50_000;
const MOST_JOBS = 10_000_000;
const MOST_RUNS = 20_000;
const MOST_ATTEMPTS_A_RUN = 300_000;

export class Obstacle extends InputError {
  constructor(
    readonly kind: 'too-large' | 'needs-node',
    message: string,
  ) {
    super(message);
  }
}

function needsNode({ message }: Error): never {
  throw new Obstacle('needs-node', message);
}

export const PAGE_LOADER: Loader = {
  ...NO_FILES,
  trace: (...given) => NO_FILES.trace(...given).catch(needsNode),
  config: (file) => NO_FILES.config(file).catch(needsNode),
  checkClient: (...given) => NO_FILES.checkClient(...given).catch(needsNode),
};

export function obstacleTo({ name, cells, scenario, inputs }: Plan): Obstacle | undefined {
  if (Object.keys(inputs).length > 0 || cells.some(({ arm }) => isForeign(arm.client)))
    return new Obstacle('needs-node', `${name} has a trace or a client that only the command can load`);
  const jobs = cells.map(jobsIn);
  return (
    excess(name, Math.max(...jobs), MOST_JOBS_A_RUN, 'jobs a run') ??
    excess(name, cells.length * scenario.runs, MOST_RUNS, 'runs') ??
    excess(name, jobs.reduce((sum, each) => sum + each) * scenario.runs, MOST_JOBS, 'jobs over all its runs')
  );
}

/** Only a run can tell how often its jobs retry. */
export function tooManyAttempts({ experiment }: Cell, attempts: number): Obstacle | undefined {
  if (attempts <= MOST_ATTEMPTS_A_RUN) return undefined;
  return new Obstacle(
    'too-large',
    `${experiment} makes over ${count(MOST_ATTEMPTS_A_RUN)} attempts in a run`,
  );
}

function jobsIn({ classes }: Cell): number {
  return classes.reduce((sum, each) => sum + expectedJobs(each) * each.steps.length, 0);
}

function excess(name: string, amount: number, limit: number, what: string): Obstacle | undefined {
  if (amount <= limit) return undefined;
  return new Obstacle(
    'too-large',
    `${name} makes about ${count(amount)} ${what}; a page takes ${count(limit)}`,
  );
}
