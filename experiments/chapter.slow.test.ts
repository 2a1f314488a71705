// The chapter's own server was measured over loopback, apart from this project. Those figures are the yardstick.

import { median } from 'simple-statistics';
import { describe, expect, test } from 'vitest';
import { judgeClaims } from '../engine/judge/claims.ts';
import { runBuiltIn } from './testing/runs.ts';

async function figures(name, arm, tokenDelay, metric) {
  const { runs } = (await runBuiltIn(name)).tables;
  return runs
    .filter((row) => row.arm === arm && row.point['provider.tokenDelay'] === tokenDelay)
    .map((row) => row[metric]);
}

describe('on the virtual clock', () => {
  test.each([
    // The gate's lower bound is its closed form, 7 waves of 13 tokens.
    ['gate', 'gate', 60, 'wall_ms', 5460, 5534],
    ['gate', 'gate', 9, 'wall_ms', 819, 896],
    ['herd-20', 'jitter', 60, 'requests', 75, 76],
    ['herd-20', 'jitter', 60, 'wall_ms', 7800, 11_300],
    ['herd-20', 'jitter', 20, 'requests', 72, 75],
    ['herd-20', 'jitter', 20, 'wall_ms', 6800, 7700],
    ['herd-100', 'jitter', 60, 'wall_ms', 43_000, 50_000],
    ['herd-100', 'jitter', 1, 'wall_ms', 1500, 2200],
  ])(
    '%s, %s at %d ms a token: the median %s is from %d to %d',
    async (name, arm, delay, metric, least, most) => {
      const middle = median(await figures(name, arm, delay, metric));
      expect(middle).toBeGreaterThanOrEqual(least);
      expect(middle).toBeLessThanOrEqual(most);
    },
  );

  test('the unjittered herd varies from run to run by whole waves', async () => {
    const walls = await figures('herd-100', 'no-jitter', 1, 'wall_ms');
    expect(Math.max(...walls) - Math.min(...walls)).toBeGreaterThan(30_000);
  });

  test('the herd of 100 is judged as stated on clients that obey Retry-After', async () => {
    const { plan, tables } = await runBuiltIn('herd-100');
    // All but the 3 that got a slot are told to wait 1 s, which is longer than any first backoff.
    expect(judgeClaims(plan, tables).find(({ id }) => id === 'jitter-peak')).toMatchObject({
      measured_as_stated: 97,
      parameters: expect.stringContaining('provider.tokenDelay=1ms, arms.jitter.retry.retryAfter=ignore'),
    });
  });

  test.each([
    ['gate', 'time', 'needs-other-parameters'],
    ['gate', 'sooner', 'needs-other-parameters'],
    ['herd-20', 'time', 'needs-other-parameters'],
    ['herd-100', 'jitter-run-1', 'needs-other-parameters'],
    ['herd-100', 'sooner', 'needs-other-parameters'],
    ['herd-100', 'variance', 'needs-other-parameters'],
    ['idempotency', 'key-jitter-received', 'not-reproduced'],
    ['retry-after', 'floor-is-best', 'reproduced'],
    ['retry-after', 'sum-wins', 'reproduced'],
  ])('the verdict in %s (%s) is found by running: %s', async (name, id, verdict) => {
    const { plan, tables } = await runBuiltIn(name);
    expect(judgeClaims(plan, tables).find((row) => row.id === id).verdict).toBe(verdict);
  });
});
