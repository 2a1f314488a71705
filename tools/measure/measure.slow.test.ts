import { once } from 'node:events';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { runCommand } from '../../cli/program.ts';
import { scratch, start, tidegauge } from '../../cli/testing/command.ts';
import { csv } from '../../cli/testing/folders.ts';
import { startTestServer } from '../../mock-provider/http/test-server.ts';
import { readLog } from '../../runner/logs/log.ts';

const KEY = 'sk-tide-0123456789abcdef';
const SCENARIO = {
  runs: 5,
  provider: { tokenDelay: '1ms', price: { input: 1, output: 2 } },
  workload: { herd: 4, inputTokens: 200, outputTokens: 10 },
  arms: { plain: { stream: false } },
};

afterEach(() => {
  vi.unstubAllGlobals();
  vi.unstubAllEnvs();
});

/** A server that shares nothing with the mock. It counts a token for every two characters, and 30 for its template. */
async function serve(reply = () => undefined) {
  const seen = [];
  const server = createServer(async (request, response) => {
    const body = await json(request);
    const usage = {
      prompt_tokens: 30 + Math.ceil(body.messages[0].content.length / 2),
      completion_tokens: body.max_tokens,
    };
    seen.push({ ...body, usage, headers: request.headers, path: request.url });
    const choices = [{ message: { content: 'a private answer' }, finish_reason: 'length' }];
    const [status, answer] = reply(seen.length) ?? [200, { choices, usage }];
    if (status)
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(answer));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, seen };
}

const folderWith = (changes) => scratch({ 'shop.json': JSON.stringify({ ...SCENARIO, ...changes }) });
const argumentsFor = (url) => [
  'measure',
  'shop.json',
  '--url',
  url,
  '--out',
  'out',
  '--pause',
  '0s',
  '--no-figures',
];

async function measure(url, changes = {}, ...flags) {
  const cwd = folderWith(changes);
  const result = await tidegauge([...argumentsFor(url), ...flags], { cwd });
  const measured = () => csv(cwd, 'out/shop/runs.csv').filter(({ clock }) => clock === 'real');
  return { ...result, cwd, measured, log: () => csv(cwd, 'out/requests.csv') };
}

function allText({ cwd, stdout, stderr }) {
  const files = readdirSync(join(cwd, 'out'), { recursive: true }).map((name) => join(cwd, 'out', name));
  return [
    stdout,
    stderr,
    ...files.filter((file) => statSync(file).isFile()).map((file) => readFileSync(file)),
  ].join('\n');
}

test("it sends distinct prompts of the jobs' size in the endpoint's tokens, and bills what the endpoint reports", async () => {
  vi.stubEnv('SHOP_KEY', KEY);
  const { url, seen } = await serve();
  const arms = { ...SCENARIO.arms, gated: { stream: false, gate: 1 }, sdk: { client: 'openai' } };
  const result = await measure(url, { arms }, '--key-env', 'SHOP_KEY', '--model', 'small');
  expect(result.status, result.stderr).toBe(0);
  expect(result.stderr).toMatch(/at most 500 requests and 100,000 tokens to 127\.0\.0\.1/);
  expect(result.stderr).toMatch(/"sdk" is left out/);

  const jobs = seen.slice(2);
  expect(new Set(jobs.map(({ messages }) => messages[0].content.slice(0, 24))).size).toBe(8);
  for (const job of jobs) {
    expect(job).toMatchObject({ model: 'small', max_tokens: 10, path: '/v1/chat/completions' });
    expect(job.headers.authorization).toBe(`Bearer ${KEY}`);
    expect(Math.abs(job.usage.prompt_tokens - 200)).toBeLessThanOrEqual(2);
  }
  const input = 4 * jobs[0].usage.prompt_tokens;
  expect(result.measured().map(({ arm }) => arm)).toEqual(['plain', 'gated']);
  expect(result.measured()[0]).toMatchObject({
    completed: '4',
    requests: '4',
    billed_tokens: String(input + 40),
    wasted_tokens: '0',
    cost: String((input + 80) / 1e6),
    false_completions: '',
  });
  expect(result.log()).toHaveLength(8);
  expect(allText(result)).not.toMatch(new RegExp(`${KEY}|private answer|for ever`));
});

test('it calls a wrong prediction a miss, names the failures, and exits 1 on a broken expectation', async () => {
  const { url } = await serve((nth) => (nth > 4 ? [503, {}] : undefined));
  const { status, stdout } = await measure(url, { expect: [{ metric: 'error_rate', max: '1%' }] }, '--json');
  const { predictions, answer } = JSON.parse(stdout);
  expect(status).toBe(1);
  expect(predictions[0]).toMatchObject({ metric: 'error_rate', predicted: 0, measured: 0.5, agrees: false });
  expect(predictions[1]).toMatchObject({ metric: 'requests', predicted: 4, measured: 4, agrees: true });
  expect(JSON.stringify(answer)).toMatch(/left 50% of its jobs not completed/);
});

