import { errorFunction } from 'simple-statistics';
import * as z from 'zod';
import { figuresOf, meanOfQuantiles, type Quantiles, quantileAt } from './quantiles.ts';
import { exponential, normal, type Random } from './random.ts';

export type Distribution = Spelled<number>;

type Spelled<Amount> =
  | Amount
  | { distribution: 'uniform'; min: Amount; max: Amount }
  | { distribution: 'exponential'; mean: Amount }
  | { distribution: 'normal' | 'lognormal'; mean: Amount; sd: Amount }
  | Quantiles<Amount>;

/** A fixed amount, or one drawn afresh each time. */
export function distributionOf<Amount>(
  amount: z.ZodType<number, Amount>,
): z.ZodType<Distribution, Spelled<Amount>> {
  return z.union([
    amount,
    z.discriminatedUnion('distribution', [
      z
        .strictObject({ distribution: z.literal('uniform'), min: amount, max: amount })
        .refine(({ min, max }) => min <= max, 'needs min ≤ max'),
      z.strictObject({ distribution: z.literal('exponential'), mean: amount }),
      z.strictObject({ distribution: z.enum(['normal', 'lognormal']), mean: amount, sd: amount }),
      z
        .object({ distribution: z.literal('quantiles'), min: amount.optional(), max: amount.optional() })
        .catchall(amount)
        .superRefine(checkFigures)
        .describe('Any percentiles, such as p50, p95 and p99.9, and min and max'),
    ]),
  ]) as z.ZodType<Distribution, Spelled<Amount>>;
}

function checkFigures(quantiles: { distribution: string }, context: z.RefinementCtx): void {
  const figures = figuresOf(quantiles);
  const refuse = (message: string, ...path: string[]): void =>
    context.addIssue({ code: 'custom', message, path });
  const stray = figures.find(({ share }) => Number.isNaN(share));
  if (stray) refuse('is not min, max or a percentile between them, such as p50 or p99.9', stray.name);
  else if (figures.length < 2) refuse('needs at least two figures, such as p50 and p95');
  else
    figures.forEach(({ name, share, value }, index) => {
      const lower = figures[index - 1];
      if (lower?.share === share) refuse(`is the same percentile as ${lower.name}`, name);
      else if (lower && value < lower.value) refuse(`must be at least ${lower.name}`, name);
    });
}

/** Never negative: a normal draw is folded at zero. */
export function draw(from: Distribution, random: Random): number {
  if (typeof from === 'number') return from;
  switch (from.distribution) {
    case 'uniform':
      return from.min + random() * (from.max - from.min);
    case 'exponential':
      return exponential(random, from.mean);
    case 'normal':
      return Math.abs(normal(random, from.mean, from.sd));
    case 'quantiles':
      return quantileAt(from, random());
    case 'lognormal': {
      if (from.mean === 0) return 0;
      const variance = Math.log(1 + (from.sd / from.mean) ** 2);
      return Math.exp(normal(random, Math.log(from.mean) - variance / 2, Math.sqrt(variance)));
    }
  }
}

/** The mean of what `draw` gives. */
export function meanOf(from: Distribution): number {
  if (typeof from === 'number') return from;
  if (from.distribution === 'uniform') return (from.min + from.max) / 2;
  if (from.distribution === 'quantiles') return meanOfQuantiles(from);
  if (from.distribution !== 'normal' || from.sd === 0) return from.mean;
  const ratio = from.mean / from.sd / Math.SQRT2;
  return from.sd * Math.sqrt(2 / Math.PI) * Math.exp(-(ratio ** 2)) + from.mean * errorFunction(ratio);
}
