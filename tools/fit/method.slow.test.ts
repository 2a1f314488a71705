import { expect, test } from 'vitest';
import { parseDuration } from '../../lib/time/duration.ts';
import { Streams } from '../../lib/time/random.ts';
import { UNREACHED } from '../../runner/logs/status-codes.ts';
import { checkFit } from './check.ts';
import { groupsOf } from './groups.ts';
import { predictionRanks, quantileInterval, shareInterval } from './intervals.ts';
import { fitProvider } from './provider.ts';
import { ascending, quantile } from './quantiles.ts';
import { compareWithChance } from './replay.ts';
import { requestsOf } from './testing/logs.ts';
import { withFirstText } from './times.ts';
import { warningsAbout } from './warnings.ts';

const near = (text, ms, share = 0.06) => expect(Math.abs(parseDuration(text) / ms - 1)).toBeLessThan(share);

test('finds the times that made a log', () => {
  const { firstTokenDelay, tokenDelay, ...rest } = fitProvider(requestsOf(5000, 1));
  near(firstTokenDelay.p50, 500 - 20);
  near(firstTokenDelay.p95, 500 * Math.exp(0.6 * 1.645) - 20);
  near(tokenDelay.p50, 20);
  near(tokenDelay.p95, 20 * Math.exp(0.2 * 1.645));
  expect(rest).toEqual({});
});

test("finds a prompt's effect", () => {
  near(
    fitProvider(requestsOf(5000, 1, ({ inputTokens }) => ({ added: inputTokens * 0.2 }))).inputTokenDelay,
    0.2,
    0.1,
  );
});

test('splits latencies alone by the length of the answer', () => {
  const fitted = fitProvider(requestsOf(5000, 1).map(({ firstTextMs: _, ...request }) => request));
  near(fitted.tokenDelay.p50, 20, 0.1);
  near(fitted.firstTokenDelay, 550, 0.2);
});

test('rates follow the order of the rules, and leave out cancellations', () => {
  const statuses = [500, 503, 200, 200, 499, 499];
  const { faults } = fitProvider(requestsOf(60, 1, ({ index }) => ({ status: statuses[index % 6] })));
  expect(faults).toEqual([
    { status: 500, rate: 0.25 },
    { status: 503, rate: 0.333 },
  ]);
});

test('intervals agree with the tables', () => {
  const ranks = ascending(Array.from({ length: 100 }, (_, index) => index + 1));
  expect(quantileInterval(ranks, 0.5)).toEqual({ low: 40, high: 61 });
  expect(quantileInterval(ranks, 0.99).high).toBeUndefined();
  expect(shareInterval(0.1, 100)).toEqual({
    low: expect.closeTo(0.0552, 4),
    high: expect.closeTo(0.1744, 4),
  });
});

test.each([
  [300, 0.5],
  [300, 0.95],
  [40, 0.5],
])('two samples of %d differ at %f by more than sampling error 1 to 5 times in 100', (n, share) => {
  const random = Streams.fromSeed(n).random();
  const sample = () => new Float64Array(n).map(random).sort();
  const [low, high] = predictionRanks(n, n, share);
  const outside = Array.from({ length: 1500 }).filter(() => {
    const [known, value] = [sample(), quantile(sample(), share)];
    return value < known[low - 1] || value > known[high - 1];
  });
  expect(outside.length / 1500).toBeGreaterThan(0.01);
  expect(outside.length / 1500).toBeLessThan(0.06);
});

test('the check passes a log that the mock can imitate, and names the miss in one that it cannot', async () => {
  const requests = requestsOf(6000, 2);
  const verdictsOn = async (log) =>
    Object.fromEntries((await checkFit(log, 1)).comparisons.map(({ metric, verdict }) => [metric, verdict]));
  expect(await verdictsOn(requests)).toMatchObject({
    first_text_p50_ms: 'within 9%',
    first_text_p95_ms: 'within 9%',
    latency_p50_ms: 'within 9%',
    latency_p95_ms: 'within 9%',
  });
  // Every answer ends at the same moment, however late it began or long it is.
  const batched = requests.map((request) => ({ ...request, latencyMs: request.latencyMs && 20_000 }));
  expect((await verdictsOn(batched)).latency_p95_ms).toBe('miss');
});

