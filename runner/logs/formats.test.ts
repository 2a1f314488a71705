import { expect, test } from 'vitest';
import { UNREACHED } from './status-codes.ts';
import { csv, iso, lines, PRIVATE } from './testing/exports.ts';
import { log, read } from './testing/files.ts';

const statuses = async (content) => (await log(content)).requests.map(({ status }) => status);
const timed = (rows, key) => rows.map((row, second) => ({ [key]: iso(second * 1000), ...row }));
const asCell = (rows, key) => rows.map((row) => ({ ...row, [key]: JSON.stringify(row[key]) }));
const WHOLE = { inputTokens: 5000, cachedTokens: 4000, outputTokens: 700, reasoningTokens: 600 };

test.each([
  ['2026-06-01', [900, 800, 750], [900, 800, 750]],
  ['2025-06-01', [900, 800, 750], [1600, 1500, 1450]],
  ['2026-01-02', [900, 300, 200], [1600, 1000, 900]],
])("OpenRouter's generation times of %s, %j, after 700 ms", async (day, generations, latencies) => {
  const rows = generations.map((ms, second) => ({
    created_at: `${day} 10:00:0${second}.5`,
    tokens_prompt: 5000,
    tokens_cached: 4000,
    tokens_completion: 700,
    tokens_reasoning: 600,
    generation_time_ms: ms,
    time_to_first_token_ms: 700,
  }));
  expect((await log(csv(rows))).requests).toMatchObject(
    latencies.map((latencyMs) => ({ ...WHOLE, latencyMs })),
  );
});

test("Langfuse's counts are added up, its moments are trusted, and its embeddings are left out", async () => {
  const chat = {
    type: 'GENERATION',
    level: 'WARNING',
    statusMessage: 'near the rate limit',
    model: 'chat',
    startTime: iso(0),
    completionStartTime: iso(400),
    endTime: iso(3000),
    timeToFirstToken: 400,
    usageDetails: {
      input: 900,
      input_cached_tokens: 4000,
      input_cache_creation: 100,
      output: 100,
      output_reasoning_tokens: 600,
    },
  };
  const rows = [{ ...chat, model: 'text-embedding-3-small' }, chat];
  for (const content of [lines(rows), csv(asCell(rows, 'usageDetails'))]) {
    expect((await log(content)).requests).toMatchObject([{ ...WHOLE, status: 200, firstTextMs: 400 }]);
    const columns = { time: 'startTime', inputTokens: 'usageDetails.input' };
    expect([...(await read(content, { columns })).inputTokens]).toEqual([5000]);
  }
});

test("Helicone's counts are added up, -1 is no count, and its own cache is no provider", async () => {
  const call = {
    response_status: 200,
    delay_ms: 900,
    prompt_tokens: 1000,
    prompt_cache_read_tokens: 4000,
    completion_tokens: 100,
    reasoning_tokens: 600,
    cache_reference_id: '00000000-0000-0000-0000-000000000000',
  };
  const uncounted = { response_status: 200, delay_ms: 900, prompt_tokens: -1, completion_tokens: -1 };
  const others = [
    { ...call, cache_reference_id: '7f0a' },
    { ...call, request_path: '/v1/embeddings' },
  ];
  expect(await log(lines(timed([call, uncounted, ...others], 'request_created_at')))).toMatchObject({
    requests: [WHOLE, { inputTokens: 5000 }],
    notes: { skipped: 2 },
    sources: { inputTokens: 'prompt_tokens + prompt_cache_read_tokens' },
  });
});

test("LiteLLM's metadata is read as an object and as text, and only its chats count", async () => {
  const row = (call_type, error_information) => ({
    startTime: iso(0),
    completionStartTime: iso(100),
    endTime: iso(900),
    call_type,
    status: error_information ? 'failure' : 'success',
    metadata: { error_information },
  });
  const rows = [
    row('acompletion'),
    row('', { error_code: '429' }),
    row('aresponses', { error_code: '500', error_message: `${PRIVATE} - Connection error.` }),
    row('aembedding'),
    row('aimage_generation'),
  ];
  for (const content of [lines(rows), lines(asCell(rows, 'metadata')), csv(asCell(rows, 'metadata'))])
    expect((await statuses(content)).sort((a, b) => a - b)).toEqual([UNREACHED, 200, 429]);
});

test("a span's failure is in its status or its exception, and its retries share a parent", async () => {
  const span = (at, status, more = {}, events = []) => ({
    parentSpanId: 'a1',
    start_time: iso(at),
    end_time: iso(at + 900),
    status,
    attributes: { 'gen_ai.request.model': 'chat', ...more },
    events,
  });
  const exception = {
    name: 'exception',
    attributes: [{ key: 'exception.type', value: { stringValue: 'RateLimitError' } }],
  };
  const content = lines([
    span(0, { code: 2, message: 'Too Many Requests' }),
    span(1000, { code: 2 }, {}, [exception]),
    span(2000, { code: 0 }, { 'ai.response.msToFirstChunk': 250 }),
  ]);
  expect((await log(content)).requests).toMatchObject([
    { status: 429 },
    { status: 429 },
    { firstTextMs: 250, attempt: 3 },
  ]);
});

