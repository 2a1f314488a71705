// From a recorded run to what each job was doing at each moment.

import type { Move } from '../../../engine/explain/history.ts';
import { queueSpan } from '../../../engine/results/queue-span.ts';
import type { AttemptFields } from '../../../engine/run/attempt-log.ts';
import {
  type Increment,
  type ReplayedArm,
  type ReplayedJob,
  STATES,
  type State,
  type Steps,
  stepsOf,
  thinned,
} from '../replay.ts';
import type { Recording } from './recording.ts';

const MOST_JOBS_DRAWN = 200;
const ENDS_FROM_BEST = ['completed', 'degraded', 'pending', 'failed', 'lost'];

/** While a job is `running`, its attempts say what it is doing. One that is `pending` stays as it was. */
const STATE_IN: Partial<Record<Move['state'], State>> = {
  inbox: 'waiting',
  queued: 'waiting',
  deferred: 'waiting',
  retrying: 'sleeping',
  completed: 'completed',
  degraded: 'degraded',
  failed: 'failed',
  lost: 'lost',
};

export function replayOf(
  { cell, attempts, jobs, result }: Recording,
  labelOf: (block: 'arms' | 'workload.classes', name: string) => string,
): Omit<ReplayedArm, 'faults'> {
  const attemptsOf = new Map([...jobs.keys()].map((id) => [id, [] as AttemptFields[]]));
  for (const attempt of attempts) attemptsOf.get(attempt.job)?.push(attempt);
  const all = [...jobs]
    .sort(([a], [b]) => a - b)
    .map(([id, { arrivedMs, moves }]): ReplayedJob => {
      const own = attemptsOf.get(id) as AttemptFields[];
      const refusals = own.filter(wasRefused).map(({ ended_ms }) => ended_ms as number);
      return { id, states: statesOf(arrivedMs, moves, own), refusals: refusals.sort((a, b) => a - b) };
    });
  const generations = attempts.filter((each) => each.generation_start_ms !== undefined && !each.replayed);
  const billedTokens = stepsOf(generations.flatMap(billOf));
  const counts = countsOf(all);
  const classes = cell.classes.map(({ name }) => {
    const own = all.filter(({ id }) => jobs.get(id)?.className === name);
    const label = name && labelOf('workload.classes', name);
    return { label, jobs: own, counts: own.length === all.length ? counts : countsOf(own) };
  });
  const unluckiest = unluckiestOf(jobs, attemptsOf);
  const providers = cell.providers.map(({ name, settings: { concurrency } }) => {
    const isHere = ({ provider = '', replayed }: AttemptFields): boolean => provider === name && !replayed;
    return {
      name,
      slots: concurrency === 'unlimited' ? undefined : concurrency,
      busy: stepsOf(generations.filter(isHere).flatMap(slotOf)),
      queued: stepsOf(attempts.filter(isHere).flatMap(placeInQueue)),
    };
  });
  return {
    name: cell.armName,
    label: labelOf('arms', cell.armName),
    classes: thinned(classes, MOST_JOBS_DRAWN, unluckiest),
    unluckiest,
    jobCount: all.length,
    counts,
    providers,
    billedTokens,
    falseCompletions: result.metrics.false_completions ?? 0,
    sent: attempts.map(({ sent_ms }) => sent_ms).sort((a, b) => a - b),
    endMs: Math.max(...[billedTokens, ...Object.values(counts)].map(({ times }) => times.at(-1) ?? 0)),
  };
}

/** A worse end counts before a longer time, and that before more attempts. */
function unluckiestOf(jobs: Recording['jobs'], attemptsOf: Map<number, AttemptFields[]>): number | undefined {
  const fates = [...jobs].map(([id, { arrivedMs, moves }]) => {
    const { state, at_ms } = moves.at(-1) as Move;
    const ms = Math.round(at_ms - arrivedMs);
    return { id, end: ENDS_FROM_BEST.indexOf(state), ms, attempts: attemptsOf.get(id)?.length ?? 0 };
  });
  return fates.sort((a, b) => b.end - a.end || b.ms - a.ms || b.attempts - a.attempts)[0]?.id;
}