test('the bill for an abandoned call is left empty', async () => {
  const { url } = await serve((nth) => (nth > 2 ? [] : undefined));
  const { measured, log } = await measure(url, { arms: { timed: { timeout: { total: '200ms' } } } });
  expect(measured()[0]).toMatchObject({
    failed: '4',
    requests: '4',
    billed: '',
    billed_tokens: '',
    cost: '',
  });
  expect(log().map(({ status }) => status)).toEqual(Array(4).fill('499'));
});

test('it warns of prompts that a failed trial left at the wrong size', async () => {
  const { url } = await serve((nth) => (nth === 1 ? [503, {}] : undefined));
  const { stdout } = await measure(url, {}, '--json');
  expect(JSON.parse(stdout).answer.warnings).toContainEqual(
    expect.stringMatching(/counted 2\.\d+ times the input/),
  );
});

test('one bad run in three shows in the measured errors', async () => {
  const { url } = await serve((nth) => (nth > 10 ? [503, {}] : undefined));
  const { stdout } = await measure(url, {}, '--runs', '3', '--json');
  expect(JSON.parse(stdout).predictions[0]).toMatchObject({ measured: 1 / 3, agrees: false });
});

test('an error in the body of a 200 is a failure to fit, with an unknown bill', async () => {
  const { url } = await serve((nth) => (nth === 3 ? [200, { detail: 'The upstream broke.' }] : undefined));
  const { cwd, measured } = await measure(url);
  const { requests } = await readLog(join(cwd, 'out/requests.csv'), { durationUnit: 'ms' }, String);
  expect(requests.filter(({ status }) => status === 200)).toHaveLength(3);
  expect(measured()[0]).toMatchObject({ failed: '1', billed_tokens: '' });
});

