import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, scratch } from '../cli/testing/command.ts';
import { createClient } from '../lib/client/client.ts';
import { moduleWith } from '../runner/clients/testing/arms.ts';
import { CASES, clientNamed, probeClient } from './probe.ts';

const probeSource = async (source, options) =>
  probeClient(await clientNamed(join(scratch({ 'client.mjs': source }), 'client.mjs')), options);
const failed = (verdicts) => verdicts.filter(({ passed }) => !passed).map(({ name }) => name);

test('the built-in client passes every case', async () => {
  const verdicts = await probeClient(await clientNamed('builtin'));
  expect(verdicts.length).toBeGreaterThanOrEqual(15);
  expect(failed(verdicts)).toEqual([]);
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

const CAREFUL = { retry: {}, timeout: { firstEvent: '10s', idle: '10s' }, idempotencyKey: true };
const RETRY_AFTER = ['seconds', 'ms', 'date', 'asctime', 'long'].map((form) => `retry-after-${form}`);

test.each([
  [{ retry: { on: 'all' } }, ['bad-key', 'bad-request', 'no-credit']],
  [{ retry: { retryAfter: 'ignore' } }, RETRY_AFTER],
  [{ retry: { backoff: 'none' } }, ['retry-after-junk', 'herd']],
  [{ retry: { backoff: 'exponential' } }, ['herd']],
  [{ retry: { attempts: 'unlimited' } }, ['outage']],
  [{ retry: [{ attempts: 3 }, { attempts: 3 }] }, ['outage']],
  [{ timeout: undefined }, ['no-headers', 'stream-stall']],
  [{ timeout: { firstEvent: '10s', idle: '1s' } }, ['keep-alive']],
  [{ idempotencyKey: false }, ['slow-answer', 'lost-answer']],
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
  expect((await probeSource(moduleWith(SLOPPY_READER), { only })).map(({ flaw }) => flaw)).toEqual([
    undefined,
    'took nothing for an answer',
    'returned a damaged answer',
    'joined two attempts into one answer',
    'took a cut answer for whole',
  ]);
});

test.each([
  ['while (true) try { return await whole(); } catch {}', 'outage', 'made more than 8 requests'],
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

// `npx vitest run probe/probe.test.ts --update` writes the tables.
test('the tables of docs/probe.md are current', async () => {
  const names = ['builtin', 'openai', 'anthropic', 'ai'];
  const clients = await Promise.all(names.map(clientNamed));
  const columns = [];
  for (const client of clients) columns.push(await probeClient(client));
  const heads = clients.map(
    ({ inputs }) =>
      Object.keys(inputs)
        .map((name) => `\`${name}\``)
        .join(' with ') || '`builtin`',
  );
  const markdown = (head, rows) =>
    [head, head.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n');
  const tables = {
    cases: markdown(
      ['Case', 'What is staged', 'If it fails'],
      CASES.map(({ name, staged, mend, caller }) => [
        `\`${name}\``,
        staged + (caller ? ' Not for commands.' : ''),
        mend,
      ]),
    ),
    clients: markdown(
      ['Case', ...heads],
      [
        ...CASES.map(({ name }, index) => [
          `\`${name}\``,
          ...columns.map((column) => (column[index].passed ? 'pass' : `**${column[index].flaw}**`)),
        ]),
        ['Passed', ...columns.map((column) => `${CASES.length - failed(column).length} of ${CASES.length}`)],
      ],
    ),
  };
  const page = join(ROOT, 'docs/probe.md');
  const filled = [];
  const current = readFileSync(page, 'utf8').replace(
    /(<!-- generated: (\w+) -->)[\s\S]*?(<!-- end -->)/g,
    (_, start, name, end) => {
      filled.push(name);
      return `${start}\n${tables[name]}\n${end}`;
    },
  );
  expect(filled).toEqual(Object.keys(tables));
  await expect(current).toMatchFileSnapshot(page);
});
