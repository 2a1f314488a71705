import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { UNKNOWN_FAILURE, UNREACHED } from './status-codes.ts';
import { csv, lines } from './testing/exports.ts';
import { log, read } from './testing/files.ts';

test.each([
  [{ success: true }, { success: false }, UNKNOWN_FAILURE],
  [{ status: '2.00E+02' }, { status: '503.0' }, 503],
  [{ ok: 1 }, { ok: 0 }, UNKNOWN_FAILURE],
  [{ is_error: 'FALSE' }, { is_error: 'TRUE' }, UNKNOWN_FAILURE],
  [{ failed: 'no' }, { failed: 'yes' }, UNKNOWN_FAILURE],
  [{ error_message: 'None' }, { error_message: 'Rate limit reached' }, 429],
  [{ response_code: 200 }, { response_code: 502 }, 502],
  [{ finish_reason: 'end_turn' }, { finish_reason: 'error' }, UNKNOWN_FAILURE],
  [{ error: { code: null } }, { error: { why: 'it broke' } }, UNKNOWN_FAILURE],
  [{ errors: [] }, { errors: ['it broke'] }, UNKNOWN_FAILURE],
  [{ status_code: 200, status: 'ok' }, { status: 'error' }, UNKNOWN_FAILURE],
  [{ status: 200, output_tokens: 5 }, {}, UNKNOWN_FAILURE],
  [{ status: 200 }, { status: 200, error: 'the stream ended early' }, UNKNOWN_FAILURE],
  [{ success: true, error: 'retried a 429' }, { success: false, error: 'BadRequestError' }, 400],
  [{}, { error_type: 'APIError', error_message: 'Error code: 503' }, 503],
  [{}, { error: 'getaddrinfo ENOTFOUND api.example.com' }, UNREACHED],
  [{}, { status: 500, error: 'Temporary failure in name resolution' }, UNREACHED],
  [{}, { status: 503, error: 'upstream connect error' }, 503],
  [{}, { error: 'ConnectionError: Connection reset by peer' }, UNKNOWN_FAILURE],
])('%j was served, and %j failed', async (served, failed, status) => {
  const { requests } = await log(lines([served, failed].map((row) => ({ latency_ms: 900, ...row }))));
  expect(requests.map((request) => request.status)).toEqual([200, status]);
});

test.each([
  { input_token_count: 50, output_token_count: 7, total_ms: 2500 },
  { input_tokens: 50, output_tokens: 7, wall_time: 2.5 },
  { input_tokens: 50, output_tokens: 7, response_time: 2500 },
  {
    usage: { input_tokens: 5, cache_read_input_tokens: 40, cache_creation_input_tokens: 5, output_tokens: 7 },
    took_s: 2.5,
  },
  { prompt_tokens: 50, cache_read_input_tokens: 40, output_tokens: 7, reasoning_tokens: 6, latency_s: 2.5 },
  { prompt_tokens: 10, cached_tokens: 40, output_tokens: 1, reasoning_tokens: 6, latency_s: 2.5 },
  { usageMetadata: { promptTokenCount: 50, candidatesTokenCount: 4, thoughtsTokenCount: 3 }, latency_s: 2.5 },
])('%j is one and the same request', async (row) => {
  expect((await log(lines([row]))).requests).toMatchObject([
    { inputTokens: 50, outputTokens: 7, latencyMs: 2500 },
  ]);
});

test('the log says where each value came from', async () => {
  const { sources, requests } = await log(
    'Date,Time,ttft,wall_time,concurrency,id\n2026-01-05,10:00:00,500,2500,8,a',
  );
  expect(sources).toEqual({
    time: 'Date and Time',
    firstToken: 'ttft (in ms, by its size)',
    latency: 'wall_time (in ms, by its size)',
    concurrency: 'concurrency',
  });
  expect(requests).toMatchObject([{ firstTextMs: 500, concurrency: 8 }]);
});