test("Envoy's flags tell its own 503 from the provider's, and its other traffic is left out", async () => {
  const row = (response_code, response_flags, more) => ({
    response_code,
    response_flags,
    duration: 700,
    'gen_ai.usage.input_tokens': response_code === 200 ? 15 : '-',
    ...more,
  });
  const others = [
    row(200, '-', { 'mcp.method.name': 'tools/call' }),
    row(200, '-', { 'x-envoy-origin-path': '/v1/embeddings' }),
  ];
  const content = lines(
    timed([row(200, '-'), row(503, '-'), row(503, 'UF,URX'), row(0, 'DC'), ...others], 'start_time'),
  );
  expect(await statuses(content)).toEqual([200, 503, UNREACHED, 499]);
});

test("LLMPerf's short answers were served", async () => {
  const row = (error_code, error_msg) => ({
    error_code,
    error_msg,
    end_to_end_latency_s: 2,
    number_output_tokens: 9,
  });
  expect(await statuses(JSON.stringify([row(-100, 'short'), row(-1, 'broke'), row(null, '')]))).toEqual([
    200, 1, 200,
  ]);
});

test("AIPerf's warm-up is left out, and its failures keep their input", async () => {
  const row = (second, metadata, rest) => ({
    metadata: { request_start_ns: second * 1e9, ...metadata },
    ...rest,
  });
  const metrics = { request_latency: { value: 900 }, input_sequence_length: { value: 5 } };
  const content = lines([
    row(0, { benchmark_phase: 'warmup' }, { metrics }),
    row(1, { benchmark_phase: 'profiling' }, { metrics }),
    row(2, { was_cancelled: true }, { metrics: { error_isl: { value: 8 } } }),
  ]);
  expect((await log(content)).requests).toMatchObject([{ status: 200 }, { status: 499, inputTokens: 8 }]);
});

const vllm = {
  request_rate: 'inf',
  max_concurrency: 8,
  mean_ttft_ms: 250,
  input_lens: [30, 40, 50],
  output_lens: [3, 0, 0],
  ttfts: [0.25, 0, 0],
  itls: [[0.25, 0.5], [], []],
  start_times: [5000.5, 5001, 5002],
  generated_texts: [PRIVATE, '', ''],
  errors: ['', 'Service Unavailable', ''],
};

test('the lists of vllm bench serve become rows, however long its one line is', async () => {
  const padded = JSON.stringify({ ...vllm, generated_texts: ['a'.repeat(10_000_000)] });
  for (const content of [JSON.stringify(vllm, null, 2), padded.replace('"inf"', 'Infinity')]) {
    expect((await log(content)).requests).toMatchObject([
      {
        timeMs: 0,
        status: 200,
        inputTokens: 30,
        outputTokens: 3,
        firstTextMs: 250,
        latencyMs: 1000,
        concurrency: 8,
      },
      { timeMs: 500, status: 503 },
      { timeMs: 1500, status: 1 },
    ]);
  }
  const [open] = (await log(JSON.stringify({ ...vllm, request_rate: 2, start_times: undefined }))).requests;
  expect(open).toMatchObject({ timeMs: undefined, concurrency: undefined });
  await expect(log('{"mean_ttft_ms": 250}')).rejects.toThrow('--save-detailed');
  await expect(log(JSON.stringify({ ...vllm, errors: [] }))).rejects.toThrow('differ in length');
});

test("guidellm's three lists become rows, which have no starts if they are a sample", async () => {
  const request = (second, error) => ({
    request_start_time: 1_780_000_000 + second,
    request_latency: 1.5,
    time_to_first_token_ms: 200,
    prompt_tokens: 30,
    output_tokens: 9,
    info: { error },
  });
  const report = (successful) =>
    JSON.stringify({
      metadata: {},
      benchmarks: [
        {
          config: { strategy: { type_: 'concurrent', streams: 4 } },
          metrics: { request_totals: { successful, errored: 1, incomplete: 2 } },
          requests: {
            successful: [request(0.5)],
            errored: [request(1, "Client error '429 Too Many Requests'")],
            incomplete: [request(2), { request_start_time: null }],
          },
        },
      ],
    });
  expect((await log(report(1))).requests).toMatchObject([
    { timeMs: 0, status: 200, firstTextMs: 200, latencyMs: 1500, concurrency: 4 },
    { timeMs: 500, status: 429 },
    { timeMs: 1500, status: 499 },
  ]);
  expect((await log(report(900))).requests[0].timeMs).toBeUndefined();
});

test.each([
  ['s', 1],
  ['ms', 1000],
])('genai-bench in %s', async (_time_unit, scale) => {
  const content = JSON.stringify({
    aggregated_metrics: { num_concurrency: 2, iteration_type: 'num_concurrency' },
    individual_request_metrics: [
      {
        ttft: 0.25 * scale,
        e2e_latency: 2 * scale,
        num_input_tokens: 30,
        num_output_tokens: 9,
        error_code: null,
      },
      { ttft: null, error_code: 429 },
    ],
    _time_unit,
  });
  expect((await log(content)).requests).toMatchObject([
    { firstTextMs: 250, latencyMs: 2000, concurrency: 2 },
    { status: 429 },
  ]);
});
