import * as z from 'zod';
import type { Clock, Timer } from '../../time/clock.ts';
import { duration } from '../../time/duration.ts';
import { type Call, type CallContext, definePolicy, type Observer } from '../call.ts';
import { causeOf, type Failure, failure, type Outcome } from '../outcome.ts';
import { RecentTimes } from '../recent-times.ts';
import { failureToRetryBy } from '../repeat.ts';
import { budgetOptions, RetryBudget } from '../retry-budget.ts';
import type { Stop } from '../stop.ts';

const COMPLAINT = 'must be a duration such as 2s, or a percentile such as p95';
const percentile = z.string().regex(/^p[1-9]\d?(\.\d)?$/, COMPLAINT);

const hedgeOptions = z
  .strictObject({
    after: z
      .union([duration, percentile], COMPLAINT)
      .describe(
        'How long to wait for text once the request has left: a duration, or a percentile of the latest 1,000 calls, such as `p95`',
      ),
    // When a provider is slow for everyone, hedges without a budget would double its load.
    budget: z
      .union([budgetOptions.budget.unwrap(), z.literal('unlimited')])
      .prefault({})
      .describe(
        'Limits hedges to a share of all calls, unless it is `unlimited`; default: `{ ratio: 0.1, burst: 10 }`',
      ),
  })
  .describe('Sends a second copy of a slow call. The first to give text wins, and the other is cancelled');

/** What one client's hedged calls have in common. */
interface Hedger {
  next: Call;
  clock: Clock;
  budget: RetryBudget;
  after: number | RecentTimes;
}

export const hedge = definePolicy({
  options: hedgeOptions,
  wrap(next, options, clock) {
    const after =
      typeof options.after === 'number' ? options.after : new RecentTimes(Number(options.after.slice(1)));
    const budget = new RetryBudget(options.budget === 'unlimited' ? {} : { budget: options.budget });
    const hedger = { next, clock, after, budget };
    return (context) => new Race(hedger, context).run();
  },
});

/** One call and its copy, each known by its stop. */
class Race {
  private readonly original: Stop;
  private readonly copy: Stop;
  private readonly tried: string[] = [];
  private copyOutcome: Promise<Outcome> | undefined;
  private winner: Stop | undefined;
  private sentAt: number | undefined;
  private timer: Timer | undefined;

  constructor(
    private readonly hedger: Hedger,
    private readonly context: CallContext,
  ) {
    [this.original, this.copy] = context.stop.fork();
  }

  /** Ends only when both have, so that the loser has given up its slot and its socket. */
  async run(): Promise<Outcome> {
    const outcome = await this.send(this.original, this.context.reason);
    const copyOutcome = await this.copyOutcome;
    if (!copyOutcome || this.winner === this.original) return outcome;
    if (this.winner) return copyOutcome;
    const { cause } = this.context.stop;
    return cause ? failure(cause) : failureToRetryBy([copyOutcome, outcome] as Failure[], false);
  }

  private async send(stop: Stop, reason: CallContext['reason']): Promise<Outcome> {
    const { context, hedger, tried } = this;
    try {
      const outcome = await hedger.next({ ...context, stop, reason, tried, observer: this.observerOf(stop) });
      // An empty answer has no text to win by.
      if (!causeOf(outcome)) this.claim(stop);
      return outcome;
    } catch (error) {
      this.claim(stop);
      throw error;
    } finally {
      hedger.clock.cancel(this.timer);
    }
  }

  /** From when the request leaves: the copy of a call that waits in line would only lengthen the line. */
  private startTimer(): void {
    const { after, budget, clock } = this.hedger;
    const ms = typeof after === 'number' ? after : after.percentile;
    this.sentAt = clock.now();
    budget.noteFirstAttempt();
    if (ms === undefined) return;
    this.timer = clock.after(ms, () => {
      if (this.copy.cause || !budget.spend()) return;
      this.copyOutcome = this.send(this.copy, 'hedge');
      // `run` takes up a rejection once the original has ended.
      this.copyOutcome.catch(() => {});
    });
  }

  /** Whether this one is the winner, which it becomes if there is none yet. */
  private claim(stop: Stop): boolean {
    if (this.winner) return this.winner === stop;
    const { after, clock } = this.hedger;
    this.winner = stop;
    clock.cancel(this.timer);
    if (typeof after !== 'number' && this.sentAt !== undefined) after.add(clock.now() - this.sentAt);
    if (this.copyOutcome) {
      clock.noteWake();
      (stop === this.copy ? this.original : this.copy).fire({ type: 'cancelled' });
    }
    return true;
  }

  private observerOf(stop: Stop): Observer {
    const { observer } = this.context;
    const isCopy = stop === this.copy;
    return {
      turnedAway: (by, provider) => observer.turnedAway?.(by, provider),
      waited: (wait) => observer.waited?.(wait, isCopy),
      sent: (attempt) => {
        if (this.sentAt === undefined) this.startTimer();
        const listener = observer.sent?.({ ...attempt, isCopy }) || observer;
        return {
          text: (text, chunks, at) => {
            if (this.claim(stop)) listener.text?.(text, chunks, at);
          },
          ended: (outcome) => listener.ended?.(outcome),
        };
      },
    };
  }
}