function wasRefused({ cause, ended_ms }: AttemptFields): boolean {
  return cause !== undefined && cause !== 'cancelled' && ended_ms !== undefined;
}

function slotOf({ generation_start_ms: start = 0, generation_end_ms: end }: AttemptFields): Increment[] {
  return end === undefined
    ? [[start, 1]]
    : [
        [start, 1],
        [end, -1],
      ];
}

function placeInQueue(attempt: AttemptFields): Increment[] {
  const span = queueSpan(attempt);
  if (!span) return [];
  return [
    [span.from, 1],
    [span.to, -1],
  ];
}

/** The prompt is billed as a generation starts, and here its output as it ends. */
function billOf(attempt: AttemptFields): Increment[] {
  const { generation_start_ms: start = 0, generation_end_ms: end = start, billed_tokens = 0 } = attempt;
  return [
    [start, attempt.input_tokens],
    [end, billed_tokens - attempt.input_tokens],
  ];
}

function statesOf(arrivedMs: number, moves: Move[], attempts: AttemptFields[]): Steps {
  let place: State | undefined;
  // A hedged call has two attempts open at once, so these are counted.
  const open = { sending: 0, receiving: 0, sleeping: 0 };
  const events: [time: number, apply: () => void][] = [[arrivedMs, () => {}]];
  function span(what: keyof typeof open, from: number | undefined, to: number | undefined): void {
    if (from !== undefined) events.push([Math.max(from, arrivedMs), () => open[what]++]);
    if (from !== undefined && to !== undefined) events.push([to, () => open[what]--]);
  }
  const ending = moves.at(-1) as Move;
  const stoppedAt = ending.state === 'pending' ? ending.at_ms : undefined;
  for (const { state, at_ms } of moves) {
    if (state !== 'pending') events.push([at_ms, () => (place = STATE_IN[state])]);
  }
  for (const [index, attempt] of attempts.entries()) {
    // The harness cancels what is open as the run stops, which is no part of the job's story.
    const ended = attempt.ended_ms === stoppedAt ? undefined : attempt.ended_ms;
    span('sending', attempt.sent_ms, ended);
    span('receiving', attempt.first_text_ms, ended);
    // A sleep is recorded with the attempt that follows it, and the last has none if a deadline cuts it short.
    const next = attempts[index + 1];
    if (!next && wasRefused(attempt)) span('sleeping', ended, undefined);
    if (!next?.wait_ms) continue;
    const held = (next.gate_wait_ms ?? 0) + (next.limiter_wait_ms ?? 0) + (next.cooldown_wait_ms ?? 0);
    span('sleeping', Math.min(ended ?? next.sent_ms, next.sent_ms - held), next.sent_ms - held);
  }

  const steps: Steps = { times: [], values: [] };
  events.sort(([a], [b]) => a - b);
  for (const [index, [time, apply]] of events.entries()) {
    apply();
    if (events[index + 1]?.[0] === time) continue;
    const doing = (['receiving', 'sending', 'sleeping'] as const).find((what) => open[what] > 0);
    const value = STATES.indexOf(place ?? doing ?? 'waiting');
    if (value === steps.values.at(-1)) continue;
    steps.times.push(time);
    steps.values.push(value);
  }
  return steps;
}

function countsOf(jobs: ReplayedJob[]): ReplayedArm['counts'] {
  const changes = STATES.map((): Increment[] => []);
  for (const { times, values } of jobs.map(({ states }) => states)) {
    for (const [index, time] of times.entries()) {
      changes[values[index] as number]?.push([time, 1]);
      if (index > 0) changes[values[index - 1] as number]?.push([time, -1]);
    }
  }
  const refused = stepsOf(jobs.flatMap(({ refusals }) => refusals.map((time): Increment => [time, 1])));
  const ofStates = STATES.map((state, index) => [state, stepsOf(changes[index] as Increment[])]);
  return { ...Object.fromEntries(ofStates), refused };
}
