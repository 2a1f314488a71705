// A figure's title states a lesson. Here each one is held against the runs, at the experiment's own parameters.

import { median } from 'simple-statistics';
import { describe, expect, test } from 'vitest';
import { incompleteShare, medianByWall } from '../engine/results/groups.ts';
import { baselineOf } from '../engine/scenario/baseline.ts';
import { recordFor } from '../engine/scenario/record.ts';
import { tellLesson } from '../report/run/lesson.ts';
import { Wording } from '../report/wording/wording.ts';
import { BUILT_INS } from './index.ts';
import { runBuiltIn } from './testing/runs.ts';

/** `at` is the swept values, as in `20,60`, or a class. */
function readersOf({ runs, classes }, baseline) {
  const rows = (arm, at = '') =>
    [...runs, ...classes].filter(
      (row) => row.arm === arm && (row.class ?? Object.values(row.point).join()) === String(at),
    );
  const all = (arm, metric, at) => rows(arm, at).map((row) => row[metric]);
  const drawn = (arm, metric, at) => {
    const { run } = medianByWall(rows(baseline, at), (row) => row);
    return rows(arm, at).find((row) => row.run === run)[metric];
  };
  return {
    all,
    drawn,
    m: (arm, metric, at) => median(all(arm, metric, at)),
    failing: (arm, at) => incompleteShare(rows(arm, at)),
    ofClass: (arm, name, at) =>
      incompleteShare(rows(arm, name).filter((row) => Object.values(row.point).join() === String(at))),
  };
}

const CALM = ['long-jitter', 'budget', 'breaker', 'gate'];
const QUICK = ['no-backoff', 'short-jitter'];
const quickAgainstCalm = (holds) => QUICK.flatMap((quick) => CALM.map((calm) => holds(quick, calm)));

