import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scratch } from '../../cli/testing/command.ts';
import { parseDuration } from '../../lib/time/duration.ts';
import { fit } from './fit.ts';
import { fitParts } from './parts.ts';
import { fitModel, scenarioProvider } from './stages.ts';
import { happen, LIMIT_KINDS, outage, storm, toCsv } from './testing/incidents.ts';
import { findsLimit, findsOutage, fitted, invents, logOf, replayGap } from './testing/trials.ts';
import { judge } from './verdict.ts';

const [REQUESTS_BUCKET, REQUESTS_FIXED, , TOKENS_BUCKET, , TOKENS_SLIDING, CONCURRENCY] = LIMIT_KINDS;
const during = (from, until, inside, outside) => (second) =>
  second >= from && second < until ? inside : outside;
const near = (value, truth, share = 0.05) => expect(Math.abs(value / truth - 1)).toBeLessThanOrEqual(share);

async function modelOf(rows, style = {}) {
  const { requests, notes } = await logOf(scratch(), rows, style);
  return fitModel(requests, notes.stampMs);
}

describe('limits', () => {
  test.each(LIMIT_KINDS)('finds %o', async (kind) => {
    for (const seed of [1, 2]) expect(await findsLimit(scratch(), kind, seed)).toBe(true);
  });

  test('finds that refusals count, as at OpenAI', async () => {
    const { limits } = await modelOf(happen(storm({ ...REQUESTS_BUCKET, countsRefusals: true }, 1)));
    expect(limits).toMatchObject([{ key: 'rpm', window: 'bucket', countRejected: true }]);
  });

  test('finds two limits at once', async () => {
    const limits = [
      { ...REQUESTS_BUCKET, size: 180 },
      { ...CONCURRENCY, size: 18 },
    ];
    const { settings } = await modelOf(happen({ seed: 1, rate: during(200, 400, 5, 2), limits }));
    expect(settings).toMatchObject({ concurrency: 18, limits: { rpm: 180, window: 'bucket' } });
  });

  test.each([REQUESTS_FIXED, TOKENS_SLIDING])('finds %o from stamps to the second', async (kind) => {
    const incident = storm(kind, 2);
    const { limits } = await modelOf(happen(incident), { stampMs: 1000 });
    expect(limits).toMatchObject([{ window: kind.window, key: kind.counts === 'tokens' ? 'tpm' : 'rpm' }]);
    near(limits[0].size, incident.limits[0].size);
  });

  test('finds a bucket that was empty when the log began, and says so', async () => {
    const rows = happen({ seed: 1, rate: () => 4, limits: [{ ...TOKENS_BUCKET, size: 150_000 }] });
    const { limits, spells, findings } = await modelOf(rows.filter(({ timeMs }) => timeMs > 330_000));
    expect({ limits, spells }).toMatchObject({ limits: [{ key: 'tpm', window: 'bucket' }], spells: [] });
    near(limits[0].size, 150_000);
    expect(findings.join()).toMatch(/already spent/);
  });

  test('names the rival that requests of one size cannot tell apart', async () => {
    const rows = happen(storm(REQUESTS_FIXED, 1)).map((row) => ({
      ...row,
      inputTokens: 900,
      outputTokens: 100,
    }));
    const [{ key, size, rivals }] = (await modelOf(rows)).limits;
    expect(key).toBe('rpm');
    expect(rivals).toContainEqual(expect.objectContaining({ key: 'tpm', size: 1000 * size }));
  });

  test("429s beside a limit, in a spell and at random, are the provider's own", async () => {
    const model = await modelOf(
      happen({ ...storm(TOKENS_BUCKET, 3), status: 429, failing: during(500, 540, 1, 0.03) }),
    );
    expect(model.limits).toMatchObject([{ key: 'tpm' }]);
    expect(scenarioProvider(model).faults).toMatchObject([
      { status: 429, from: expect.stringMatching(/^500/), until: '540s' },
      { status: 429, rate: expect.closeTo(0.03, 1.5) },
    ]);
  });

  test('an outage of 429s is no limit, though its retries raise the load', async () => {
    const { limits, spells } = await modelOf(happen({ ...outage(3), status: 429 }));
    expect({ limits, spells }).toMatchObject({ limits: [], spells: [{ effect: { status: 429 }, rate: 1 }] });
  });
});

