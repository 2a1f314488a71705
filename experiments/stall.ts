import type { ScenarioInput } from '../engine/scenario/schema.ts';
import { CHAPTER_PROVIDER } from '../mock-provider/chapter.ts';
import { ANSWER_LENGTH, control, relabelling, SHORT_TIMES, TOKEN_SPEED } from './controls.ts';
import { CHAPTER_HAS_NO_FIGURES, claimsOf, figuresWith, setUp } from './shared.ts';

const caption = setUp(
  'chapter-idea',
  'One answer takes 4.8 s; another stalls after 5 words.',
  'إجابة تستغرق 4.8 s، وأخرى تتوقف بعد 5 كلمات.',
);

export default {
  name: 'stall',
  question: {
    en: 'Which timer can tell a stalled stream from a long answer?',
    ar: 'أي مهلة تميّز البث المتوقف من الإجابة الطويلة؟',
  },
  // Only the second job meets the fault. The first one's 80 tokens take 4.8 s.
  provider: { ...CHAPTER_PROVIDER, faults: [{ stream: 'stall', after: 5, from: '250ms' }] },
  workload: {
    outputTokens: 80,
    classes: {
      long: { label: { en: 'A long, healthy answer', ar: 'إجابة طويلة سليمة' }, herd: 1 },
      stalled: { label: { en: 'A stalled stream', ar: 'بث متوقف' }, herd: 1, from: '500ms' },
    },
  },
  arms: {
    'short-deadline': { label: { en: 'Deadline of 2 s', ar: 'مهلة كلية 2 s' }, timeout: { total: '2s' } },
    'long-deadline': { label: { en: 'Deadline of 6 s', ar: 'مهلة كلية 6 s' }, timeout: { total: '6s' } },
    idle: { label: { en: 'Idle timer of 1 s', ar: 'مهلة خمول 1 s' }, timeout: { idle: '1s' } },
  },
  caveat: CHAPTER_HAS_NO_FIGURES,
  claims: claimsOf('ours', [
    {
      id: 'short-kills',
      text: {
        en: 'A deadline short enough to catch a stall early also cuts a healthy long answer',
        ar: 'المهلة القصيرة التي تكشف التوقف مبكرًا تقطع الإجابة الطويلة السليمة أيضًا',
      },
      arm: 'short-deadline',
      class: 'long',
      metric: 'completed',
      max: 0,
    },
    {
      id: 'long-waits',
      text: {
        en: 'A deadline that spares the long answer waits longer on a stall than that answer takes',
        ar: 'المهلة التي تتسع للإجابة الطويلة تنتظر عند التوقف أطول مما تستغرقه تلك الإجابة',
      },
      arm: 'long-deadline',
      class: 'stalled',
      metric: 'wall_ms',
      min: 4800,
    },
    {
      id: 'idle-spares',
      text: { en: 'An idle timer lets the long answer finish', ar: 'مهلة الخمول تدع الإجابة الطويلة تكتمل' },
      arm: 'idle',
      class: 'long',
      metric: 'completed',
      min: 1,
    },
    {
      id: 'idle-catches',
      text: {
        en: 'An idle timer catches the stall sooner than the short deadline',
        ar: 'مهلة الخمول تكشف التوقف قبل المهلة القصيرة',
      },
      arm: 'idle',
      class: 'stalled',
      metric: 'wall_ms',
      dividedBy: { arm: 'short-deadline' },
      max: 1,
    },
  ]),
  controls: [
    ANSWER_LENGTH,
    TOKEN_SPEED,
    relabelling(
      control('Idle timer', 'مهلة الخمول', 'arms.idle.timeout.idle', SHORT_TIMES),
      'Idle timer of #',
      'مهلة خمول #',
    ),
  ],
  figures: figuresWith(caption, [
    {
      form: 'endings',
      title: {
        en: 'Only an idle timer both spares the long answer and catches the stall early',
        ar: 'مهلة الخمول وحدها تدع الإجابة الطويلة تكتمل وتكشف التوقف مبكرًا',
      },
    },
    {
      form: 'runs',
      metrics: ['wall_ms'],
      byClass: true,
      title: {
        en: 'The idle timer lets the healthy answer finish, and gives up on the stall soonest',
        ar: 'مهلة الخمول تدع الإجابة السليمة تكتمل، وهي أسرع من يتخلى عن البث المتوقف',
      },
    },
  ]),
} satisfies ScenarioInput;
