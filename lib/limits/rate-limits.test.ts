import { expect, test } from 'vitest';
import { amountsOf, RateLimits } from './rate-limits.ts';

const limitsOf = (keys) => new RateLimits({ window: 'sliding', charge: 'used', ...keys });

test('names the limit that can never be met before one that is only full', () => {
  const limits = limitsOf({ rpm: 1, inputTpm: 100, outputTpm: 50 });
  expect(limits.shortageOf(amountsOf(100, 50), 0)).toBeUndefined();
  limits.take(amountsOf(100, 50), 0);
  expect(limits.shortageOf(amountsOf(1, 1), 0)).toBe('requests');
  expect(limits.shortageOf(amountsOf(1, 51), 0)).toBe('outputTokens');
});

test.each(['bucket', 'fixed', 'sliding'])(
  'a %s refund returns the unused part, and never charges more',
  (window) => {
    const limits = limitsOf({ window, charge: 'reserved', tpm: 1000, inputTpm: 1000, outputTpm: 1000 });
    const reservation = limits.take(limits.demandOf(100, 20, 800), 0);
    const used = () => Object.values(limits.windows).map((each) => each.used(0));
    expect(used()).toEqual([900, 100, 800]);
    limits.refund(reservation, amountsOf(130, 20), 0);
    expect(used()).toEqual([150, 100, 20]);
  },
);
