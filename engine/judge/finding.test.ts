import { describe, expect, test } from 'vitest';
import { wordFinding } from '../../report/wording/finding.ts';
import { PlainVoice } from '../../report/wording/page-voice.ts';
import { evaluate } from '../evaluate.ts';
import { recordFor } from '../scenario/record.ts';
import { inMemory, planWith } from '../scenario/testing/scenarios.ts';
import { buildFinding } from './finding.ts';

async function answer(keys, change = (evaluation) => evaluation) {
  const plan = await planWith({ runs: 6, ...keys });
  const evaluation = change(await evaluate(plan, inMemory));
  const finding = buildFinding(plan.scenario, evaluation);
  const sentences = wordFinding(new PlainVoice(recordFor(plan)), finding, evaluation.expectations);
  return { ...evaluation, tone: finding.tone, sentences, text: sentences.join(' ') };
}

/** Ten jobs at once, of which only those with a slot are served. */
const crowd = (concurrency) => ({ provider: { concurrency }, workload: { herd: 10 } });

describe('unfinished work comes first', () => {
  test('with one arm, and with every arm failing alike', async () => {
    expect((await answer(crowd(4))).sentences[0]).toBe('Jobs not completed: 60% with "a".');
    const alike = await answer({ ...crowd(4), arms: { a: { stream: false }, b: {} } });
    expect([alike.tone, alike.sentences[0]]).toEqual(['failing', 'Jobs not completed: 60% in every arm.']);
  });

  test('at the last point of a sweep', async () => {
    const { sentences } = await answer({ ...crowd(10), sweep: { 'provider.concurrency': [20, 10, 8] } });
    expect(sentences.slice(0, 3)).toEqual([
      'Jobs not completed at a concurrency of 8: 20% with "a".',
      'Why: the provider refused them.',
      'Work is left undone at 1 of 3 sweep points.',
    ]);
  });

  test('and where the order of the arms reverses', async () => {
    const arms = { a: { provider: { concurrency: 8 } }, b: { deadline: '1s' } };
    const { sentences } = await answer({ ...crowd(10), arms, sweep: { 'workload.outputTokens': [13, 20] } });
    expect(sentences.slice(0, 3)).toEqual([
      'Jobs not completed at 20 output tokens: 100% with "b", 20% with "a".',
      'Why: with "b", they timed out; with "a", the provider refused them.',
      'Jobs not completed at 13 output tokens: 20% with "a", 0% with "b".',
    ]);
  });

  test('and where the best arm of the worst point fails too', async () => {
    const arms = { a: {}, b: { gate: 1, deadline: '8s' } };
    const sweep = { 'provider.concurrency': [1, 10] };
    const swap = (evaluation) => ({
      ...evaluation,
      runs: evaluation.runs.map((row) =>
        row.point['provider.concurrency'] === 10 ? { ...row, completed: 8, failed: 2 } : row,
      ),
    });
    const { sentences } = await answer({ ...crowd(1), arms, sweep }, swap);
    expect(sentences[0]).toMatch(/: 90% with "a", 0% with "b"\.$/);
    expect(sentences[2]).toMatch(/concurrency of 10.*: 20% in every arm\.$/);
  });

  test('in a class too small to show in the whole', async () => {
    const classes = { bulk: { herd: 199 }, urgent: { herd: 1, deadline: '10ms' } };
    const { tone, text } = await answer({ workload: { classes } });
    expect(tone).toBe('failing');
    expect(text).toContain(
      'Class "urgent" fares much worse with "a": 100% of its jobs are not completed, against 0.5% of all.',
    );
  });

  test('in a few runs, which a bound on the median lets through', async () => {
    const bound = { metric: 'error_rate', max: '0.1%' };
    const { runs, text, expectations } = await answer({
      runs: 20,
      workload: { herd: 1 },
      provider: { faults: [{ status: 500, rate: 0.2 }] },
      expect: [{ ...bound, over: 'median' }, bound, { ...bound, over: 'worst' }],
    });
    const bad = runs.filter(({ failed }) => failed).length;
    expect(text).toContain(`${bad} of 20 runs of "a" collapse, and the worst leaves 100% not completed.`);
    expect(expectations.map(({ passed, value }) => [passed, value])).toEqual([
      [true, 0],
      [false, bad / 20],
      [false, 1],
    ]);
    expect(expectations[0].text).toContain(
      `as expected (at most 0.1%), but ${bad} of 20 runs break the bound`,
    );
  });

  test('when it is cut answers taken for whole, or work lost in a crash', async () => {
    const lax = await answer({
      provider: { faults: [{ stream: 'done' }] },
      arms: { a: { acceptDone: true } },
    });
    expect(lax.sentences.slice(0, 2)).toEqual([
      'Jobs not completed: 100% with "a".',
      'Cut answers taken for whole: 100% with "a".',
    ]);
    expect((await answer({ crashes: [{ at: '100ms' }] })).text).toContain(
      'Lost without a trace: 100% with "a".',
    );
  });

  test('when only the real runs fail', async () => {
    const withReal = (evaluation) => ({
      ...evaluation,
      runs: [...evaluation.runs, { ...evaluation.runs[0], clock: 'real', completed: 1, failed: 1 }],
    });
    const { text, sentences } = await answer({}, withReal);
    expect(sentences[0]).toBe('Jobs not completed on the real clock: 50% with "a".');
    expect(text).not.toContain('Every job');
  });

  test('but after a cut by the horizon, which met expectations do not hide', async () => {
    const keys = { horizon: '2s', workload: { herd: 10 }, arms: { a: { gate: 1 } } };
    const { sentences, expectations, warnings } = await answer({
      ...keys,
      expect: [{ metric: 'failed', max: 0 }],
    });
    expect(sentences[0]).toMatch(
      /^The horizon, at 2 s, cut 6 of 6 runs of "a", with 80% of the jobs still open\./,
    );
    expect(warnings[0]).toMatchObject({ kind: 'horizon', text: sentences[0] });
    expect(expectations[0].text).toMatch(/as expected.*80% of the jobs are not completed$/);
  });

  test('the default horizon too', async () => {
    const { sentences } = await answer({
      provider: { tokenDelay: '20s' },
      workload: { herd: 400 },
      arms: { a: { gate: 1 } },
      runs: 1,
    });
    expect(sentences[0]).toMatch(/^The horizon, at 24 h, cut 1 of 1 run /);
  });
});

