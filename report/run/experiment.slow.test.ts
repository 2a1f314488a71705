import { expect, test } from 'vitest';
import { evaluate } from '../../engine/evaluate.ts';
import { recordFor } from '../../engine/scenario/record.ts';
import { inMemory, planWith } from '../../engine/scenario/testing/scenarios.ts';
import { toJson } from '../answer/json.ts';
import { toTerminal } from '../answer/terminal.ts';
import { answerEach, suiteAnswer } from './answer.ts';

/** Every answer here must also fit one screen. */
async function answerTo(keys) {
  const plan = await planWith({ runs: 6, ...keys });
  const evaluation = await evaluate(plan, inMemory);
  const all = answerEach(
    [{ ...evaluation, record: { ...recordFor(plan, evaluation.warnings), source: {} } }],
    'brief',
  );
  const answer = suiteAnswer(all, 'brief');
  const lines = toTerminal(answer, false).split('\n');
  expect(lines.filter(({ length }) => length > 80)).toEqual([]);
  expect(lines.length).toBeLessThanOrEqual(25);
  const [{ answer: own }] = all;
  return { ...toJson(answer), sentences: own.sentences, tone: own.finding.tone };
}

const LONG_TAIL = {
  distribution: 'quantiles',
  p50: '500ms',
  p90: '700ms',
  p96: '900ms',
  p97: '5s',
  p99: '6s',
};
const TAILED = {
  provider: { firstTokenDelay: LONG_TAIL, tokenDelay: '300ms' },
  workload: { poisson: { perSecond: 4, for: '2m' } },
};

test('the gain that a hedge was added for leads, though nothing is bounded', async () => {
  const { sentences, tables } = await answerTo({
    ...TAILED,
    arms: { plain: {}, hedged: { hedge: { after: '1s' } } },
  });
  expect(sentences[0]).toMatch(/^"hedged" is better than "plain" on p99 time to first text: .*× sooner/);
  expect(sentences[1]).toMatch(/^It is worse on (requests sent|tokens billed)/);
  expect(tables[0].head).toContain('first text, p99');
});

test('a sweep of a timeout says where the bounds hold, and what the timeout gains there', async () => {
  const { sentences, tables } = await answerTo({
    ...TAILED,
    arms: { waits: { retry: {} }, cuts: { retry: { attempts: 3 }, timeout: { firstEvent: '1s' } } },
    sweep: { 'arms.cuts.timeout.firstEvent': ['400ms', '1500ms', '30s'] },
    expect: [
      { arm: 'cuts', metric: 'error_rate', max: '1%' },
      { arm: 'cuts', metric: 'latency_p99_ms', max: '7.5s' },
    ],
  });
  expect(sentences.slice(0, 3)).toEqual([
    expect.stringMatching(/^Failed: error rate of "cuts" at the first-event timeout of 400 ms/),
    expect.stringMatching(/^Failed: p99 latency of "cuts" .* It fails in 2 of 3 checks/),
    'With "cuts", the expectations hold only at the first-event timeout of 1,500 ms.',
  ]);
  expect(sentences).toContain('Why: they timed out.');
  expect(sentences.join()).toMatch(
    /"cuts" is better than "waits" on p99 latency at 1 of 3 [^;,]* of 1,500 ms/,
  );
  expect(tables[0].rows.map(([arm]) => arm)).toEqual(['waits', 'cuts', 'cuts', 'cuts']);
});

