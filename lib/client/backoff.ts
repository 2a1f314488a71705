import * as z from 'zod';
import type { Random } from '../time/random.ts';

export const backoffName = z.enum([
  'none',
  'constant',
  'exponential',
  'full-jitter',
  'equal-jitter',
  'decorrelated',
]);

export interface BackoffOptions {
  backoff: z.output<typeof backoffName>;
  base: number;
  cap: number;
  min?: number;
}

/** The wait before retry `n`, counted from 0. `previous` is the backoff before it, or `base` at first. */
export function backoffMs(options: BackoffOptions, n: number, previous: number, random: Random): number {
  return Math.max(options.min ?? 0, drawBackoff(options, n, previous, random));
}

function drawBackoff(options: BackoffOptions, n: number, previous: number, random: Random): number {
  const { base, cap, min = 0 } = options;
  switch (options.backoff) {
    case 'none':
      return 0;
    case 'constant':
      return Math.min(cap, base);
    case 'exponential':
      return ceilingOf(options, n);
    case 'full-jitter':
      return min + random() * (ceilingOf(options, n) - min);
    case 'equal-jitter': {
      const ceiling = ceilingOf(options, n);
      return (ceiling + random() * ceiling) / 2;
    }
    case 'decorrelated':
      return Math.min(cap, base + random() * (3 * previous - base));
  }
}

function ceilingOf({ base, cap }: BackoffOptions, n: number): number {
  // 2 ** 1024 is infinite, and a base of zero would make that NaN.
  return Math.min(cap, base * 2 ** Math.min(n, 1000));
}
