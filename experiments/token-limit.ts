import type { ScenarioInput } from '../engine/scenario/schema.ts';
import { control, TRAFFIC } from './controls.ts';
import { CHAPTER_HAS_NO_FIGURES, claimsOf, figuresWith, setUp } from './shared.ts';

const caption = setUp(
  'chapter-idea',
  '120 calls a minute, against limits of 500 requests and 200,000 tokens a minute.',
  '120 استدعاءً في الدقيقة، وحدود المعدل 500 طلب و200,000 token في الدقيقة.',
);

export default {
  name: 'token-limit',
  question: {
    en: 'With long prompts, which limit comes first: requests or tokens a minute?',
    ar: 'مع الموجِّهات الطويلة، أي الحدّين يُبلغ أولًا: الطلبات في الدقيقة أم الـ tokens في الدقيقة؟',
  },
  provider: { limits: { rpm: 500, tpm: 200_000 } },
  // 120 requests a minute, a quarter of that limit. The long prompts make 480,000 tokens a minute.
  workload: { poisson: { perSecond: 2, for: '3m' } },
  arms: {
    'no-limiter': { label: { en: 'No limiter', ar: 'بلا محدِّد' } },
    'rpm-limiter': { label: { en: 'Limit requests', ar: 'تحديد الطلبات' }, limiter: { rpm: 480 } },
    'tpm-limiter': {
      label: { en: 'Limit tokens too', ar: 'تحديد الـ tokens أيضًا' },
      limiter: { rpm: 480, tpm: 190_000 },
    },
  },
  sweep: { 'workload.inputTokens': [4000, 200] },
  caveat: CHAPTER_HAS_NO_FIGURES,
  claims: claimsOf('ours', [
    {
      id: 'long-refused',
      text: {
        en: 'At a quarter of the request limit, over a third of the long prompts are refused',
        ar: 'عند ربع حدّ الطلبات يُرفض أكثر من ثلث الموجِّهات الطويلة',
      },
      arm: 'no-limiter',
      metric: 'rejected',
      dividedBy: { metric: 'requests' },
      min: 1 / 3,
    },
    {
      id: 'short-served',
      text: { en: 'At the same rate, no short prompt is refused', ar: 'بالمعدل نفسه لا يُرفض أي موجِّه قصير' },
      arm: 'no-limiter',
      metric: 'rejected',
      max: 0,
      at: { 'workload.inputTokens': 200 },
    },
    {
      id: 'rpm-useless',
      text: {
        en: 'A limiter on requests alone prevents none of the refusals',
        ar: 'محدِّد الطلبات وحده لا يمنع أي رفض',
      },
      arm: 'rpm-limiter',
      metric: 'rejected',
      dividedBy: { arm: 'no-limiter' },
      min: 1,
    },
    {
      id: 'tpm-works',
      text: {
        en: 'A limiter on tokens prevents them all, by making work wait',
        ar: 'محدِّد الـ tokens يمنع الرفض كله، بأن يجعل العمل ينتظر',
      },
      arm: 'tpm-limiter',
      metric: 'rejected',
      max: 0,
    },
  ]),
  controls: [
    control(
      'Tokens in a prompt',
      'طول الطلب بالـ tokens',
      'workload.inputTokens',
      [200, 500, 1000, 1500, 2000, 4000, 8000],
    ),
    control(
      'Provider’s tokens a minute',
      'حدّ المزوّد من الـ tokens في الدقيقة',
      'provider.limits.tpm',
      [100_000, 200_000, 400_000, 800_000],
    ),
    TRAFFIC,
  ],
  figures: figuresWith(caption, [
    {
      form: 'load',
      title: {
        en: 'Long prompts exceed the token limit while far below the request limit',
        ar: 'الموجِّهات الطويلة تتجاوز حدّ الـ tokens وهي دون حدّ الطلبات بكثير',
      },
    },
    {
      form: 'runs',
      metrics: ['rejected', 'latency_p95_ms'],
      title: {
        en: 'Only a limiter on tokens stops the refusals, and it does so by making work wait',
        ar: 'محدِّد الـ tokens وحده يوقف الرفض، وثمن ذلك أن ينتظر العمل',
      },
    },
  ]),
} satisfies ScenarioInput;
