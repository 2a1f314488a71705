import * as z from 'zod';
import type { Streams } from '../../lib/time/random.ts';
import { connection } from './connection.ts';
import type { FaultEffect, FaultKind } from './fault.ts';
import { pause } from './pause.ts';
import { slowRule } from './slow.ts';
import { status } from './status.ts';
import { stream } from './stream.ts';

/** Every kind of fault that has an effect, under the key that names it in a rule. */
const FAULTS = { status, connection, stream, pause };
const KINDS = [...Object.keys(FAULTS), 'slow'];

export const faultRule = z
  .union([...Object.values(FAULTS).map((fault) => fault.rule), slowRule])
  .refine((rule) => KINDS.filter((kind) => kind in Object(rule)).length === 1, {
    error: `needs exactly one of ${KINDS.join(', ')}`,
    // Also when the rule fits no kind, since the complaint about the nearest one can mislead.
    when: () => true,
  })
  .refine(({ from = 0, until = Number.POSITIVE_INFINITY }) => from < until, 'needs from earlier than until');
type FaultRule = z.output<typeof faultRule>;

/** Of the `slow` rules the first that hits applies, and so does the first of the others. */
export class FaultRules {
  /** By rule. A `slow` one has none. */
  private readonly effects: (FaultEffect | undefined)[];

  constructor(
    private readonly rules: readonly FaultRule[],
    private readonly streams: Streams,
  ) {
    const kinds: [string, FaultKind<z.ZodType>][] = Object.entries(FAULTS);
    this.effects = rules.map((rule) => kinds.find(([key]) => key in rule)?.[1].effect(rule));
  }

  /** What befalls a job's `nth` request, counted from 0. */
  effectOn(job: number, nth: number, now: number, model: string | undefined): FaultEffect | undefined {
    return this.effects.find((effect, index) => effect && this.hits(index, job, nth, now, model));
  }

  /** How many times as long its generation takes. */
  slownessOf(job: number, nth: number, now: number, model: string | undefined): number {
    for (let index = 0; index < this.rules.length; index++) {
      const rule = this.rules[index] as FaultRule;
      if ('slow' in rule && this.hits(index, job, nth, now, model)) return rule.slow;
    }
    return 1;
  }

  private hits(index: number, job: number, nth: number, now: number, model: string | undefined): boolean {
    const rule = this.rules[index] as FaultRule;
    if (!covers(rule, nth, now) || (rule.model !== undefined && rule.model !== model)) return false;
    return rule.rate === 1 || this.draw(job, nth, index) < rule.rate;
  }

  /** Keyed by the job, its request and the rule, never by time, so that every arm meets the same faults. */
  private draw(job: number, nth: number, ruleIndex: number): number {
    const random = this.streams.for(job).for(nth).for(ruleIndex).random();
    return random();
  }
}

function covers({ from, until, first }: FaultRule, nth: number, now: number): boolean {
  const hasBegun = from === undefined || now >= from;
  const hasEnded = until !== undefined && now >= until;
  const isAmongFirst = first === undefined || nth < first;
  return hasBegun && !hasEnded && isAmongFirst;
}