/** For each figure, what must be true for its title to be. */
const CHECKS = {
  streaming: ({ m }) => {
    const facts = [
      m('blocking', 'first_visible_ms') === 13 * m('streaming', 'first_visible_ms'),
      m('blocking', 'wall_ms') === m('streaming', 'wall_ms'),
    ];
    return { words: facts, runs: facts };
  },
  'herd-20': ({ m, drawn }) => ({
    // All 17 that were refused come back in one window, or in two neighbours.
    herd: [drawn('jitter', 'peak_retries_50ms', 60) >= 15],
    runs: [60, 20].flatMap((at) => [
      m('jitter', 'wall_ms', at) < 0.6 * m('no-jitter', 'wall_ms', at),
      m('jitter', 'requests', at) > 0.9 * m('no-jitter', 'requests', at),
    ]),
  }),
  'herd-100': ({ m, drawn }) => {
    const gain = (at) => m('no-jitter', 'wall_ms', at) / m('jitter', 'wall_ms', at);
    const obeyingGain = (at) => m('no-jitter-obeying', 'wall_ms', at) / m('jitter-obeying', 'wall_ms', at);
    return {
      herd: [
        drawn('no-jitter', 'peak_retries_50ms', 1) > 80,
        drawn('no-jitter', 'wall_ms', 1) > 20 * drawn('jitter', 'wall_ms', 1),
      ],
      runs: [
        gain(60) > 10,
        gain(60) < 50,
        gain(1) > 50,
        ...[60, 1].map((at) => obeyingGain(at) > 10 && obeyingGain(at) < 50),
      ],
      // The last of 34 waves has slept 7 doubling waits from 200 ms, and 28 of 20 s. The forms' test has each.
      backoff: [
        Math.abs(m('no-jitter', 'wall_ms', 60) - (200 * 127 + 28 * 20_000 + 780)) < 500,
        gain(60) > 2,
      ],
    };
  },
  triage: ({ m, failing }) => {
    const bothFail = failing('retry-all') === 1 && failing('triage') === 1;
    return {
      attempts: [bothFail, Math.round((m('retry-all', 'wall_ms') - m('triage', 'wall_ms')) / 1000) === 6],
      runs: [bothFail, m('triage', 'requests') === 1, m('retry-all', 'requests') === 6],
    };
  },
  gate: ({ m, all, drawn }) => {
    const busy = (arm) => (20 * 780) / (3 * drawn(arm, 'wall_ms', 60));
    return {
      slots: [all('gate', 'rejected', 60).every((n) => n === 0), busy('gate') > 0.95, busy('retry') < 0.8],
      runs: [
        ...[60, 9].map((at) => m('gate', 'wall_ms', at) < m('retry', 'wall_ms', at)),
        m('gate', 'wall_ms', 9) < 883 && m('gate', 'wall_ms', 60) > 883,
      ],
    };
  },
  idempotency: ({ m, all, failing }) => ({
    billing: [
      m('no-key', 'billed') === 2,
      failing('no-key') === 1,
      m('key', 'billed') === 1,
      failing('key') === 0,
    ],
    runs: [
      [...all('key', 'billed'), ...all('key-jitter', 'billed')].every((n) => n === 1),
      failing('key-jitter') > 0.5,
    ],
  }),
  truncation: ({ m }) => {
    const cut = ['max-tokens', 'clean-close', 'reset', 'naive'];
    return {
      endings: [...cut.map((arm) => [4, 5].includes(m(arm, 'chunks'))), m('whole', 'chunks') === 13],
      runs: cut.map(
        (arm) => m(arm, 'chunks') < 13 && m(arm, 'false_completions') === Number(arm === 'naive'),
      ),
    };
  },
  timeouts: ({ m, failing }) => ({
    endings: [m('none', 'wall_ms') === 5 * 60_000],
    timers: [
      m('deadline', 'timeouts') === 1 && m('first-event', 'timeouts') === 1,
      m('cancel', 'timeouts') === 0 && m('cancel', 'cancelled') === 1,
    ],
    runs: ['deadline', 'first-event'].map((arm) => failing(arm) === 1 && m(arm, 'wall_ms') < 10_000),
  }),
  stall: ({ m, failing }) => {
    const facts = [
      failing('short-deadline', 'long') === 1,
      m('long-deadline', 'wall_ms', 'stalled') === 6000,
      failing('idle', 'long') === 0,
      m('idle', 'wall_ms', 'stalled') < m('short-deadline', 'wall_ms', 'stalled'),
    ];
    return { endings: facts, runs: facts };
  },
  'retry-after': ({ m, drawn }) => ({
    runs: [
      m('floor', 'wall_ms', '20,60') < m('add', 'wall_ms', '20,60'),
      m('add', 'wall_ms', '20,1') < m('floor', 'wall_ms', '20,1'),
    ],
    crowd: [
      Math.abs(m('add', 'wall_ms', '100,60') / m('floor', 'wall_ms', '100,60') - 1) < 0.1,
      m('add', 'wall_ms', '100,1') < m('floor', 'wall_ms', '100,1'),
    ],
    early: ['ignore', 'floor', 'add'].map(
      (arm) => m(arm, 'early_retries', '20,60') > 0 === (arm === 'ignore'),
    ),
    herd: [drawn('floor', 'peak_retries_50ms', '100,1') > 2 * drawn('add', 'peak_retries_50ms', '100,1')],
  }),
  'nested-retries': ({ m, failing }) => ({
    attempts: [Math.round(m('one-layer', 'wall_ms') / 1000) === 6, m('three-layers', 'wall_ms') > 4 * 60_000],
    runs: ['one-layer', 'two-layers', 'three-layers'].map(
      (arm, index) => m(arm, 'requests') === 6 ** (index + 1) && failing(arm) === 1,
    ),
  }),
  'token-limit': ({ m, drawn }) => {
    const perMinute = drawn('no-limiter', 'jobs', 4000) / 3;
    return {
      load: [perMinute * 4000 > 200_000, perMinute < 500 / 3],
      runs: [
        m('rpm-limiter', 'rejected', 4000) > 0 && m('tpm-limiter', 'rejected', 4000) === 0,
        m('tpm-limiter', 'latency_p95_ms', 4000) > 60_000,
      ],
    };
  },
  'broken-stream': ({ m, failing }) => ({
    billing: [m('restart', 'billed') === 2, m('keep', 'partial') === 1],
    cancel: [
      m('user-cancel', 'billed_tokens') === 33,
      m('cancel', 'billed_tokens') === 33,
      m('cancel-honoured', 'billed_tokens') < 33,
    ],
    runs: [failing('restart') === 0, m('restart', 'billed_tokens') > m('keep', 'billed_tokens')],
  }),
  'morning-queue': ({ m, drawn, failing }) => ({
    outcomes: [m('log-and-drop', 'lost') > 10, failing('queue') === 0, failing('defer') === 0],
    backlog: ['immediate-retry', 'retry', 'queue', 'defer', 'degrade'].map(
      (arm) => drawn(arm, 'jobs') === drawn('log-and-drop', 'jobs'),
    ),
    effort: [
      m('immediate-retry', 'requests') > 2 * m('log-and-drop', 'requests'),
      failing('immediate-retry') > 0.5,
    ],
  }),
  'work-classes': ({ failing }) => {
    const servesBoth = failing('envelope-each') === 0;
    return {
      classes: [
        failing('retry-both', 'enrichment') > 0.5,
        failing('queue-both', 'confirmation') > 0.5,
        servesBoth,
      ],
      backlog: [servesBoth],
    };
  },
  'envelope-gaps': ({ m, drawn, failing }) => ({
    costs: [
      m('no-signal', 'failed') > 0,
      m('no-disposition', 'lost') > 0,
      m('no-preserve', 'repeated_side_effects') > 0,
      m('no-pending', 'unnoticed_ms') > 3 * m('full', 'unnoticed_ms'),
    ],
    backlog: [
      failing('full') === 0,
      ...['no-signal', 'no-disposition', 'no-preserve'].map((arm) => drawn(arm, 'error_rate') > 0),
      drawn('no-pending', 'alerts') === 0,
    ],
  }),
  'retry-storm': ({ m, drawn, failing }) => ({
    load: QUICK.map((arm) => drawn(arm, 'error_rate') > 0.3),
    runs: quickAgainstCalm(
      (quick, calm) =>
        m(quick, 'requests') > m(calm, 'requests') && m(quick, 'completed') < m(calm, 'completed'),
    ),
    latency: [
      drawn('gate', 'error_rate') === 0,
      drawn('long-jitter', 'latency_p99_ms') > 2 * drawn('gate', 'latency_p99_ms'),
    ],
    cost: quickAgainstCalm(
      (quick, calm) => m(quick, 'billed_tokens') > m(calm, 'billed_tokens') && failing(quick) > failing(calm),
    ),
  }),
  'aws-backoff': ({ m }) => ({
    sweep: [10, 50, 100].flatMap((at) =>
      ['equal-jitter', 'full-jitter', 'decorrelated'].flatMap((arm) => [
        m(arm, 'requests', at) < Math.min(m('none', 'requests', at), m('exponential', 'requests', at)),
        m('exponential', 'wall_ms', at) > 3 * m(arm, 'wall_ms', at),
      ]),
    ),
  }),
  'retry-strategies': ({ m, failing }) => ({
    sweep: ['none', 'bucket', 'breaker'].flatMap((arm) => [
      failing('three', 0.5) < failing(arm, 0.5) / 2,
      m('three', 'requests', 0.5) > 1.5 * m(arm, 'requests', 0.5),
      Math.abs(m('three', 'requests', 0.5) / m('none', 'requests', 0.5) - 1.9) < 0.1,
    ]),
  }),
  failover: ({ m, failing, ofClass }) => ({
    classes: [
      ofClass('alone', 'resident', 15) === 0,
      ofClass('failover', 'resident', 15) > 0.5,
      ofClass('capped', 'resident', 15) < 0.05,
    ],
    traffic: [
      ...[2, 5].map((at) => failing('failover', at) < 0.05 && failing('alone', at) > 0.3),
      m('failover', 'completed', 15) < 1.1 * m('alone', 'completed', 15),
      m('capped', 'completed', 15) > 1.5 * m('alone', 'completed', 15),
    ],
  }),
  hedging: ({ m }) => {
    const times = (arm, metric, at) => m(arm, metric, at) / m('none', metric, at);
    return {
      slowness: ['requests', 'latency_p50_ms'].flatMap((metric) => [
        Math.abs(times('hedge', metric, 8) - 2) < 0.25,
        times('budget', metric, 8) < 1.2,
      ]),
      tail: [times('hedge', 'latency_p95_ms', 1) < 0.8, Math.abs(times('hedge', 'requests', 1) - 1.1) < 0.03],
    };
  },
  fleet: ({ m }) => ({
    // An answer takes 520 ms, and the round trip to the shared limiter 2 ms.
    traffic: [2, 4].flatMap((at) => [
      m('split', 'latency_p95_ms', at) > 5000,
      m('shared', 'latency_p95_ms', at) === 522,
      m('whole', 'latency_p95_ms', at) === 520,
      m('whole', 'rejected', 8) > 0,
    ]),
  }),
  agents: ({ m }) => ({
    turns: [
      m('none', 'cost', 20) > 5 * m('none', 'cost', 1),
      ...[10, 20].flatMap((at) => [
        m('warm', 'cost', at) < 0.5 * m('none', 'cost', at),
        m('cold', 'cost', at) > m('none', 'cost', at),
      ]),
    ],
  }),
  'self-hosted': ({ drawn, failing, ofClass }) => {
    const recovering = ['no-retries', 'no-timeout', 'budget', 'gate', 'short-queue'];
    const patient = ['no-timeout', 'gate'];
    return {
      load: [ofClass('retries', 'later', '') > 0.95],
      queue: [drawn('retries', 'queue_wait_ms', 'later') > 8000, drawn('gate', 'queue_wait_ms') === 0],
      outcomes: [
        ...recovering.map((arm) => ofClass(arm, 'later', '') < 0.01),
        ...patient.map((arm) => failing(arm) === 0),
      ],
      latency: patient.map((arm) => drawn(arm, 'error_rate') === 0 && drawn(arm, 'latency_p99_ms') > 28_000),
    };
  },
};

