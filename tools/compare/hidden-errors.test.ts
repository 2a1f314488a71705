// Work that goes undone must fail the guard, under whatever name and at whatever time it does.

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scratch, tidegauge } from '../../cli/testing/command.ts';
import { compareFolders } from './compare.ts';
import { compareRuns } from './judge.ts';
import { subjectNamer } from './phrases.ts';
import { verdictFor } from './verdict.ts';

async function runFolder(scenario) {
  const cwd = scratch({ 's.json': JSON.stringify({ runs: 5, workload: { herd: 20 }, ...scenario }) });
  const { stderr, status } = await tidegauge(
    ['run', 's.json', '--no-figures', '--workers', '1', '--out', 'out'],
    { cwd },
  );
  expect(status, stderr).toBe(0);
  return join(cwd, 'out');
}

async function compare(base, change) {
  return compareFolders({ base: await runFolder(base), new: await runFolder({ ...base, ...change }) });
}

const blamed = ({ comparisons }) => comparisons.filter(({ regression }) => regression).map(subjectNamer({}));
const FLAKY = { faults: [{ status: 500, rate: 0.25 }] };
const SAFE = { retry: { attempts: 12 } };

describe('an arm that takes the place of another', () => {
  const base = { provider: FLAKY, arms: { kept: SAFE, bare: {}, ours: SAFE } };

  test.each([
    ['fails if it loses work', { kept: SAFE, bare: {}, mine: {} }, ['mine (was ours)']],
    ['fails when all are renamed', { a: SAFE, b: {}, c: {} }, ['c (was ours)']],
    ['passes if only names and order changed', { kept: SAFE, mine: SAFE, plain: {} }, []],
    ['passes beside one that was added', { kept: SAFE, bare: {}, extra: {}, mine: SAFE }, []],
  ])('%s', async (_, arms, expected) => {
    const result = await compare(base, { arms });
    expect([result.passed, blamed(result)]).toEqual([expected.length === 0, expected]);
  });
});

test('a renamed experiment fails if it loses work', async () => {
  const result = await compare(
    { name: 'shop', provider: FLAKY, arms: { a: SAFE } },
    { name: 'store', arms: { a: {} } },
  );
  expect(blamed(result)).toEqual(['a (was in shop)']);
});

test('a renamed class fails for a loss that the total hides', async () => {
  const classes = (name, deadline) => ({ classes: { bulk: { herd: 200 }, [name]: { herd: 1, deadline } } });
  const result = await compare(
    { arms: { a: {} }, workload: classes('pay', '9s') },
    { workload: classes('checkout', '9ms') },
  );
  expect(blamed(result)).toContain('a, class checkout (was class pay)');
});

describe('a sweep point', () => {
  const rates = (...values) => ({ 'provider.faults.0.rate': values });
  const base = { provider: FLAKY, arms: { a: SAFE }, sweep: rates(0, 0.25) };

  test('that moved is held against the one that it replaces', async () => {
    expect(blamed(await compare(base, { arms: { a: {} }, sweep: rates(0.26, 0) }))).toEqual([
      'a, a fault rate of 0.26 (was a fault rate of 0.25)',
    ]);
  });

  test('that was added replaces none', async () => {
    expect((await compare(base, { sweep: rates(0, 0.26, 0.95) })).passed).toBe(true);
  });

  test('is held against the same value where the base had no sweep', async () => {
    const result = await compare({ ...base, sweep: {} }, { arms: { a: {} }, sweep: rates(0, 0.25, 0.5) });
    expect(blamed(result)).toEqual(['a, a fault rate of 0.25']);
  });

  test('is followed into a renamed arm', async () => {
    const swept = (name, values) => ({
      arms: { [name]: SAFE },
      sweep: { [`arms.${name}.retry.attempts`]: values },
    });
    const result = await compare({ provider: FLAKY, ...swept('a', [11, 12]) }, swept('b', [1, 12]));
    expect(result.comparisons.filter(({ regression }) => regression)).toMatchObject([
      { arm: 'b', replaces: { arm: 'a', point: { 'arms.a.retry.attempts': 11 } } },
    ]);
  });
});

describe('jobs that fail in the warm-up', () => {
  const base = {
    warmup: '5s',
    workload: { classes: { early: { herd: 20 }, late: { herd: 2, from: '9s' } } },
    arms: { a: {} },
  };
  const TIGHT = { provider: { concurrency: 4 } };

  test('fail the guard if they are new', async () => {
    expect(blamed(await compare(base, TIGHT))).toEqual([
      'a, warm-up included',
      'a, class early, warm-up included',
    ]);
  });

  test('are named in a pass if they are not', async () => {
    const { verdict } = verdictFor(await compare({ ...base, ...TIGHT }, {}));
    expect(verdict).toMatch(
      /^Passed.* 80% of the jobs of a, class early, warm-up included in s end in error/,
    );
  });

  test('are not held against a base of format 2, which did not count its own', async () => {
    const dirs = { base: await runFolder(base), new: await runFolder({ ...base, ...TIGHT }) };
    const file = join(dirs.base, 'manifest.json');
    writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), formatVersion: 2 }));
    expect((await compareFolders(dirs)).passed).toBe(true);
  });
});

test.each([1, 2])(
  'runs that lag spoiled count against the new side, on seed %d, except for their times',
  (seed) => {
    const side = (figures) =>
      Array.from({ length: 8 }, (_, run) => ({
        run,
        seed: 1,
        jobs: 9,
        requests: 9,
        latency_p95_ms: 100,
        ...figures,
      }));
    const verdicts = (figures) => {
      const runs = { base: side({}), new: side({ seed, requests: 20, latency_p95_ms: 146, ...figures }) };
      const match = { experiment: 'e', arm: 'a', clock: 'real', point: {}, runs };
      return compareRuns([match], ['requests', 'latency_p95_ms'], 0.05).map(
        ({ metric, verdict }) => `${metric} ${verdict}`,
      );
    };
    expect(verdicts({})).toEqual(['requests worse', 'latency_p95_ms worse']);
    expect(verdicts({ spoiling_lag_ms: 80 })).toEqual(['requests worse']);
  },
);