test('the check simulates the failures that the log has', async () => {
  const { comparisons } = await checkFit(
    requestsOf(6000, 2, ({ luck }) => ({ status: luck < 0.2 ? 503 : 200 })),
    1,
  );
  const { metric, observed, simulated } = comparisons.at(-1);
  expect(metric).toBe('error_rate');
  for (const { value } of [observed, simulated]) expect(Math.abs(value - 0.2)).toBeLessThan(0.025);
});

test('warns of a short log and of a limit that no timestamps show', () => {
  const requests = requestsOf(20, 1, ({ index }) => ({ status: index < 5 ? 429 : 200 }));
  expect(warningsAbout(requests.map(({ timeMs: _, ...request }) => request))).toEqual([
    expect.stringMatching(/too short.* times for 15/),
    expect.stringMatching(/^5 of 20 requests got 429/),
  ]);
});

test("providers' names are plain words, and only from a column that names providers", () => {
  const requests = ['=gpt-4.1\n#x: y', 'gpt 4 1 x y', '7', '', '7'].map((group) => ({ group }));
  expect([...groupsOf(requests, 'model').keys()]).toEqual([
    'provider-7',
    'gpt-4-1-x-y',
    'gpt-4-1-x-y-3',
    'unnamed',
  ]);
  expect([...groupsOf(requests, 'provider_api_key').keys()]).toEqual([
    'group-1',
    'group-2',
    'group-3',
    'group-4',
  ]);
});

/** Longer prompts get more reasoning, at 20 ms a token. */
function reasoning(isStreamed) {
  return requestsOf(2000, 1).map((request) => {
    const reasoningTokens = Math.round(request.inputTokens / 4);
    const { outputTokens, firstTextMs, latencyMs } = request;
    const ms = (reasoningTokens * (latencyMs - firstTextMs)) / (outputTokens - 1);
    return {
      ...request,
      reasoningTokens,
      outputTokens: outputTokens + reasoningTokens,
      firstTextMs: firstTextMs + (isStreamed ? 0 : ms),
      latencyMs: latencyMs + ms,
    };
  });
}

test.each([false, true])(
  'reasoning is no prompt time, and is simulated (streamed: %s)',
  async (isStreamed) => {
    const requests = withFirstText(reasoning(isStreamed));
    const { firstTokenDelay, tokenDelay, inputTokenDelay } = fitProvider(requests);
    expect(inputTokenDelay).toBeUndefined();
    near(firstTokenDelay.p50, 480);
    near(tokenDelay.p50, 20);
    const [firstText] = (await checkFit(requests, 1)).comparisons;
    expect(firstText.verdict).toBe('within 9%');
    expect(firstText.simulated.value).toBeGreaterThan(9000);
  },
);

test('a failure that never reached the provider is a broken connection', () => {
  const requests = requestsOf(50, 1, ({ index }) => ({ status: index % 10 ? 200 : UNREACHED }));
  expect(fitProvider(requests).faults).toEqual([{ connection: 'reset', rate: 0.1 }]);
});

test('with no timestamps, trouble in a row is a miss against chance', () => {
  const missed = (change) =>
    compareWithChance(requestsOf(1000, 1, change))
      .filter(({ verdict }) => verdict === 'miss')
      .map(({ metric }) => metric);
  expect(
    missed(({ index }) => ({ added: index % 500 < 30 ? 5000 : 0, status: index > 980 ? 503 : 200 })),
  ).toEqual(['failure_follows', 'slow_start_follows']);
  expect(missed(({ luck }) => ({ status: luck < 0.1 ? 503 : 200 }))).toEqual([]);
});
