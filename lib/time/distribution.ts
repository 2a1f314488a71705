import { z } from 'zod';
import { exponential, normal, type Random } from './random.ts';

export type Distribution =
  | number
  | { distribution: 'uniform'; min: number; max: number }
  | { distribution: 'exponential'; mean: number }
  | { distribution: 'normal' | 'lognormal'; mean: number; sd: number };

type Spelled<Amount> =
  | Amount
  | { distribution: 'uniform'; min: Amount; max: Amount }
  | { distribution: 'exponential'; mean: Amount }
  | { distribution: 'normal' | 'lognormal'; mean: Amount; sd: Amount };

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
    ]),
  ]) as z.ZodType<Distribution, Spelled<Amount>>;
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
    case 'lognormal': {
      if (from.mean === 0) return 0;
      const variance = Math.log(1 + (from.sd / from.mean) ** 2);
      return Math.exp(normal(random, Math.log(from.mean) - variance / 2, Math.sqrt(variance)));
    }
  }
}
