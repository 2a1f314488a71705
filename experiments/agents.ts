import type { ScenarioInput } from '../engine/scenario/schema.ts';
import { control } from './controls.ts';
import { claimsOf, setUp } from './shared.ts';

const TURNS = 'workload.users.turns';
const LONG = { [TURNS]: 20 };

const cacheFor = (lifetime: string) => ({ cache: { lifetime, read: 0.1, write: 1.25 } });
const costAgainstNone = { metric: 'cost', dividedBy: { arm: 'none' }, at: LONG } as const;

export default {
  name: 'agents',
  question: {
    en: 'What do long conversations cost, and when does a prompt cache help?',
    ar: 'ما كلفة المحادثات الطويلة، ومتى ينفع التخزين المؤقت للمدخلات؟',
  },
  runs: 10,
  provider: { tokenDelay: '20ms', price: { input: 3, output: 15 } },
  providers: { main: {}, spare: {} },
  workload: {
    // Time for 20 turns each, so that every arm and length does the same work and the bills compare.
    users: { count: 5, for: '41m', think: '2m', turns: 20 },
    sharedPrefix: 2000,
    inputTokens: { distribution: 'uniform', min: 1500, max: 2500 },
    outputTokens: 150,
  },
  arms: {
    none: { label: { en: 'No cache', ar: 'بلا تخزين مؤقت' } },
    warm: { label: { en: 'Cached for 5 minutes', ar: 'تخزين 5 دقائق' }, provider: cacheFor('5m') },
    spread: {
      label: { en: '5 minutes, over two providers', ar: 'تخزين 5 دقائق عند مزوّدَين' },
      provider: cacheFor('5m'),
      route: { to: ['main', 'spare'], by: 'weight' },
    },
    cold: { label: { en: 'Cached for 1 minute', ar: 'تخزين دقيقة واحدة' }, provider: cacheFor('1m') },
  },
  sweep: { [TURNS]: [1, 10, 20] },
  claims: claimsOf('ours', [
    {
      id: 'warm-saves',
      text: {
        en: 'Over 20 turns, a cache that outlasts the pauses saves over 70% of the bill',
        ar: 'في 20 دورًا يوفّر تخزين يدوم أطول من التوقفات أكثر من 70% من الفاتورة',
      },
      arm: 'warm',
      ...costAgainstNone,
      max: 0.3,
    },
    {
      id: 'spread-loses',
      text: {
        en: 'Spreading the turns over two providers makes the cached bill at least 1.5 times as large',
        ar: 'توزيع الأدوار على مزوّدَين يجعل الفاتورة مع التخزين 1.5 ضعف على الأقل',
      },
      arm: 'spread',
      ...costAgainstNone,
      dividedBy: { arm: 'warm' },
      min: 1.5,
    },
    {
      id: 'cold-costs',
      text: {
        en: 'A cache that expires between turns costs over a tenth more than none',
        ar: 'تخزين ينتهي بين الأدوار يكلّف أكثر من عدمه بما يزيد على العُشر',
      },
      arm: 'cold',
      ...costAgainstNone,
      min: 1.1,
    },
  ]),
  controls: [
    control('Turns in a conversation', 'عدد الأدوار في المحادثة', TURNS, [1, 2, 5, 10, 20]),
    control('Pause between turns', 'التوقف بين الأدوار', 'workload.users.think', [
      '30s',
      '1m',
      '2m',
      '4m',
      '6m',
    ]),
  ],
  figures: [
    {
      name: 'turns',
      form: 'sweep',
      metrics: ['cost'],
      title: {
        en: 'Long conversations multiply the bill; a cache cuts theirs only if it outlasts the 2-minute pause',
        ar: 'المحادثات الطويلة تضاعف الفاتورة، والتخزين المؤقت لا يخفض فاتورتها إلا إذا دام أطول من توقف الدقيقتين',
      },
      caption: setUp(
        'ours',
        '100 turns in all, each adding about 2,000 tokens to its conversation, after a system prompt of 2,000 that all share. A token costs 1.25 times the usual price to cache, and a tenth of it to read.',
        '100 دور إجمالًا، يضيف كل منها نحو 2,000 token إلى محادثته، بعد تعليمات نظام من 2,000 token تشترك فيها كلها. يكلّف تخزين الـ token ما يعادل 1.25 من سعره المعتاد، وقراءته عُشر السعر.',
      ),
    },
  ],
} satisfies ScenarioInput;
