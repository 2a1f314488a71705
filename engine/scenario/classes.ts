import type { Locate } from '../../lib/input/check.ts';
import { InputError } from '../../lib/input/errors.ts';
import { type Distribution, meanOf } from '../../lib/time/distribution.ts';
import type { Prefix } from '../../mock-provider/script.ts';
import type { Step } from '../envelope/item.ts';
import { formatValue } from '../results/format.ts';
import { count, LIMITS } from './limits.ts';
import type { Loader } from './loader.ts';
import type { Scenario } from './schema.ts';
import type { Trace } from './trace.ts';
import type { Flow, Workload, WorkStep } from './workload.ts';

const GUESSED_TURN_MS = 1000;
const ONE_CALL: WorkStep[] = [{ name: '', optional: false, sideEffect: false }];

/** A class of work with its defaults filled in and its trace read. The one class of a plain workload has no name. */
export interface WorkClass extends Flow {
  name: string;
  inputTokens: Distribution;
  outputTokens: Distribution;
  /** One for each call, so a parallel step stands here several times. */
  steps: (WorkStep & Step)[];
  /** Its `sharedPrefix`, which is the same text in every class that takes the workload's. */
  shared?: Prefix;
  /** Of a rate or a trace. A herd or a count of users has been multiplied already. */
  scale: number;
  spike?: Workload['spike'];
  recorded?: Trace;
  /** The workload's own `deadline`. The client knows it, but cannot know a user's patience or a cancel. */
  knownDeadline?: number;
}

export async function classesOf(workload: Workload, loader: Loader, locate: Locate): Promise<WorkClass[]> {
  const { classes: flows = { '': {} }, clients: _, ...defaults } = workload;
  const classes: WorkClass[] = [];
  for (const [name, flow] of Object.entries<Flow>(flows)) {
    const { inputTokens = defaults.inputTokens, outputTokens = defaults.outputTokens } = flow;
    const { steps: written = ONE_CALL, ...rest } = { ...defaults, ...flow };
    const steps = written.flatMap(callsIn);
    const scale = (defaults.scale ?? 1) * (flow.scale ?? 1);
    const place = ['workload', ...(name ? ['classes', name] : [])];
    const recorded = rest.trace && (await loader.trace(rest.trace, locate([...place, 'trace'])));
    const workClass = scaled({ ...rest, name, inputTokens, outputTokens, steps, recorded, scale });
    if (rest.sharedPrefix)
      workClass.shared = { key: `shared ${flow.sharedPrefix ? name : ''}`, tokens: rest.sharedPrefix };
    if (workClass.users && workClass.users.count > LIMITS.users) {
      throw new InputError(
        `${locate([...place, 'scale'])}: makes ${count(workClass.users.count)} users; the limit is ${count(LIMITS.users)}`,
      );
    }
    const conversation = conversationTokens(workClass);
    if (conversation > LIMITS.tokens) {
      throw new InputError(
        `${locate([...place, 'users'])}: a conversation grows to about ${count(Math.round(conversation))} tokens; the limit for a call is ${count(LIMITS.tokens)}. Use fewer turns or shorter ones`,
      );
    }
    classes.push(
      withDeadline({ ...workClass, knownDeadline: workClass.deadline }, workClass.users?.patience),
    );
  }
  // Traffic that is scaled down is made in full and then thinned, and so is that of a spike.
  const calls = classes.reduce(
    (total, each) =>
      total + ((steadyJobs(each) * (each.spike?.factor ?? 1)) / Math.min(1, each.scale)) * each.steps.length,
    0,
  );
  const where = locate(['workload']);
  if (calls > LIMITS.jobs) {
    throw new InputError(
      `${where}: makes about ${count(calls)} jobs a run, counting each step; the limit is ${count(LIMITS.jobs)}. Use fewer jobs and more runs`,
    );
  }
  if (calls === 0) throw new InputError(`${where}: has no jobs, since its rate is 0 throughout`);
  return classes;
}

function callsIn(step: WorkStep): WorkClass['steps'] {
  const { parallel = 1 } = step;
  return parallel === 1
    ? [step]
    : Array.from({ length: parallel }, (_, index) => ({ ...step, branch: index + 1 }));
}