describe('the caps', () => {
  const answering = (usage) => [
    200,
    { choices: [{ message: { content: 'a' }, finish_reason: 'stop' }], usage },
  ];

  test('hold where the endpoint reports zeros for its usage', async () => {
    const { url, seen } = await serve(() => answering({ prompt_tokens: 0, completion_tokens: 0 }));
    const arms = { gated: { stream: false, gate: 1 } };
    const { status } = await measure(url, { arms }, '--max-tokens', '2000');
    expect([status, seen.length]).toEqual([1, 3]);
  });

  test('send no job to an endpoint that ignores the token limit', async () => {
    const { url, seen } = await serve(() => answering({ prompt_tokens: 20, completion_tokens: 4000 }));
    const { status, stderr } = await measure(url);
    expect([status, seen.length]).toEqual([2, 1]);
    expect(stderr).toMatch(/ignored a trial request's token limit/);
  });

  test('count retries', async () => {
    const { url, seen } = await serve(() => [503, {}]);
    const arms = { eager: { retry: { attempts: 'unlimited', base: '1ms', cap: '2ms' } }, next: {} };
    const { status, stdout, log } = await measure(url, { arms }, '--max-requests', '15');
    expect([status, seen.length, log().length]).toEqual([1, 15, 14]);
    expect(stdout).toMatch(/Stopped early, at --max-requests/);
  });

  test('count hedges', async () => {
    const { url, seen } = await serve((nth) => (nth > 2 ? [] : undefined));
    const arms = { hedged: { hedge: { after: '10ms' }, timeout: { total: '1s' } } };
    const { status, log } = await measure(url, { arms, workload: { herd: 2 } }, '--max-requests', '5');
    expect([status, log().length]).toEqual([1, 3]);
    expect(seen.length).toBeLessThanOrEqual(5);
  });

  test('hold the tokens of a herd when no trial could tell their size', async () => {
    const { url, seen } = await serve((nth) => (nth === 1 ? [503, {}] : undefined));
    await measure(url, { workload: { ...SCENARIO.workload, herd: 50 } }, '--max-tokens', '3000');
    const tokens = seen.slice(1).map(({ usage }) => usage.prompt_tokens + usage.completion_tokens);
    expect(tokens).not.toHaveLength(0);
    expect(tokens.reduce((a, b) => a + b)).toBeLessThanOrEqual(3000);
  });

  test('hold the tokens of a herd, and keep the requests that were under way', async () => {
    const { url, seen } = await serve();
    const { status, log } = await measure(
      url,
      { workload: { ...SCENARIO.workload, herd: 50 } },
      '--max-tokens',
      '1000',
    );
    const tokens = seen.reduce((sum, { usage }) => sum + usage.prompt_tokens + usage.completion_tokens, 0);
    expect(status).toBe(1);
    expect(tokens).toBeLessThanOrEqual(1000);
    expect(log().map((row) => row.status)).toEqual(['200', '200', '200']);
  });
});

describe('it stops at once', () => {
  const NO_CREDIT = [429, { error: { code: 'insufficient_quota', message: 'No.' } }];

  test.each([
    ['a bad key', [401, { error: { message: `Wrong key ${KEY.slice(0, 12)}***` } }], /refused the key/],
    ['no credit', NO_CREDIT, /no credit/],
    ['an unknown model', [404, { error: { message: 'No such model.' } }], /404: No such model/],
  ])('on %s, after one request', async (_, reply, message) => {
    vi.stubEnv('SHOP_KEY', KEY);
    const { url, seen } = await serve(() => reply);
    const result = await measure(url, {}, '--key-env', 'SHOP_KEY');
    expect([result.status, seen.length]).toEqual([2, 1]);
    expect(result.stderr).toMatch(message);
    expect(result.stdout + result.stderr).not.toContain(KEY.slice(0, 12));
  });

  test('when the credit runs out, and keeps the arm before', async () => {
    const { url, seen } = await serve((nth) => (nth > 7 ? NO_CREDIT : undefined));
    const arms = { ...SCENARIO.arms, gated: { stream: false, gate: 1, retry: { on: 'all' } } };
    const { status, measured, log } = await measure(url, { arms });
    expect([status, seen.length, log().length]).toEqual([2, 8, 6]);
    expect(measured().map(({ arm }) => arm)).toEqual(['plain']);
  });

  test('on Ctrl-C, and keeps its requests', async () => {
    const cwd = folderWith({ arms: { gated: { stream: false, gate: 1 } } });
    const { url } = await serve((nth) => (nth === 5 && command.child.kill('SIGINT') ? [] : undefined));
    const command = start(argumentsFor(url), { cwd });
    expect((await command.done).status).toBe(130);
    expect(csv(cwd, 'out/requests.csv').map(({ status }) => status)).toEqual(['200', '200', '499']);
  });
});

describe('another machine', () => {
  const reachNothing = () => {
    const fetch = vi.fn(async () => new Response('{}', { status: 401 }));
    vi.stubGlobal('fetch', fetch);
    return fetch;
  };

  test.each(['https://llm.invalid/v1', 'http://127.0.0.1.invalid', 'http://localhost.invalid'])(
    'at %s gets nothing without --yes',
    async (url) => {
      const fetch = reachNothing();
      const refused = await measure(url);
      expect([refused.status, fetch.mock.calls.length, readdirSync(refused.cwd)]).toEqual([
        2,
        0,
        ['shop.json'],
      ]);
      expect(refused.stderr).toMatch(/confirm with --yes/);
      await measure(url, {}, '--yes');
      expect(fetch).toHaveBeenCalledOnce();
    },
  );

  test.each([
    ['y', 1],
    ['', 0],
    ['no', 0],
  ])('after the answer "%s" at the terminal gets %i requests', async (typed, requests) => {
    const [fetch, cwd] = [reachNothing(), folderWith({})];
    const args = [
      'measure',
      join(cwd, 'shop.json'),
      '--url',
      'https://llm.invalid',
      '--out',
      join(cwd, 'out'),
    ];
    await runCommand(args, { out() {}, err() {}, hasColour: false, onSignal() {}, ask: async () => typed });
    expect(fetch).toHaveBeenCalledTimes(requests);
  });
});

test.each([
  [['--key-env', KEY], /that one is not set/],
  [['--url', `http://me:${KEY}@127.0.0.1:1`], /cannot hold a user name/],
  [['--url', `http://127.0.0.1:1?key=${KEY}`], /cannot hold a user name/],
  [['--out', '.'], /already has files/],
  [['--set', 'arms.plain.client=openai'], /no arm of this scenario uses it/],
])('%j is refused, with nothing sent or quoted', async (flags, message) => {
  const { url, seen } = await serve();
  const { status, stderr } = await measure(url, {}, ...flags);
  expect([status, seen.length]).toEqual([2, 0]);
  expect(stderr).toMatch(message);
  expect(stderr).not.toContain(KEY);
});

test.each(['openai', 'anthropic', 'responses'])(
  'a ramp in the %s dialect writes a log that fit reads',
  async (dialect) => {
    const mock = await startTestServer({ tokenDelay: '5ms' });
    onTestFinished(mock.close);
    const { status, stderr, cwd, log } = await measure(
      mock.url,
      { arms: { only: { dialect } } },
      '--ramp',
      '2,4',
      '--step',
      '1s',
    );
    expect(status, stderr).toBe(0);
    expect(log()).toHaveLength(mock.ledger().requests - 2);
    expect(new Set(log().map(({ concurrency }) => concurrency))).toEqual(new Set(['2', '4']));
    const { requests } = await readLog(join(cwd, 'out/requests.csv'), {}, String);
    expect(requests).toHaveLength(log().length);
    expect(requests[0]).toMatchObject({ status: 200, concurrency: 2, firstTextMs: expect.any(Number) });
  },
);