test('a date and a time in two columns run on past midnight', async () => {
  const { requests } = await log(
    'date,start,end\n14/03/2026,23:59:59.5,00:00:01\n15/03/2026,00:00:02,00:00:03',
  );
  expect(requests).toMatchObject([
    { timeMs: 0, latencyMs: 1500 },
    { timeMs: 2500, latencyMs: 1000 },
  ]);
});

test('a serial date beside a time of day is named', async () => {
  await expect(read('date,time\n46095,10:00:01')).rejects.toThrow('serial date');
});

test('embeddings are left out from among chats, but a file of nothing else is read', async () => {
  const file = (...models) => csv(models.map((model, row) => ({ timestamp: 1_780_000_000 + row, model })));
  expect(await read(file('embed-v4', 'chat', 'embed-v4'))).toMatchObject({
    timesMs: { length: 1 },
    skipped: 2,
  });
  expect((await read(file('embed-v4', 'embed-v4'))).timesMs).toHaveLength(2);
});

test.each([
  [
    ['3/14/2026 10:00', '3/14/2026 10:01'],
    [0, 30_000, 60_000, 90_000],
  ],
  [
    ['2026-03-14T10:00+01:00', '2026-03-14T10:01+01:00'],
    [0, 30_000, 60_000, 90_000],
  ],
  [
    ['2026-03-14 10:00:00', '2026-03-14 10:00:07'],
    [0, 500, 7000, 7500],
  ],
  [
    ['14/Mar/2026:10:00:00 +0000', '14/Mar/2026:10:00:07 +0000'],
    [0, 500, 7000, 7500],
  ],
  [
    ['1780000000', '1780000007'],
    [0, 500, 7000, 7500],
  ],
  [
    ['2026-03-14 10:00:00', '2026-03-14 10:01:00', '2026-03-14 10:02:00'],
    [0, 30_000, 60_000, 90_000, 120_000, 150_000],
  ],
  [
    ['2026-03-14 10:00:00.000', '2026-03-14 10:01:00.000'],
    [0, 0, 60_000, 60_000],
  ],
])('two requests at each of %j arrive at %j', async (stamps, times) => {
  expect([...(await read(['timestamp', ...stamps, ...stamps].join('\n'))).timesMs]).toEqual(times);
});

test("a minute's failures are not bunched, and the order of the file does not matter", async () => {
  const rows = Array.from({ length: 60 }, (_, row) => ({
    timestamp: '2026-03-14 10:00',
    status: row < 15 ? 503 : 200,
    latency_ms: 901 + row,
  }));
  const { requests, notes } = await log(csv(rows));
  expect(notes.stampMs).toBe(60_000);
  expect(requests.map(({ status }) => status).join()).not.toContain('503,503');
  expect((await log(csv(rows.toReversed()))).requests).toEqual(requests);
});

test('gzip, UTF-16 and the NaN of Python change nothing', async () => {
  const text = '{"latency_ms": 900, "ttft_ms": null, "note": "é"}\n{"latency_ms": 700, "ttft_ms": 90}\n';
  const utf16 = Buffer.from(`\uFEFF${text}`, 'utf16le');
  const spellings = [
    gzipSync(text),
    utf16,
    Buffer.from(utf16).swap16(),
    gzipSync(utf16),
    text.replace('null', 'NaN'),
  ];
  for (const content of spellings) expect(await log(content)).toEqual(await log(text));
});

test.each([
  ['name,latency_ms\na,900\nGrand total,900', 3],
  [`latency_ms\n${'900\n'.repeat(6)}5400`, 8],
])('%j has a row of totals', async (content, line) => {
  await expect(log(content)).rejects.toThrow(`line ${line}: this is a row of totals`);
});

test('a request whose first cell says "total" is a request', async () => {
  expect((await log('prompt,timestamp,latency_ms\ntotal,2026-03-14 10:00,900')).requests).toHaveLength(1);
});