/** The tokens that the shared prefix adds to a prompt. A trace's counts hold it already. */
export function addedPrefix({ sharedPrefix = 0, recorded }: WorkClass): number {
  return recorded?.inputTokens ? 0 : sharedPrefix;
}

/** The sooner of two deadlines holds. */
export function withDeadline(workClass: WorkClass, deadline: number | undefined): WorkClass {
  if (deadline === undefined) return workClass;
  return { ...workClass, deadline: Math.min(deadline, workClass.deadline ?? deadline) };
}

function scaled(workClass: WorkClass): WorkClass {
  const { herd, users, scale } = workClass;
  const times = (whole: number): number => Math.max(1, Math.round(whole * scale));
  if (herd) return { ...workClass, herd: times(herd), scale: 1 };
  return users ? { ...workClass, users: { ...users, count: times(users.count) }, scale: 1 } : workClass;
}

/** For users it is a rough guess, since their number of turns depends on how soon they are answered. */
export function expectedJobs(workClass: WorkClass): number {
  const { spike } = workClass;
  const extra = spike && (spike.factor - 1) * jobsBetween(workClass, spike.from, spike.from + spike.for);
  return steadyJobs(workClass) + (extra ?? 0);
}

function jobsBetween(workClass: WorkClass, start: number, end: number): number {
  const { from = 0, herd, poisson = [], trace, recorded, users, scale } = workClass;
  const isInside = (time: number): boolean => time >= start && time < end;
  const overlap = (at: number, ms: number): number =>
    Math.max(0, Math.min(end, at + ms) - Math.max(start, at));
  if (herd) return isInside(from) ? herd : 0;
  if (users) return (steadyJobs(workClass) * overlap(from, users.for)) / users.for;
  if (trace && recorded)
    return scale * recorded.timesMs.filter((time) => isInside(from + time / trace.speed)).length;
  let [at, jobs] = [from, 0];
  for (const rate of [poisson].flat()) {
    jobs += (rate.perSecond * overlap(at, rate.for)) / 1000;
    at += rate.for;
  }
  return scale * jobs;
}

function steadyJobs({ herd, poisson = [], recorded, users, scale }: WorkClass): number {
  if (users) return users.count * Math.ceil(users.for / (meanOf(users.think) + GUESSED_TURN_MS));
  const ofRates = [poisson].flat().reduce((total, rate) => total + (rate.perSecond * rate.for) / 1000, 0);
  return scale * (herd ?? recorded?.timesMs.length ?? ofRates);
}

/** The input of a conversation's last call, at the mean sizes. Nothing, unless the class has users. */
function conversationTokens(workClass: WorkClass): number {
  const { users, steps } = workClass;
  if (!users) return 0;
  const inputs = steps.map((step) => meanOf(step.inputTokens ?? workClass.inputTokens));
  const outputs = steps.map((step) => meanOf(step.outputTokens ?? workClass.outputTokens));
  const turns = Math.min(users.turns, expectedJobs(workClass) / users.count);
  return (
    addedPrefix(workClass) +
    turns * [...inputs, ...outputs].reduce((a, b) => a + b) -
    (outputs.at(-1) as number)
  );
}

/** Refuses a warm-up that would leave nothing to measure, which would read as a run without a failure. */
export function checkWarmup({ warmup, horizon }: Scenario, classes: WorkClass[], locate: Locate): void {
  if (!warmup) return;
  const last = Math.min(horizon ?? Number.POSITIVE_INFINITY, Math.max(...classes.map(arrivalsEndOf)));
  if (warmup < last || classes.some(({ herd, from }) => herd && from === warmup && warmup !== horizon))
    return;
  throw new InputError(
    `${locate(['warmup'])}: leaves no job to measure, since none arrives after ${formatValue(last, 'ms')}. Shorten it, or let the workload go on for longer`,
  );
}

export function arrivalsEndOf({ from = 0, poisson = [], trace, recorded, users }: WorkClass): number {
  if (users) return from + users.for;
  if (trace && recorded) return from + (recorded.timesMs.at(-1) ?? 0) / trace.speed;
  return [poisson].flat().reduce((end, rate) => end + rate.for, from);
}
