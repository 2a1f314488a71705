// One run of each arm, in a form that can be shown at any moment without playing up to it.

export const STATES = [
  'unborn',
  'waiting',
  'sending',
  'receiving',
  'sleeping',
  'completed',
  'degraded',
  'failed',
  'lost',
] as const;
export type State = (typeof STATES)[number];

/** A value that changes at each of `times`, which rise, and is 0 before the first. */
export interface Steps {
  times: number[];
  values: number[];
}

export interface ReplayedJob {
  id: number;
  /** Its values are places in `STATES`. */
  states: Steps;
  /** When an attempt of its was refused or cut off. */
  refusals: number[];
}

/** The jobs of one class. The one class of a plain workload has no label. */
export interface ReplayedClass {
  label: string;
  /** All of them, or an even sample. The counts are always of all. */
  jobs: ReplayedJob[];
  counts: Record<State | 'refused', Steps>;
}

export type FaultPeriod = [from: number, to: number];

export interface ReplayedFault {
  kind: 'status' | 'slow' | 'pause' | 'stall' | 'stream' | 'hang' | 'reset' | 'crash';
  /** The status, the length of the pause, and so on. */
  value?: string;
  provider?: string;
  rate?: number;
  first?: number;
  model?: string;
  periods: FaultPeriod[];
}

export interface ReplayedArm {
  name: string;
  label: string;
  classes: ReplayedClass[];
  jobCount: number;
  /** The job that took longest, among those that ended worst. It is always drawn. */
  unluckiest: number | undefined;
  counts: ReplayedClass['counts'];
  faults: ReplayedFault[];
  providers: { name: string; slots?: number; busy: Steps; queued: Steps }[];
  billedTokens: Steps;
  /** Of the completed jobs, those whose answer the provider knows to be cut. */
  falseCompletions: number;
  /** When each request was sent. */
  sent: number[];
  endMs: number;
}

export interface Replay {
  arms: ReplayedArm[];
  armsLeftOut: number;
}

/** An even sample of about `most` jobs, in which every class and the job `kept` remain. */
export function thinned(classes: ReplayedClass[], most: number, kept: number | undefined): ReplayedClass[] {
  const stride = Math.ceil(classes.reduce((sum, { jobs }) => sum + jobs.length, 0) / most);
  return classes.map((each) => ({
    ...each,
    jobs: each.jobs.filter(({ id }, index) => index % stride === 0 || id === kept),
  }));
}

/** How many of `times`, which rise, are at or before `time`. */
export function countUpTo(times: number[], time: number): number {
  let [low, high] = [0, times.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((times[middle] as number) <= time) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function stepAt({ times, values }: Steps, time: number): number {
  return values[countUpTo(times, time) - 1] ?? 0;
}

export function peakOf({ values }: Steps): number {
  return values.reduce((peak, value) => Math.max(peak, value), 0);
}

export type Increment = [time: number, by: number];

/** The running total of changes that come in any order. */
export function stepsOf(changes: Increment[]): Steps {
  const steps: Steps = { times: [], values: [] };
  let total = 0;
  for (const [time, by] of changes.toSorted(([a], [b]) => a - b)) {
    total += by;
    if (steps.times.at(-1) !== time) steps.times.push(time);
    steps.values[steps.times.length - 1] = total;
  }
  return steps;
}
