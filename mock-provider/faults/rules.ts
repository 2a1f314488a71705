import { z } from 'zod';
import type { Streams } from '../../lib/time/random.ts';
import { connection } from './connection.ts';
import type { Fault, FaultEffect } from './fault.ts';
import { pause } from './pause.ts';
import { slow } from './slow.ts';
import { status } from './status.ts';
import { stream } from './stream.ts';

/** Every kind of fault, under the key that names it in a rule. */
const FAULTS = { status, connection, stream, pause, slow };
const KINDS = Object.keys(FAULTS);

export const faultRule = z
  .union(Object.values(FAULTS).map((fault) => fault.rule))
  .refine((rule) => KINDS.filter((kind) => kind in Object(rule)).length === 1, {
    error: `needs exactly one of ${KINDS.join(', ')}`,
    // Also when the rule fits no kind, since the complaint about the nearest one can mislead.
    when: () => true,
  })
  .refine(({ from = 0, until = Number.POSITIVE_INFINITY }) => from < until, 'needs from earlier than until');
type FaultRule = z.output<typeof faultRule>;

/** The first rule that matches applies. */
export class FaultRules {
  private readonly effects: FaultEffect[];

  constructor(
    private readonly rules: readonly FaultRule[],
    private readonly streams: Streams,
  ) {
    const kinds: [string, Fault<z.ZodType>][] = Object.entries(FAULTS);
    this.effects = rules.flatMap((rule) =>
      kinds.filter(([key]) => key in rule).map(([, kind]) => kind.effect(rule)),
    );
  }

  /** The effect of the first rule that hits a job's `nth` request, counted from 0. */
  effectOn(job: number, nth: number, now: number, model: string | undefined): FaultEffect | undefined {
    for (let index = 0; index < this.rules.length; index++) {
      const rule = this.rules[index] as FaultRule;
      if (!covers(rule, nth, now) || (rule.model !== undefined && rule.model !== model)) continue;
      if (rule.rate === 1 || this.draw(job, nth, index) < rule.rate) return this.effects[index];
    }
    return undefined;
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