describe('speed', () => {
  test('is told in the medians of the table, at both ends of a sweep', async () => {
    const arms = { blocking: { stream: false }, streaming: {} };
    const { tone, sentences } = await answer({ arms, sweep: { 'workload.outputTokens': [13, 5, 2] } });
    expect([tone, ...sentences]).toEqual([
      'fine',
      '"streaming" is better than "blocking" on time to first text at every sweep point: 60 ms against 780 ms (13× sooner) at 13 output tokens; 60 ms against 120 ms (2× sooner) at 2 output tokens.',
      'Every job completed.',
    ]);
  });

  test('is no merit in an arm that gives up, whichever arm is the baseline', async () => {
    const arms = { patient: { gate: 1 }, hasty: { gate: 1, deadline: '2s' } };
    for (const baseline of Object.keys(arms)) {
      const { text } = await answer({ workload: { herd: 10 }, arms, baseline });
      expect(text).toMatch(/^Jobs not completed: 80% with "hasty", 0% with "patient"\./);
      expect(text).not.toMatch(/better|×/);
    }
  });

  test('that comes of degraded work follows it, and that work is no failure', async () => {
    const { sentences, tone } = await answer({ arms: { whole: {}, short: { maxTokens: 3 } } });
    expect([tone, sentences[0]]).toEqual([
      'caution',
      'Degraded, which is a reduced but valid result: 100% with "short".',
    ]);
    expect(sentences.join()).not.toMatch(/not completed|Every job|better/);
  });

  test('that misses the SLO is said', async () => {
    const { sentences, tone } = await answer({
      workload: { herd: 4 },
      slo: { latency: '1s' },
      arms: { a: { gate: 1 } },
    });
    expect([tone, sentences[0]]).toEqual(['caution', 'Completed within the SLO: 25% with "a".']);
  });

  test('is not compared in too few runs, as the table of differences says too', async () => {
    const { text, comparison } = await answer({ runs: 4, arms: { a: { stream: false }, b: {} } });
    expect(text).toContain('too few runs');
    expect(new Set(comparison.map(({ verdict }) => verdict))).toEqual(new Set(['too-few-runs']));
  });
});

test('an arm whose users get fewer answers is not better for sending fewer requests', async () => {
  const workload = { users: { count: 8, for: '20s', think: '100ms' } };
  const { sentences, text, tone } = await answer({ workload, arms: { open: {}, ours: { gate: 2 } } });
  expect(sentences[0]).toMatch(/^"ours" gets through \d\d\S* fewer jobs than "open"/);
  expect(text).not.toMatch(/better/);
  expect(tone).toBe('caution');
});

test('jobs that the horizon kept from arriving are not said to have completed', async () => {
  const classes = { now: { herd: 1 }, later: { herd: 9, from: '2m' } };
  expect((await answer({ horizon: '1m', workload: { classes } })).text).not.toMatch(/Every job completed/);
});

test('an arm that ignores Retry-After does not lead while one that obeys it differs too', async () => {
  const retry = { attempts: 'unlimited', backoff: 'constant' };
  const arms = {
    slow: { retry: { ...retry, base: '5s' } },
    rude: { retry: { ...retry, base: '10ms', retryAfter: 'ignore' } },
    polite: { retry: { ...retry, base: '10ms' } },
  };
  const { text } = await answer({ ...crowd(5), arms });
  expect(text).toMatch(/"polite" is better/);
});
