import * as z from 'zod';

export const budgetOptions = {
  budget: z
    .strictObject({
      ratio: z.number().min(0).max(100).default(0.1).describe('Retries earned by each first attempt'),
      burst: z.number().gt(1).default(10).describe('The most that can be saved up; it starts full'),
    })
    .optional()
    .describe('Limits retries to a share of all calls. A retry costs 1 and needs more than 1'),
  maxFailureRate: z
    .number()
    .min(0)
    .optional()
    .describe(
      "No retries while this client's failed attempts ÷ first attempts, over its life, is above this",
    ),
};

/** Decides, across all of one client's calls, whether it can afford another retry. */
export class RetryBudget {
  private saved: number;
  private firstAttempts = 0;
  private failures = 0;

  constructor(private readonly options: z.output<z.ZodObject<typeof budgetOptions>>) {
    this.saved = options.budget?.burst ?? Number.POSITIVE_INFINITY;
  }

  noteFirstAttempt(): void {
    const { budget } = this.options;
    this.firstAttempts++;
    if (budget) this.saved = Math.min(budget.burst, this.saved + budget.ratio);
  }

  noteFailure(): void {
    this.failures++;
  }

  spend(): boolean {
    const { maxFailureRate = Number.POSITIVE_INFINITY } = this.options;
    if (this.saved <= 1 || this.failures / this.firstAttempts > maxFailureRate) return false;
    this.saved--;
    return true;
  }
}
