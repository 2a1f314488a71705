import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../lib/input/errors.ts';
import { EXPORTS, PRIVATE } from './testing/exports.ts';
import { log, read } from './testing/files.ts';

const rounded = (requests) =>
  requests.map(({ timeMs, status, firstTextMs, latencyMs }) =>
    [timeMs, status, firstTextMs, latencyMs].map((value) => value && Math.round(value)),
  );

const whole = (min, max) => fc.integer({ min, max });
const requests = fc
  .array(
    fc.tuple(
      whole(1, 9000),
      fc.constantFrom(200, 200, 429, 503),
      whole(1, 9000),
      whole(2, 900),
      whole(20, 9000),
      whole(1, 9000),
    ),
    { minLength: 1, maxLength: 6 },
  )
  .map((rows) => {
    let timeMs = -rows[0][0];
    return rows.map(([gap, status, inputTokens, outputTokens, first, rest], row) => {
      timeMs += gap;
      const times = { firstTextMs: first, latencyMs: first + rest };
      return row === rows.length - 1 || status === 200
        ? { timeMs, status: 200, inputTokens, outputTokens, ...times }
        : { timeMs, status };
    });
  });

test.each(Object.keys(EXPORTS))('%s gives back the requests that were exported', async (format) => {
  const property = fc.asyncProperty(requests, async (given) => {
    const text = EXPORTS[format](given);
    const found = await log(text);
    expect(found.format).toBe(format);
    expect(rounded(found.requests)).toEqual(rounded(given));
    expect(found.requests).toMatchObject(
      given.map(({ status, inputTokens, outputTokens }) =>
        status === 200 ? { inputTokens, outputTokens } : {},
      ),
    );
    expect((await read(text)).sha256).toBe((await read(EXPORTS.plain(given))).sha256);
  });
  await fc.assert(property, { seed: 1, numRuns: 12 });
});

test('a damaged export gives requests or an InputError, and never its private text', async () => {
  const edit = fc.tuple(fc.nat(), fc.nat(40), fc.constantFrom('', ...'"\n,-9{}[]:'));
  const outcomes = { read: 0, refused: 0 };
  const property = fc.asyncProperty(
    fc.constantFrom(...Object.values(EXPORTS)),
    requests,
    edit,
    async (spell, given, [place, cut, added]) => {
      const text = spell(given);
      const at = place % text.length;
      const result = await log(text.slice(0, at) + added + text.slice(at + cut)).catch((error) => error);
      outcomes[result instanceof Error ? 'refused' : 'read']++;
      if (result instanceof Error) expect(result).toBeInstanceOf(InputError);
      expect(result.message ?? JSON.stringify(result)).not.toContain(PRIVATE);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 250 });
  expect(Math.min(outcomes.read, outcomes.refused)).toBeGreaterThan(15);
});

test("OpenRouter's latency is the first token's time and the generation's together", async () => {
  const { format, requests } = await log(
    'created_at,tokens_prompt,tokens_completion,cancelled,finish_reason_normalized,generation_time_ms,time_to_first_token_ms\n' +
      '2026-01-05 10:00:02,7,8,true,,90,80\n2026-01-05 10:00:01,7,8,false,error,,\n2026-01-05 10:00:00,5,6,false,stop,300,700',
  );
  expect(format).toBe('OpenRouter');
  expect(rounded(requests)).toEqual([
    [0, 200, 700, 1000],
    [1000, 1, undefined, undefined],
    [2000, 499, undefined, undefined],
  ]);
});

test("LLMPerf has no timestamps, and keeps the file's order", async () => {
  const row = (error_code, ttft_s, end_to_end_latency_s) => ({
    error_code,
    ttft_s,
    end_to_end_latency_s,
    number_output_tokens: 9,
  });
  const { requests } = await log(JSON.stringify([row(429, 0, 0), row(null, 0.25, 2)]));
  expect(rounded(requests)).toEqual([
    [undefined, 429, undefined, undefined],
    [undefined, 200, 250, 2000],
  ]);
});

test('a row without counts, or a failed one that counts 0, is given the median, and the trace says so', async () => {
  const rows = [',,200', '10,1,200', '20,0,200', '90,8,200', '20,0,503'].map(
    (row, second) => `2026-01-05 10:00:0${second},${row}`,
  );
  const trace = await read(`time,input_tokens,output_tokens,status\n${rows.join('\n')}`);
  expect([[...trace.inputTokens], [...trace.outputTokens]]).toEqual([
    [20, 10, 20, 90, 20],
    [1, 1, 0, 8, 1],
  ]);
  expect(trace.filled).toEqual({ rows: 2, inputTokens: 20, outputTokens: 1 });
});

test.each([1, 1e3, 1e6])(
  "times since 1970 at %d a second are read by their size, even under BurstGPT's names",
  async (scale) => {
    const trace = await read(
      `timestamp,request_tokens,response_tokens\n${1750000000 * scale},1,1\n${1750000060 * scale},1,1`,
    );
    expect([...trace.timesMs]).toEqual([0, 60_000]);
  },
);

test.each([
  [
    'time,input_tokens\n2026-01-05,5',
    /line 1: the columns \(time, input_tokens\) hold no measured times.*<columns.latency>/,
  ],
  ['time,latency_ms\n2026-01-05,', /line 2 on: .* no measured times/],
  [
    'start,end\n2026-01-05 10:00,2026-01-05 10:01\n2026-01-05 10:00,2026-01-05 09:59',
    /line 3, column "end": .* before the request's start/,
  ],
  ['latency\n250', /line 2, column "latency": "250" .* unknown unit. Set <durationUnit>/],
  ['latency_s\n2500', /line 2, column "latency_s": "2500" may not be in s/],
  ['latency_ms\n2.5', /may not be in ms/],
  ['latency_ms\n-250', /line 2, column "latency_ms": "-250" is not a number of 0 or more/],
  ['ttft_ms,latency_ms\n900,300', /line 2, column "ttft_ms": "900" puts the first token after the end/],
  ['ts,latency_ms\n5,300', /line 2, column "ts": .* Set <timeUnit>/],
  ['status,latency_ms\nalice,300', /line 2, column "status": the value is neither/],
  ['alice,300\nbob,400', /line 1: no header row was found/],
  ['latency_ms,made_tokens\n300,4', /not clear what "made_tokens" counts/],
  [
    '[\n{"latency_ms": 300},\n\n{"latency_ms": "soon"}]',
    /line 4, column "latency_ms": the value is not a number/,
  ],
])('refuses %j', async (content, message) => {
  await expect(log(content)).rejects.toThrow(message);
});
