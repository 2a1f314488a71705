import * as z from 'zod';
import type { Streams } from '../../lib/time/random.ts';
import { connection } from './connection.ts';
import type { FaultEffect, FaultKind } from './fault.ts';
import { pause } from './pause.ts';
import { type Phase, slowRule } from './slow.ts';
import { Spells } from './spells.ts';
import { status } from './status.ts';
import { stream } from './stream.ts';

/** Every kind of fault that has an effect, under the key that names it in a rule. */
const FAULTS = { status, connection, stream, pause };
const KINDS = [...Object.keys(FAULTS), 'slow'];
/** Every spell is drawn, so the work of a run grows with their number. */
const SHORTEST_CYCLE_MS = 100;

export const faultRule = z
  .union([...Object.values(FAULTS).map((fault) => fault.rule), slowRule])
  .refine((rule) => KINDS.filter((kind) => kind in Object(rule)).length === 1, {
    error: `needs exactly one of ${KINDS.join(', ')}`,
    // Also when the rule fits no kind, since the complaint about the nearest one can mislead.
    when: () => true,
  })
  .refine(({ from = 0, until = Number.POSITIVE_INFINITY }) => from < until, 'needs from earlier than until')
  .refine(({ every, lasting }) => !every === !lasting, 'needs both every and lasting, or neither')
  .refine(
    ({ every, lasting }) => !every || !lasting || every + lasting >= SHORTEST_CYCLE_MS,
    `needs every and lasting to add up to at least ${SHORTEST_CYCLE_MS}ms; for single requests, use rate`,
  );
export type FaultRule = z.output<typeof faultRule>;

/** A rule with its source of chance. */
interface ActiveRule {
  rule: FaultRule;
  /** A `slow` rule has none. */
  effect: FaultEffect | undefined;
  spells: Spells | undefined;
  streams: Streams;
  /** Its place among the rules that share `streams`. */
  place: number;
}

/** Of the `slow` rules the first that hits applies, and so does the first of the others. */
export class FaultRules {
  private readonly rules: ActiveRule[];

  /**
   * Spells are keyed by their two means, so adding a rule moves no other rule's spells, and rules with the
   * same means share theirs. Recurring rules draw apart from the steady ones, and so do not move them.
   */
  constructor(rules: readonly FaultRule[], root: Streams) {
    const kinds: [string, FaultKind<z.ZodType>][] = Object.entries(FAULTS);
    this.rules = rules.map((rule, index) => {
      const { every, lasting } = rule;
      const streams = every ? root.for(`spells every ${every} lasting ${lasting}`) : root;
      return {
        rule,
        effect: kinds.find(([key]) => key in rule)?.[1].effect(rule),
        spells: every && lasting ? new Spells(every, lasting, streams.random()) : undefined,
        streams,
        place: rules.slice(0, index).filter((other) => other.every === every && other.lasting === lasting)
          .length,
      };
    });
  }

  /** What befalls a job's `nth` request, counted from 0. */
  effectOn(job: number, nth: number, now: number, model: string | undefined): FaultEffect | undefined {
    for (const active of this.rules) {
      if (active.effect && hits(active, job, nth, now, model)) return active.effect;
    }
    return undefined;
  }

  /** When each rule is in force, up to `end`. Ask rules that no request has met, since spells are drawn once. */
  periodsBefore(end: number): { rule: FaultRule; periods: [from: number, to: number][] }[] {
    return this.rules.map(({ rule, spells }) => {
      const { from = 0, until = end } = rule;
      const periods = [...(spells?.before(end) ?? [[0, end] as const])]
        .map(([start, stop]): [number, number] => [Math.max(start, from), Math.min(stop, until, end)])
        .filter(([start, stop]) => start < stop);
      return { rule, periods };
    });
  }

  /** How many times as long one phase of its generation takes. */
  slownessOf(phase: Phase, job: number, nth: number, now: number, model: string | undefined): number {
    for (const active of this.rules) {
      const { rule } = active;
      if ('slow' in rule && (rule.only ?? phase) === phase && hits(active, job, nth, now, model))
        return rule.slow;
    }
    return 1;
  }
}

function hits(active: ActiveRule, job: number, nth: number, now: number, model: string | undefined): boolean {
  const { rule, spells, streams, place } = active;
  if (!covers(rule, nth, now) || (rule.model !== undefined && rule.model !== model)) return false;
  if (spells && !spells.covers(now)) return false;
  // Keyed by the job, its request and the rule, never by time, so that every arm meets the same faults.
  return rule.rate === 1 || streams.for(job).for(nth).for(place).random()() < rule.rate;
}

function covers({ from, until, first }: FaultRule, nth: number, now: number): boolean {
  const hasBegun = from === undefined || now >= from;
  const hasEnded = until !== undefined && now >= until;
  const isAmongFirst = first === undefined || nth < first;
  return hasBegun && !hasEnded && isAmongFirst;
}