test('classes get a row each, and the arms that do the work are compared on the class that was asked about', async () => {
  const { sentences, tables, tone } = await answerTo({
    provider: { concurrency: 4 },
    workload: { classes: { chat: { poisson: { perSecond: 1, for: '30s' } }, bulk: { herd: 60 } } },
    arms: { bare: {}, queued: { gate: 4 }, apart: { classes: { chat: { gate: 3 }, bulk: { gate: 1 } } } },
    expect: [{ arm: 'apart', class: 'chat', metric: 'latency_p95_ms', max: '2s' }],
  });
  expect(tables[0].rows.map(([arm, name]) => `${arm} ${name}`)).toEqual(
    ['bare', 'queued', 'apart'].flatMap((arm) => [`${arm} chat`, `${arm} bulk`]),
  );
  const [gain, ...others] = sentences.filter((text) => /better|worse on/.test(text));
  expect(gain).toMatch(/^"apart" is better than "queued" on p95 latency for class "chat"/);
  expect(others.at(-1)).toMatch(/^It is worse on .* for class "bulk"/);
  // "bare" fails most of its jobs, but all that was asked for holds.
  expect(tone).toBe('caution');
});

test.each([
  ['the users gave up', { workload: { users: { count: 2, for: '10s', think: '1s', patience: '30ms' } } }],
  ['their deadline passed', { workload: { herd: 2, deadline: '300ms' } }],
  ['the provider answered with errors', { provider: { faults: [{ status: 500 }] } }],
  ['the provider refused them', { provider: { concurrency: 1 }, workload: { herd: 3 } }],
  ['they timed out', { arms: { a: { timeout: { total: '100ms' } } } }],
  ['the connection or the answer broke', { provider: { faults: [{ stream: 'done' }] } }],
])('unfinished work gets its cause: %s', async (cause, keys) => {
  expect((await answerTo(keys)).sentences[1]).toBe(`Why: ${cause}.`);
});

test('a sure but tiny difference is not worth a sentence', async () => {
  const { sentences } = await answerTo({ arms: { a: {}, b: { provider: { tokenDelay: '60.2ms' } } } });
  expect(sentences[0]).toBe('The arms differ by under 3% wherever a difference was detected.');
});

test('finishing more work is not a loss on cost', async () => {
  const { sentences, tables } = await answerTo({
    provider: { concurrency: 2, price: { output: 1000 } },
    workload: { herd: 4 },
    arms: { bare: {}, gated: { gate: 2 } },
    expect: [{ metric: 'cost', max: 1 }],
  });
  expect(sentences.join()).not.toMatch(/worse.* on cost/);
  // 13 tokens a job, at 1,000 a million.
  const column = tables[0].head.indexOf('cost per 1,000 jobs');
  expect(tables[0].rows.map((row) => row[column])).toEqual(['13', '13']);
});

test('a thin p99 is warned of only if it is shown', async () => {
  const workload = { herd: 200 };
  expect((await answerTo({ workload })).warnings).toEqual([]);
  const cited = await answerTo({
    ...TAILED,
    workload: { poisson: { perSecond: 4, for: '100s' } },
    arms: { plain: {}, hedged: { hedge: { after: '1s' } } },
  });
  expect(cited.warnings.join()).toContain('p99 time to first text needs 500');
});

test('errors of the warm-up are counted, and are never good news', async () => {
  const { sentences, tone } = await answerTo({
    warmup: '5s',
    provider: { concurrency: 3 },
    workload: { classes: { early: { herd: 10 }, late: { herd: 1, from: '9s' } } },
  });
  expect([tone, sentences.length]).toEqual(['caution', 1]);
  expect(sentences[0]).toContain('7 of the 10 jobs of class "early" end in error');
});

test('a premise with a range applies only outside it, and a token quota implies one', async () => {
  const restsOn = [{ text: 'More than the log had.', outside: { 'workload.herd': { max: 3 } } }];
  const texts = async (keys) => (await answerTo({ restsOn, ...keys })).restsOn.map(({ text }) => text);
  expect(await texts({ workload: { herd: 3 } })).toEqual([]);
  expect(await texts({ sweep: { 'workload.herd': [2, 4, 5] } })).toEqual(['More than the log had.']);
  const provider = { limits: { tpm: 1e6 } };
  expect(await texts({ provider })).toEqual([expect.stringContaining('no maxTokens')]);
  expect(await texts({ provider, arms: { a: { maxTokens: 99 } } })).toEqual([]);
});
