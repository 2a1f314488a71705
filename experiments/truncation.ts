import type { ScenarioInput } from '../engine/scenario/schema.ts';
import { CHAPTER_PROVIDER } from '../mock-provider/chapter.ts';
import type { StreamBreak } from '../mock-provider/faults/fault.ts';
import { ANSWER_LENGTH, control, FEW, relabelling, TOKEN_SPEED } from './controls.ts';
import { claimsOf, figuresWith } from './shared.ts';

const stopsBy = (stream: StreamBreak) => ({ faults: [{ stream, after: 5 }] });

const caption = {
  en: 'An answer of 13 words stops after 5, as in the chapter. The simulation assumes that a reset loses the last of them. The naive client, our addition, trusts an end marker alone.',
  ar: 'كلمات الفصل الثلاث عشرة تتوقف بعد 5. تفترض المحاكاة أن قطع الاتصال يُضيع آخرها. العميل الساذج من إضافتنا، وهو يكتفي بعلامة النهاية.',
};

const STOPS_EARLY = {
  en: 'A stream can stop early in three ways. How can a client tell them apart?',
  ar: 'قد يتوقف البث مبكرًا بثلاث طرق. كيف يميّز العميل بينها؟',
};

export default {
  name: 'truncation',
  question: {
    en: 'Three streams stop after five words. How can a client tell them apart?',
    ar: 'يتوقف البث بعد خمس كلمات بثلاث طرق. كيف يميّز العميل بينها؟',
  },
  provider: CHAPTER_PROVIDER,
  workload: { herd: 1 },
  arms: {
    'max-tokens': { label: { en: 'Token limit reached', ar: 'بلوغ حدّ الـ tokens' }, maxTokens: 5 },
    'clean-close': { label: { en: 'Silent close', ar: 'إغلاق صامت' }, provider: stopsBy('close') },
    reset: { label: { en: 'Connection reset', ar: 'قطع الاتصال' }, provider: stopsBy('reset') },
    naive: {
      label: { en: 'Naive client', ar: 'عميل ساذج' },
      acceptDone: true,
      provider: stopsBy('done'),
    },
    whole: { label: { en: 'A whole answer', ar: 'إجابة كاملة' } },
  },
  claims: claimsOf('chapter', [
    {
      id: 'max-tokens-chunks',
      text: { en: 'max_tokens of 5 delivers 5 chunks', ar: 'ضبط max_tokens على 5 يوصل 5 أجزاء' },
      arm: 'max-tokens',
      metric: 'chunks',
      published: 5,
    },
    {
      id: 'max-tokens-reason',
      text: {
        en: 'max_tokens ends with the finish reason "length"',
        ar: 'مع max_tokens يكون finish_reason «length»',
      },
      arm: 'max-tokens',
      metric: 'truncated',
      min: 1,
    },
    {
      id: 'max-tokens-quiet',
      text: { en: 'max_tokens raises no exception', ar: 'لا يرمي max_tokens أي استثناء' },
      arm: 'max-tokens',
      metric: 'network_errors',
      max: 0,
    },
    {
      id: 'close-chunks',
      text: {
        en: 'A clean close delivers the same 5 chunks',
        ar: 'الإغلاق السليم يوصل الأجزاء الخمسة نفسها',
      },
      arm: 'clean-close',
      metric: 'chunks',
      published: 5,
    },
    {
      id: 'close-reason',
      text: {
        en: 'A clean close has no finish reason, so its text is partial',
        ar: 'الإغلاق السليم بلا finish_reason، فنصّه جزئي',
      },
      arm: 'clean-close',
      metric: 'partial',
      min: 1,
    },
    {
      id: 'close-quiet',
      text: { en: 'A clean close raises no exception', ar: 'الإغلاق السليم لا يرمي أي استثناء' },
      arm: 'clean-close',
      metric: 'network_errors',
      max: 0,
    },
    {
      id: 'reset-throws',
      text: { en: 'A reset raises an exception', ar: 'قطع الاتصال يرمي استثناءً' },
      arm: 'reset',
      metric: 'network_errors',
      min: 1,
    },
    {
      id: 'reset-chunks',
      text: { en: 'A reset after 5 chunks delivers 4', ar: 'قطع الاتصال بعد 5 أجزاء يوصل 4' },
      arm: 'reset',
      metric: 'chunks',
      published: 4,
      assumes: {
        en: 'a reset loses the chunk written just before it',
        ar: 'قطع الاتصال يُضيع الجزء المكتوب قبله مباشرة',
      },
    },
    {
      id: 'naive-saves',
      text: {
        en: 'A client that does not check the finish reason saves half an answer as complete',
        ar: 'العميل الذي لا يفحص finish_reason يحفظ نصف إجابة على أنها كاملة',
      },
      source: 'ours',
      arm: 'naive',
      metric: 'false_completions',
      min: 1,
    },
  ]),
  controls: [
    { ...ANSWER_LENGTH, question: STOPS_EARLY },
    relabelling(
      control('Token limit', 'حدّ الـ tokens', 'arms.max-tokens.maxTokens', [...FEW, 15, 20], {
        question: STOPS_EARLY,
      }),
      'Token limit of #',
      'حدّ للـ tokens قدره #',
    ),
    TOKEN_SPEED,
  ],
  figures: figuresWith(caption, [
    {
      name: 'endings',
      form: 'answers',
      arms: ['whole', 'max-tokens', 'clean-close', 'reset', 'naive'],
      title: {
        en: 'The words look alike; only the finish reason shows that an answer is whole',
        ar: 'الكلمات متشابهة، والحقل finish_reason وحده يبيّن هل اكتملت الإجابة',
      },
    },
    {
      form: 'runs',
      metrics: ['chunks', 'false_completions'],
      title: {
        en: 'Four answers are cut short, and only the naive client falsely reports one as complete',
        ar: 'أربع إجابات تنقطع، والعميل الساذج وحده يعدّ إجابته مكتملة خطأً',
      },
    },
  ]),
} satisfies ScenarioInput;
