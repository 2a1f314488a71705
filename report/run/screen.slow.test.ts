import { expect, test } from 'vitest';
import { evaluate } from '../../engine/evaluate.ts';
import { buildFinding } from '../../engine/judge/finding.ts';
import { formatShare } from '../../engine/results/format.ts';
import { groupRows } from '../../engine/results/groups.ts';
import { recordFor } from '../../engine/scenario/record.ts';
import { inMemory, planWith } from '../../engine/scenario/testing/scenarios.ts';
import { Streams } from '../../lib/time/random.ts';
import { wordFinding } from '../wording/finding.ts';
import { PlainVoice } from '../wording/page-voice.ts';
import { briefly } from './screen.ts';

const ARMS = [
  {},
  { retry: {} },
  { gate: 2 },
  { gate: 1, deadline: '2s' },
  { acceptDone: true },
  { maxTokens: 3 },
  { stream: false },
];
const TROUBLES = [
  {},
  { provider: { concurrency: 3 } },
  { provider: { faults: [{ stream: 'done', rate: 0.3 }] } },
  { provider: { faults: [{ status: 500, rate: 0.15 }] } },
  { crashes: [{ at: '900ms' }] },
  { horizon: '2s' },
];
const SHAPES = [
  { workload: { herd: 6 } },
  { workload: { herd: 1 }, sweep: { 'workload.herd': [1, 8, 2] } },
  { workload: { classes: { many: { herd: 5 }, few: { herd: 1, from: '1s', deadline: '900ms' } } } },
];

test('in random scenarios, whatever is read first tells of the most work that any arm loses', async () => {
  const random = Streams.fromSeed(11).random();
  const pick = (items) => items[Math.floor(random() * items.length)];
  const seen = { losing: 0, whole: 0 };
  for (let trial = 0; trial < 40; trial++) {
    const arms = Object.fromEntries(['a', 'b', 'c'].slice(pick([0, 1, 2])).map((name) => [name, pick(ARMS)]));
    const plan = await planWith({ runs: 5, arms, ...pick(TROUBLES), ...pick(SHAPES) });
    const evaluation = await evaluate(plan, inMemory);
    const losses = groupRows(evaluation.runs).map(({ rows }) => {
      const sum = (of) => rows.reduce((total, row) => total + of(row), 0);
      return 1 - sum((row) => row.completed + row.degraded - row.false_completions) / sum((row) => row.jobs);
    });
    const worst = Math.max(...losses);
    const finding = buildFinding(plan.scenario, evaluation);
    const voice = new PlainVoice(recordFor(plan));
    const sentences = wordFinding(voice, finding, []);
    seen[worst > 0 ? 'losing' : 'whole']++;
    expect(sentences.join().includes('not completed')).toBe(worst > 0);
    if (worst < 0.1) continue;
    expect(finding.tone).toBe('failing');
    for (const first of [sentences[0], briefly(voice, { finding, sentences })]) {
      expect(first).toMatch(new RegExp(`horizon|(^| )${formatShare(worst)} `));
    }
  }
  expect(Math.min(seen.losing, seen.whole)).toBeGreaterThan(5);
});