describe('spells', () => {
  test.each([1, 2, 3])('an outage keeps its edges (seed %d)', async (seed) => {
    expect(await findsOutage(scratch(), seed)).toBe(true);
  });

  test('at most one of 20 steady logs gets a spell or a limit', async () => {
    let invented = 0;
    for (let seed = 1; seed <= 20; seed++) invented += await invents(scratch(), seed);
    expect(invented).toBeLessThanOrEqual(1);
  });

  test('a slow spell slows only its own phase, and stays out of the steady times', async () => {
    const provider = scenarioProvider(
      await modelOf(happen({ seed: 1, slow: during(200, 260, [10, 1], [1, 1]) })),
    );
    const [spell, steady] = provider.faults;
    expect([spell.only, steady.status]).toEqual(['firstToken', 503]);
    near(spell.slow, 10, 0.2);
    near(parseDuration(spell.from), 200_000, 0.01);
    near(parseDuration(spell.until), 260_000, 0.01);
    expect(parseDuration(provider.firstTokenDelay.p99)).toBeLessThan(2000);
  });

  test('short outages recur, and a long one beside them keeps its times', async () => {
    const failing = (second) => (second % 100 < 4 || (second > 1010 && second < 1090) ? 1 : 0.005);
    const [long, short] = scenarioProvider(await modelOf(happen({ seed: 1, seconds: 2000, failing }))).faults;
    near(parseDuration(long.from), 1_010_000, 0.01);
    near(parseDuration(short.lasting), 4000, 0.25);
    near(parseDuration(short.every), 96_000, 0.25);
  });

  test('neither one job that keeps failing nor a burst of long prompts is a spell', async () => {
    const rows = happen({ seed: 1, rate: () => 1, failing: () => 0 }).map((row) => {
      const inputTokens = row.inputTokens * (row.timeMs > 200_000 && row.timeMs < 260_000 ? 10 : 1);
      return {
        ...row,
        inputTokens,
        firstTextMs: row.firstTextMs + inputTokens,
        tookMs: row.tookMs + inputTokens,
      };
    });
    const stuck = Array.from({ length: 8 }, (_, n) => ({
      timeMs: 400_000 + n,
      job: -1,
      status: 500,
      inputTokens: 9,
      tookMs: 0,
    }));
    expect((await modelOf([...rows, ...stuck])).spells).toEqual([]);
  });
});

describe('the replay', () => {
  test.each([
    ['a fixed window', storm(REQUESTS_FIXED, 4)],
    ['slots', storm(CONCURRENCY, 4)],
    ['an outage', outage(4)],
  ])("loses the log's share of jobs to %s", async (_, incident) => {
    expect(await replayGap(scratch(), incident)).toBeLessThanOrEqual(0.02);
  });

  test.each([
    [{ attempts: 3, backoff: 'constant', base: '2s', retryAfter: 'ignore' }, () => 2],
    [{ attempts: 5, backoff: 'full-jitter', base: '1s', cap: '4s' }, (n, luck) => luck * Math.min(4, 2 ** n)],
  ])('reads %o from the waits', async (retry, wait) => {
    const log = await logOf(scratch(), happen({ ...outage(5), attempts: retry.attempts, wait }));
    expect((await fitParts(log, { seed: 1 })).client.arm).toMatchObject({ retry });
  });

  test('misses where a failed job fails again, which the mock cannot do', async () => {
    const rows = happen({ seed: 1, failing: () => 0 }).flatMap((row) =>
      row.job % 20 > 0
        ? row
        : [0, 5000, 15_000].map((ms) => ({ ...row, timeMs: row.timeMs + ms, status: 500 })),
    );
    const { parts } = await fitParts(await logOf(scratch(), rows), { seed: 1 });
    expect(judge(parts)).toMatchObject({
      metTarget: false,
      misses: [
        expect.stringMatching(
          /mislead about retries: jobs failed is .* and 5.*% in the log.*retries that failed/,
        ),
      ],
    });
  });

  test('held-out stretches miss a drift that rows picked at random would hide', async () => {
    const slow = (second) => [1, Math.floor(second / 100) % 2 ? 1.22 : 1];
    const { check } = await fitted(scratch(), { seed: 1, rate: () => 6, slow });
    expect(check.comparisons.find(({ metric }) => metric === 'latency_p50_ms').verdict).toBe('miss');
  });
});

test('the verdict is no good news while 429s without timestamps are left out', async () => {
  const log = await logOf(scratch(), happen({ seed: 1, seconds: 100, status: 429, failing: () => 0.5 }));
  const requests = log.requests.map(({ timeMs: _, ...request }) => request);
  expect(judge((await fitParts({ ...log, requests }, { seed: 1 })).parts)).toMatchObject({
    metTarget: false,
    verdict: expect.stringMatching(/429s .* are not simulated/),
  });
});

test("a scenario says so if its workload ends before a later log's outage", async () => {
  const folder = scratch({
    'calm.csv': toCsv(happen({ seed: 1, seconds: 100 })),
    'outage.csv': toCsv(happen({ seed: 2, seconds: 100, failing: during(40, 60, 1, 0) })),
  });
  const premises = async (...names) => {
    const logs = names.map((name) => join(folder, name));
    const { restsOn } = await fit(logs, { out: join(folder, 'fitted.yaml'), force: true, seed: 1 });
    return restsOn.map(({ text }) => text).join(' ');
  };
  expect(await premises('calm.csv', 'outage.csv')).toContain('calm.csv alone, so a run never meets 1 spell');
  expect(await premises('outage.csv', 'calm.csv')).not.toContain('never meets');
});
