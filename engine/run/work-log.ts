// Where each accepted job is over time, for pending.csv and items.csv.

import type { Clock } from '../../lib/time/clock.ts';
import { type Envelope, locationOf, visiblePending } from '../envelope/envelope.ts';
import type { Ending, Place } from '../envelope/item.ts';
import type { OpenItem } from '../envelope/worker.ts';
import type { Fields } from '../results/tables.ts';
import type { Job } from './job.ts';
import { roundMs } from './tally.ts';

export type PendingFields = Omit<Fields<'pending'>, 'run'>;
export type ItemFields = Omit<Fields<'items'>, 'run'>;

const OPEN_STATES = ['inbox', 'running', 'retrying', 'queued', 'deferred'] as const;
const STATES = [...OPEN_STATES, 'completed', 'degraded', 'failed', 'lost'] as const;
const MOST_SAMPLES = 100;

export class WorkLog {
  /** By job, counted from 0. */
  private readonly classes: string[] = [];
  private readonly arrivals: number[] = [];
  private readonly unfinished = new Map<number, ItemFields>();
  /** Time, job and state of every move, three numbers each. */
  private readonly moves: number[] = [];

  constructor(
    private readonly clock: Clock,
    /** By class. */
    private readonly envelopes: Map<string, Envelope | undefined>,
  ) {}

  moved(job: Job, place: Place): void {
    this.move(job, place);
  }

  vanished(job: Job, reason: string, stepsDone: number): void {
    this.move(job, 'lost');
    this.list(job, { state: 'lost', reason, steps_done: stepsDone });
  }

  ended(job: Job, ending: Ending, stepsDone: number): void {
    this.move(job, ending.state);
    if (ending.state === 'degraded')
      this.list(job, { state: 'degraded', reason: ending.tag, steps_done: stepsDone });
    if (ending.state !== 'failed') return;
    const location = ending.destination ?? visiblePending(this.envelopes.get(job.className) ?? {})?.location;
    this.list(job, { state: 'failed', location, reason: ending.reason, steps_done: stepsDone });
  }

  stillOpen({ item, place, location, stepsDone }: OpenItem<Job>): void {
    const seen = location !== undefined;
    const reason = seen ? place : `${place}, where nobody can see it`;
    this.list(item, { state: seen ? 'pending' : 'lost', location, reason, steps_done: stepsDone });
  }

  items(): ItemFields[] {
    return [...this.unfinished.values()].sort((a, b) => a.job - b.job);
  }

  /** At evenly spaced round times up to `until`, a row for each class and each state that it ever had. */
  pending(until: number): PendingFields[] {
    const { moves, classes, arrivals } = this;
    const names = [...this.envelopes.keys()];
    // A slot numbers a class and a state together, so that a million jobs fit in typed arrays.
    const slotOf = (job: number, state: number): number =>
      names.indexOf(classes[job] as string) * STATES.length + state;
    const used = new Set<number>();
    for (let at = 0; at < moves.length; at += 3)
      used.add(slotOf(moves[at + 1] as number, moves[at + 2] as number));
    const slots = [...used].sort((a, b) => a - b);

    const current = new Int16Array(classes.length).fill(-1);
    const step = roundStep(until / MOST_SAMPLES);
    const rows: PendingFields[] = [];
    for (let sample = 0, at = 0; (sample - 1) * step < until; sample++) {
      const time = Math.min(sample * step, until);
      for (; (moves[at] as number) <= time; at += 3) {
        current[moves[at + 1] as number] = slotOf(moves[at + 1] as number, moves[at + 2] as number);
      }
      const counts = new Uint32Array(names.length * STATES.length);
      const oldest = new Float64Array(counts.length);
      // From the newest job down, so that each slot is left with its oldest.
      for (let job = current.length - 1; job >= 0; job--) {
        const slot = current[job] as number;
        if (slot < 0) continue;
        (counts[slot] as number)++;
        oldest[slot] = arrivals[job] as number;
      }
      for (const slot of slots) {
        const name = names[Math.floor(slot / STATES.length)] as string;
        const place = OPEN_STATES[slot % STATES.length];
        rows.push({
          time_ms: roundMs(time) as number,
          class: name || undefined,
          state: STATES[slot % STATES.length] as string,
          location: place && locationOf(this.envelopes.get(name), place),
          items: counts[slot] as number,
          oldest_age_ms: place && counts[slot] ? roundMs(time - (oldest[slot] as number)) : undefined,
        });
      }
    }
    return rows;
  }

  private move(job: Job, state: (typeof STATES)[number]): void {
    this.classes[job.id - 1] = job.className;
    this.arrivals[job.id - 1] = job.acceptedAt;
    this.moves.push(this.clock.now(), job.id - 1, STATES.indexOf(state));
  }

  private list(job: Job, fields: Omit<ItemFields, 'job' | 'class' | 'arrived_ms'>): void {
    const arrived = roundMs(job.acceptedAt) as number;
    this.unfinished.set(job.id, {
      job: job.id,
      class: job.className || undefined,
      arrived_ms: arrived,
      ...fields,
      // The worker counts each call of a parallel step.
      steps_done: job.steps.slice(0, fields.steps_done).filter(({ branch = 1 }) => branch === 1).length,
    });
  }
}

/** The smallest of 1, 2, 5, 10, 20 … milliseconds that is at least `ms`. */
function roundStep(ms: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, ms)));
  return power * ([1, 2, 5].find((factor) => factor * power >= ms) ?? 10);
}
