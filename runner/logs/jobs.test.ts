import { expect, test } from 'vitest';
import { csv, iso, PRIVATE } from './testing/exports.ts';
import { log, read } from './testing/files.ts';

// Job 0 is served at its third attempt, and job 1 at its second, sooner. Job 3 is given up.
const ATTEMPTS = [
  { at: 0, job: 0, attempt: 1, status: 429 },
  { at: 100, job: 1, attempt: 1, status: 429 },
  { at: 200, job: 2, attempt: 1, status: 200 },
  { at: 600, job: 1, attempt: 2, status: 200 },
  { at: 700, job: 0, attempt: 2, status: 429 },
  { at: 900, job: 3, attempt: 1, status: 400 },
  { at: 1900, job: 0, attempt: 3, status: 200 },
  { at: 2000, job: 4, attempt: 1, status: 200 },
];
const file = (extra, attempts = ATTEMPTS) =>
  csv(
    attempts.map((row, index) => ({
      timestamp: iso(row.at),
      status: row.status,
      input_tokens: 100 + row.job,
      output_tokens: row.status === 200 ? 10 + row.job : undefined,
      latency_ms: row.status === 200 ? 80 : 30,
      ...extra(row, index),
    })),
  );
const id = (number) => `${PRIVATE}-${number}`;
const jobsIn = ({ requests }) => requests.map(({ job, attempt }) => [job, attempt]);

test.each([
  ['a request id', ({ job }) => ({ 'Request ID': id(job) }), 'id'],
  ['the id that repeats', ({ job }, row) => ({ request_id: id(row), trace_id: id(job) }), 'id'],
  ['attempt numbers', ({ attempt }) => ({ attempt }), 'attempt'],
  ['retries counted from 0', ({ attempt }) => ({ retry_count: attempt - 1 }), 'attempt'],
  ['retries left empty at first', ({ attempt }) => ({ retry: attempt - 1 || undefined }), 'attempt'],
  ['numbers beside ids of rows', ({ attempt }, row) => ({ request_id: id(row), attempt }), 'attempt'],
  ["numbers beside a session's id", ({ attempt }) => ({ trace_id: id(0), attempt }), 'attempt'],
  ['being told so', () => ({}), 'refused', { refused: 'retried' }],
])('attempts fold into jobs by %s', async (_, extra, jobsFrom, options = {}) => {
  for (const rows of [ATTEMPTS, ATTEMPTS.toReversed()]) {
    const found = await log(file(extra, rows), options);
    expect(jobsIn(found)).toEqual(ATTEMPTS.map(({ job, attempt }) => [job, attempt]));
    expect(found.jobsFrom).toBe(jobsFrom);
    expect(found.requests[0].failedAfterMs).toBe(30);
    const trace = await read(file(extra, rows), options);
    expect([[...trace.timesMs], [...trace.outputTokens], trace.retries]).toEqual([
      [0, 100, 200, 900, 2000],
      [10, 11, 12, 12, 14],
      3,
    ]);
    expect(JSON.stringify([found, trace])).not.toContain(PRIVATE);
  }
});

test('a named column tells the jobs, in a file with no status too', async () => {
  const content = file(({ job }) => ({ ticket: id(job) }));
  expect((await log(content, { named: { job: 'ticket' } })).sources.job).toBe('ticket');
  const columns = { time: 'timestamp', job: 'ticket' };
  for (const text of [content, content.replace('status', 'other')])
    expect((await read(text, { columns })).timesMs).toHaveLength(5);
});

test.each([
  ['no id', () => ({})],
  ['an id for each row', (_, row) => ({ request_id: id(row) })],
  ['an id for the whole session', () => ({ request_id: id(0) })],
  ['an attempt number that never changes', () => ({ attempt: 1 })],
  ['a count of retries that have no rows', (_, row) => ({ retries: row % 2 ? 5 : 0 })],
])('%s leaves it open whether refusals were retried', async (_, extra) => {
  expect((await log(file(extra))).jobsFrom).toBeUndefined();
  expect(await read(file(extra))).toMatchObject({ refusals: 3, timesMs: { length: 8 } });
  const dropped = await read(file(extra), { refused: 'dropped' });
  expect([dropped.refusals, dropped.timesMs.length]).toEqual([undefined, 8]);
});

test('a refusal with no count is continued by the next row, unless that is minutes later', async () => {
  const rows = [
    [0, 429],
    [500, 429],
    [1500, 200],
    [2000, 429],
    [200_000, 200],
  ];
  const content = csv(rows.map(([at, status]) => ({ timestamp: iso(at), status })));
  expect([...(await read(content, { refused: 'retried' })).timesMs]).toEqual([0, 2000, 200_000]);
});

test('attempts that share a coarse stamp stay in order', async () => {
  const content = file(({ job }) => ({ request_id: id(job), timestamp: '2026-01-05 10:00' }));
  const { requests } = await log(content);
  expect(
    requests.filter((each) => each.inputTokens === 100).map(({ status, attempt }) => [status, attempt]),
  ).toEqual([
    [429, 1],
    [429, 2],
    [200, 3],
  ]);
});
