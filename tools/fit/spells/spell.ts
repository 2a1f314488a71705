// A stretch of time in which the provider was worse than usual, and the fault rules that say so.

import { mean, median, sum } from 'simple-statistics';
import type { LoggedRequest } from '../../../runner/logs/log.ts';
import type { FailureRule, FittedFault, SlownessRule } from '../provider.ts';
import { roundest, spellTime } from '../quantiles.ts';
import type { Run } from './runs.ts';

export interface Spell {
  fromMs: number;
  untilMs: number;
  effect: FailureRule | SlownessRule;
  /** The share of the requests in it that it hit. */
  rate: number;
  /** The share of the log's jobs that arrived in it. */
  share: number;
}

/** Spells that are alike, as one rule. */
export interface Recurrence extends Pick<Spell, 'effect' | 'rate'> {
  count: number;
  everyMs: number;
  lastingMs: number;
}

/** Fewer spells than this may be one incident, and say little about how often the next will come. */
const MIN_TO_RECUR = 3;
/** One job that fails again and again is no spell. */
const MIN_JOBS = 3;

export function hitsSeveralJobs(hit: LoggedRequest[]): boolean {
  return new Set(hit.map(({ job }) => job)).size >= MIN_JOBS;
}

/** Each edge is a round time between two arrivals. Beside a silence in the log, it stays close to the spell. */
export function edgesOf(requests: LoggedRequest[], { start, end }: Run): Pick<Spell, 'fromMs' | 'untilMs'> {
  const [first, last] = [requests[start]?.timeMs as number, requests[end - 1]?.timeMs as number];
  const reach = Math.max(1, (2 * (last - first)) / (end - start));
  const earliest = Math.max(first - reach, (requests[start - 1]?.timeMs ?? -1) + 0.001, 0);
  const latest = Math.min(last + reach, requests[end]?.timeMs ?? Number.POSITIVE_INFINITY);
  return {
    fromMs: roundest(Math.min(earliest, first), first),
    untilMs: roundest(last + 0.001, Math.max(latest, last + 0.001)),
  };
}

export function shareOfJobs(inside: LoggedRequest[], jobs: number): number {
  return Math.max(1, countJobs(inside)) / Math.max(1, jobs);
}

export function countJobs(requests: LoggedRequest[]): number {
  return requests.reduce((count, { attempt }) => count + Number(attempt === 1), 0);
}

/** A spell that is much longer or much worse than its kind is an incident of its own, and keeps its times. */
export function sortOut(spells: Spell[]): { once: Spell[]; recurring: Recurrence[] } {
  const length = ({ fromMs, untilMs }: Spell): number => untilMs - fromMs;
  const severity = ({ effect, rate }: Spell): number => ('slow' in effect ? effect.slow : rate);
  const kind = ({ effect }: Spell): string =>
    'slow' in effect ? `slow ${effect.only}` : JSON.stringify(effect);
  const recurring: Recurrence[] = [];
  const merged = new Set<Spell>();
  for (const name of new Set(spells.map(kind))) {
    let left = spells.filter((spell) => kind(spell) === name);
    while (left.length >= MIN_TO_RECUR) {
      const [usualLength, usualSeverity] = [median(left.map(length)), median(left.map(severity))];
      const alike = left.filter(
        (spell) =>
          length(spell) <= 10 * usualLength && Math.abs(Math.log2(severity(spell) / usualSeverity)) <= 1,
      );
      if (alike.length < MIN_TO_RECUR) break;
      const share = sum(alike.map((spell) => spell.share));
      const pooled = (value: (spell: Spell) => number): number =>
        sum(alike.map((spell) => value(spell) * spell.share)) / share;
      const { effect } = alike[0] as Spell;
      const lastingMs = Math.max(100, mean(alike.map(length)));
      recurring.push({
        effect: 'slow' in effect ? { ...effect, slow: Number(pooled(severity).toPrecision(2)) } : effect,
        rate: pooled(({ rate }) => rate),
        count: alike.length,
        // A log is blind while no request is sent, so the calm is measured in jobs and not by the clock.
        everyMs: Math.max(100, (lastingMs * (1 - share)) / share),
        lastingMs,
      });
      for (const spell of alike) merged.add(spell);
      left = left.filter((spell) => !merged.has(spell));
    }
  }
  return { once: spells.filter((spell) => !merged.has(spell)), recurring };
}

/** `startMs` is when in the run the log begins. */
export function timedFault({ effect, rate, fromMs, untilMs }: Spell, startMs: number): FittedFault {
  const spell = (ms: number): string => `${Number(((startMs + ms) / 1000).toFixed(6))}s`;
  return { ...effect, ...stated(rate), from: spell(fromMs), until: spell(untilMs) };
}

export function recurringFault({ effect, rate, everyMs, lastingMs }: Recurrence): FittedFault {
  return { ...effect, ...stated(rate), every: spellTime(everyMs), lasting: spellTime(lastingMs) };
}

function stated(rate: number): { rate?: number } {
  const rounded = Number(rate.toPrecision(2));
  return rounded < 1 ? { rate: rounded } : {};
}
