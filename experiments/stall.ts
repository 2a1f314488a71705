import type { ScenarioInput } from '../engine/scenario/schema.ts';
import { CHAPTER_PROVIDER } from '../mock-provider/chapter.ts';

export default {
  name: 'stall',
  question: 'Which timer can tell a stalled stream from a long answer?',
  // Only the second job meets the fault. The first one's 80 tokens take 4.8 s.
  provider: { ...CHAPTER_PROVIDER, faults: [{ stream: 'stall', after: 5, from: '250ms' }] },
  workload: { outputTokens: 80, classes: { long: { herd: 1 }, stalled: { herd: 1, from: '500ms' } } },
  arms: {
    'short-deadline': { timeout: { total: '2s' } },
    'long-deadline': { timeout: { total: '6s' } },
    idle: { timeout: { idle: '1s' } },
  },
  caveat: 'The chapter gives no figures for this, so the parameters are ours.',
  claims: [
    {
      id: 'short-kills',
      text: 'A deadline short enough to catch a stall early also cuts a healthy long answer',
      arm: 'short-deadline',
      class: 'long',
      metric: 'completed',
      max: 0,
    },
    {
      id: 'long-waits',
      text: 'A deadline that spares the long answer waits longer on a stall than that answer takes',
      arm: 'long-deadline',
      class: 'stalled',
      metric: 'wall_ms',
      min: 4800,
    },
    {
      id: 'idle-spares',
      text: 'An idle timer lets the long answer finish',
      arm: 'idle',
      class: 'long',
      metric: 'completed',
      min: 1,
    },
    {
      id: 'idle-catches',
      text: 'An idle timer catches the stall sooner than the short deadline',
      arm: 'idle',
      class: 'stalled',
      metric: 'wall_ms',
      dividedBy: { arm: 'short-deadline' },
      max: 1,
    },
  ],
  figures: [
    { name: 'endings', form: 'endings' },
    { name: 'runs', form: 'runs', metrics: ['completed', 'wall_ms'], byClass: true },
  ],
} satisfies ScenarioInput;