/** An experiment's first few runs stand for the rest. Those listed need more, or are slow. */
const RUNS = {
  usual: 5,
  'retry-after': 10,
  idempotency: 30,
  'herd-100': 3,
  'token-limit': 1,
  'retry-storm': 3,
  'aws-backoff': 3,
  'retry-strategies': 1,
  'self-hosted': 2,
};

describe.each(BUILT_INS)('$name', (scenario) => {
  const { name, arms, figures } = scenario;
  test('bears out the title of each figure', async () => {
    const { tables } = await runBuiltIn(name, RUNS[name] ?? RUNS.usual);
    const checks = CHECKS[name](readersOf(tables, baselineOf(scenario)));
    expect(Object.keys(checks)).toEqual(figures.map((figure) => figure.name));
    for (const figure of figures) expect(checks[figure.name], figure.title.en).not.toContain(false);
  });

  test('bears out its lesson, whose headline fits a line of the list', async () => {
    const { plan, tables } = await runBuiltIn(name, RUNS[name] ?? RUNS.usual);
    const [en, ar] = ['en', 'ar'].map((language) =>
      tellLesson(new Wording(language, () => 0), { ...tables, record: recordFor(plan) }),
    );
    expect(en[0].length).toBeLessThanOrEqual(60);
    const figuresIn = (texts) =>
      texts
        .join(' ')
        .match(/\d[\d.,]*(?: m?s|%)/g)
        ?.filter((text) => text !== '2 s')
        .sort();
    expect(figuresIn(ar)).toEqual(figuresIn(en));
    expect(ar.join(' ')).not.toMatch(/[a-z]{2,} [a-z]{2,} [a-z]{2,}/i);
  });

  test('has labels, titles and captions in words, in both languages', () => {
    const texts = [
      ...Object.values(arms).map(({ label }) => label),
      ...figures.flatMap(({ title, caption }) => [title, caption]),
    ];
    for (const { en, ar } of texts) {
      expect(ar).toMatch(/\p{Script=Arabic}/u);
      expect(en).not.toMatch(/\w_\w|[a-z]\.[a-z]|[a-z][A-Z]|=/);
    }
  });
});
