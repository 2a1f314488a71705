import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch, tidegauge } from '../../cli/testing/command.ts';
import { createClient } from '../../lib/client/client.ts';
import { moduleWith } from '../../runner/clients/testing/arms.ts';
import { FLAWS } from './flaws.ts';
import { CASES, clientNamed, probeClient } from './probe.ts';
import { hasFailed, spell } from './verdict.ts';

const probeSource = async (source, options) =>
  probeClient(await clientNamed(join(scratch({ 'client.mjs': source }), 'client.mjs')), options);
const failed = (verdicts) => verdicts.filter(hasFailed).map(({ name }) => name);

test('our client, with a timer of 10 s, pays for six slow answers and gets none', async () => {
  const [verdict] = await probeClient(await clientNamed('builtin'), { only: ['slow-answer'] });
  expect(verdict.observed).toMatch(/^was billed more than once: 6 requests.*6 billed; failed/);
});

test('a client with no retry, timeout or stream earns only what it was put through', async () => {
  const verdicts = await probeSource(moduleWith('return whole();'));
  const named = (name) => verdicts.find((each) => each.name === name);
  expect(verdicts.filter(({ passed }) => passed).map(({ name }) => name)).toEqual([
    'healthy',
    'error-in-200',
    'slow-answer',
    'cancelled',
  ]);
  for (const name of ['crlf', 'stream-close', 'bad-key', 'outage', 'lost-answer'])
    expect(named(name)).toMatchObject({ passed: false, applicable: false });
  // It is told to retry, not how to read a date or draw a backoff.
  for (const name of ['retry-after-asctime', 'herd']) expect(named(name).mend).toBe(FLAWS.neverRetried.mend);
  expect(named('no-headers').observed).toMatch(
    /probe's deadline.*after 4 min. Left alone, it ended after 5 min/,
  );
});

test('an embedding before the question changes no verdict', async () => {
  const embeds = `await fetch(baseURL + '/embeddings', { method: 'POST', headers, body: '{"input":"tide"}' });`;
  const only = ['healthy', 'bad-key', 'slow-answer'];
  const verdicts = await probeSource(moduleWith(`${embeds} return whole();`), { only });
  const plain = await probeSource(moduleWith('return whole();'), { only });
  expect(verdicts.map(spell)).toEqual(plain.map(spell));
  expect(verdicts[0].observed).toMatch(/\b1 request\b/);
});

test('a client that retries a herd at once is told to draw a backoff', async () => {
  const hasty = moduleWith('return whole().catch(whole).catch(whole);');
  expect((await probeSource(hasty, { only: ['herd'] }))[0].mend).toBe(FLAWS.inStep.mend);
});

test('an SDK is shown both ways, and the exit status is that of the plain one', async () => {
  const { status, stdout } = await tidegauge(['probe', 'openai', '--case', 'stream-close', '--json']);
  expect(status).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({
    cases: [{ passed: false }],
    advised: { cases: [{ passed: true }] },
  });
});

test.each([
  ['invents its answer', 'return "A tide gauge is a device that measures sea level over time .";'],
  ['asks and then invents', 'await post().catch(() => {}); return "It measures the sea.";'],
  ['always throws', 'throw new Error("no");'],
  ['asks and then throws', 'await post(); throw new Error("no");'],
  ['never ends', 'await post(); await new Promise(() => {});'],
])('a client that %s fails every case', async (_, call) => {
  expect(failed(await probeSource(moduleWith(call)))).toHaveLength(CASES.length);
});

const CAREFUL = { retry: {}, timeout: { firstText: '30s', idle: '30s' }, idempotencyKey: true };
const RETRY_AFTER = ['seconds', 'ms', 'date', 'asctime', 'body', '402', 'long'].map(
  (form) => `retry-after-${form}`,
);

test.each([
  [{}, []],
  [
    { retry: { on: 'all' } },
    [
      'bad-key',
      'bad-request',
      'payment-required',
      'no-credit',
      'empty-balance',
      'error-in-200',
      'error-final',
      'filtered',
      'refusal',
    ],
  ],
  [{ retry: { retryAfter: 'ignore' } }, RETRY_AFTER],
  [{ retry: { backoff: 'none' } }, ['retry-after-junk', 'herd']],
  [{ retry: { backoff: 'exponential' } }, ['herd']],
  [{ retry: { attempts: 'unlimited' } }, ['outage']],
  [{ retry: [{ attempts: 3 }, { attempts: 3 }] }, ['outage']],
  [{ timeout: undefined }, ['no-headers', 'stream-stall', 'endless-reasoning']],
  [{ timeout: { idle: '30s' } }, ['endless-reasoning']],
  [{ timeout: { firstText: '5s', idle: '30s' } }, ['slow-answer', 'long-reasoning']],
  [{ timeout: { firstText: '30s', idle: '1s' } }, ['keep-alive']],
  [{ idempotencyKey: false }, ['lost-answer']],
  [{ acceptDone: true }, ['stream-done']],
])('a careful client but for %j fails just %j', async (flaw, cases) => {
  const load = async () => (connection) => {
    const chat = createClient({ ...connection, ...CAREFUL, ...flaw });
    return async ({ messages, signal }) => {
      const outcome = await chat({ messages, signal });
      if (outcome.kind !== 'complete') throw new Error(outcome.kind);
      return { text: outcome.text, truncated: false };
    };
  };
  expect(failed(await probeClient({ inputs: {}, isVetted: true, load }))).toEqual(cases);
});

const SLOPPY_READER = `
  let text = '';
  for (let attempt = 0; attempt < 2; attempt++) {
    let raw = '';
    for await (const bytes of (await post({ stream: true })).body) raw += new TextDecoder().decode(bytes);
    for (const event of raw.split('\\n\\n').slice(0, -1)) {
      if (event.includes('[DONE]')) return text;
      text += JSON.parse(event.slice(5)).choices[0].delta.content ?? '';
    }
  }
  return text;`;

test('each way of misreading a stream gets its own words', async () => {
  const only = ['healthy', 'crlf', 'split-bytes', 'stream-close', 'stream-done'];
  const verdicts = await probeSource(moduleWith(SLOPPY_READER), { only });
  expect(verdicts[3].mend).toBe('Drop the earlier text before each retry.');
  expect(verdicts.map(({ flaw }) => flaw)).toEqual([
    undefined,
    'took nothing for an answer',
    'returned a damaged answer',
    'joined two attempts into one answer',
    'took a cut answer for whole',
  ]);
});

test.each([
  ['while (true) try { return await whole(); } catch {}', 'outage', 'made too many requests'],
  [
    'setTimeout(() => { throw new Error("late"); }, 5); return whole();',
    'healthy',
    'threw where no caller can catch it',
  ],
  [
    'const answer = fetch(url, { method: "POST", headers, body: JSON.stringify({ messages }) }).then(read); return Promise.race([answer, new Promise((_, no) => signal.addEventListener("abort", no))]);',
    'cancelled',
    'left the connection open',
  ],
])('%s', async (call, name, flaw) => {
  expect(await probeSource(moduleWith(call), { only: [name] })).toMatchObject([{ name, flaw }]);
});

test('a module that does real I/O is sent to the real clock, with no scorecard', async () => {
  const source = moduleWith('await stat("."); return whole();', 'import { stat } from "node:fs/promises";');
  await expect(probeSource(source)).rejects.toThrow(/probe -- .*--clock real/);
});
