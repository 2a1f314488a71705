import type { ScenarioInput } from '../engine/scenario/schema.ts';
import { CHAPTER_PROVIDER } from '../mock-provider/chapter.ts';
import { attempts } from './controls.ts';
import { CHAPTER_HAS_NO_FIGURES, claimsOf, figuresWith, setUp } from './shared.ts';

/** The retry-all client of the triage experiment, as an SDK, a wrapper and a job runner might each have it. */
const layer = { attempts: 6, on: 'all', backoff: 'exponential' } as const;

const caption = setUp(
  'chapter-idea',
  'One call that always fails; each layer makes 6 attempts.',
  'استدعاء واحد يفشل دائمًا، وكل طبقة تحاول 6 مرات.',
);

export default {
  name: 'nested-retries',
  question: {
    en: 'What becomes of a permanent failure when several layers each retry it?',
    ar: 'ماذا يصير الفشل الدائم حين تعيد المحاولة عدة طبقات، كلٌّ على حدة؟',
  },
  provider: { ...CHAPTER_PROVIDER, faults: [{ status: 401 }] },
  workload: { herd: 1 },
  arms: {
    'one-layer': { label: { en: 'One layer', ar: 'طبقة واحدة' }, retry: [layer] },
    'two-layers': { label: { en: 'Two layers', ar: 'طبقتان' }, retry: [layer, layer] },
    'three-layers': { label: { en: 'Three layers', ar: 'ثلاث طبقات' }, retry: [layer, layer, layer] },
  },
  caveat: CHAPTER_HAS_NO_FIGURES,
  claims: claimsOf('ours', [
    {
      id: 'six-seconds',
      text: {
        en: 'One retrying layer spends about six seconds on a permanent failure',
        ar: 'طبقة إعادة واحدة تنفق نحو ست ثوانٍ على فشل دائم',
      },
      arm: 'one-layer',
      metric: 'wall_ms',
      min: 5500,
      max: 6500,
    },
    {
      id: 'multiply',
      text: {
        en: 'Layers multiply: three of 6 attempts each send 6 × 6 × 6 requests',
        ar: 'الطبقات تتضاعف: ثلاث طبقات لكل منها 6 محاولات ترسل 6 × 6 × 6 طلبًا',
      },
      arm: 'three-layers',
      metric: 'requests',
      min: 216,
      max: 216,
    },
    {
      id: 'minutes',
      text: {
        en: 'With three layers, the six seconds become minutes',
        ar: 'مع ثلاث طبقات تصير الثواني الست دقائق',
      },
      arm: 'three-layers',
      metric: 'wall_ms',
      min: 120_000,
    },
  ]),
  controls: [
    attempts(
      [
        'one-layer.retry.0',
        'two-layers.retry.0',
        'two-layers.retry.1',
        'three-layers.retry.0',
        'three-layers.retry.1',
        'three-layers.retry.2',
      ].map((layer) => `arms.${layer}.attempts`),
    ),
  ],
  figures: figuresWith(caption, [
    {
      form: 'attempts',
      title: {
        en: 'Retrying layers multiply: six seconds of failure become over four minutes',
        ar: 'طبقات الإعادة تتضاعف: ست ثوانٍ من الفشل تصير أكثر من أربع دقائق',
      },
    },
    {
      form: 'runs',
      metrics: ['wall_ms', 'requests'],
      title: {
        en: 'Each layer sends six times the requests, and the call still fails',
        ar: 'كل طبقة تضاعف الطلبات ست مرات، والاستدعاء يفشل مع ذلك',
      },
    },
  ]),
} satisfies ScenarioInput;
