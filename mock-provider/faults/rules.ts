import { z } from 'zod';
import type { Streams } from '../../lib/time/random.ts';
import { connection } from './connection.ts';
import type { Fault, Verdict } from './fault.ts';
import { pause } from './pause.ts';
import { status } from './status.ts';
import { stream } from './stream.ts';

/** Every kind of fault, under the key that names it in a rule. */
const FAULTS = { status, connection, stream, pause };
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
  private readonly verdicts: Verdict[];

  constructor(
    private readonly rules: readonly FaultRule[],
    private readonly streams: Streams,
  ) {
    const kinds: [string, Fault<z.ZodType>][] = Object.entries(FAULTS);
    this.verdicts = rules.flatMap((rule) =>
      kinds.filter(([key]) => key in rule).map(([, kind]) => kind.verdict(rule)),
    );
  }

  /** The luck of a job's `nth` request, counted from 0, is the same in every arm and at any time. */
  verdictFor(job: number, nth: number, now: number): Verdict | undefined {
    for (let index = 0; index < this.rules.length; index++) {
      const {
        rate,
        from = 0,
        until = Number.POSITIVE_INFINITY,
        first = nth + 1,
      } = this.rules[index] as FaultRule;
      if (now < from || now >= until || nth >= first) continue;
      if (rate === 1 || this.streams.for(job).for(nth).for(index).random()() < rate)
        return this.verdicts[index];
    }
    return undefined;
  }
}
