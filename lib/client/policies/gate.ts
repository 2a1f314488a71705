import * as z from 'zod';
import { definePolicy } from '../call.ts';
import { type Cause, causeOf, failure, type Outcome } from '../outcome.ts';
import { isOverload, isRateLimit } from '../triage.ts';
import { WaitingLine } from '../waiting-line.ts';

/** How many of the latest attempts `tolerance` is a share of. */
const RECENT = 100;

const adaptiveOptions = z
  .strictObject({
    start: z.int().min(1).default(4),
    min: z.int().min(1).default(1),
    max: z.int().min(1).default(1000),
    decrease: z.number().gt(0).lt(1).default(0.5).describe('The factor applied at a sign of overload'),
    tolerance: z
      .number()
      .min(0)
      .lt(1)
      .optional()
      .describe(
        `Signs of overload are ignored while they are at most this share of the latest ${RECENT} attempts`,
      ),
  })
  .refine(
    ({ min, start, max }) => min <= start && start <= max,
    'needs min ≤ start ≤ max (start is 4 by default)',
  );

export const gate = definePolicy({
  options: z
    .union([z.int().min(1), adaptiveOptions])
    .describe('The most attempts in flight: a number, or the bounds of a limit that adapts'),
  wrap(next, options, clock) {
    const limit = new AdaptiveLimit(
      typeof options === 'number' ? { start: options, min: options, max: options, decrease: 1 } : options,
    );
    const line = new WaitingLine<true, boolean>('gate', clock, (resolve, slot) => resolve(slot ?? false));
    let inFlight = 0;

    return async (context) => {
      if (context.stop.cause) return failure(context.stop.cause);
      if (inFlight < limit.slots) inFlight++;
      else if (!(await line.join(context, next))) return failure(context.stop.cause ?? { type: 'cancelled' });

      const decreasesAtStart = limit.decreases;
      try {
        const outcome = await next(context);
        limit.learn(outcome, decreasesAtStart, inFlight);
        return outcome;
      } finally {
        inFlight--;
        // A slot is taken here, not when its waiter wakes, so that a new call cannot jump the line.
        for (; inFlight < limit.slots && line.first; inFlight++) line.admitFirst(true);
      }
    };
  },
});

/** Additive increase, multiplicative decrease. */
class AdaptiveLimit {
  decreases = 0;
  slots: number;
  private successes = 0;
  private attempts = 0;
  /** Which of the recent attempts showed overload, by their number. */
  private overloads: number[] = [];

  constructor(private readonly options: z.output<typeof adaptiveOptions>) {
    this.slots = options.start;
  }

  learn(outcome: Outcome, decreasesAtStart: number, inFlight: number): void {
    const { min, max, decrease } = this.options;
    const cause = causeOf(outcome);
    this.attempts++;
    if (!cause) {
      // One more slot for each round of successes, but only while the slots are in use.
      if (inFlight * 2 < this.slots || ++this.successes < this.slots) return;
      this.resize(Math.min(max, this.slots + 1));
    } else if (showsOverload(cause) && !this.tolerates() && decreasesAtStart === this.decreases) {
      // Attempts sent before the last decrease report the same overload, so they do not count again.
      this.resize(Math.max(min, Math.floor(this.slots * decrease)));
      this.decreases++;
    }
  }

  /** Notes a sign of overload, and says whether there are still few enough to be chance. */
  private tolerates(): boolean {
    const { tolerance } = this.options;
    if (!tolerance) return false;
    this.overloads = [...this.overloads.filter((attempt) => attempt > this.attempts - RECENT), this.attempts];
    return this.overloads.length / RECENT <= tolerance;
  }

  private resize(slots: number): void {
    this.slots = slots;
    this.successes = 0;
  }
}

function showsOverload(cause: Cause): boolean {
  return isRateLimit(cause) || isOverload(cause) || (cause.type === 'timeout' && cause.timer !== 'deadline');
}
