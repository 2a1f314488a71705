import type { ScenarioInput } from '../engine/scenario/schema.ts';
import { control, FEW, inArms } from './controls.ts';
import { claimsOf, perJob, setUp } from './shared.ts';

const TRAFFIC = 'workload.poisson.perSecond';
const WITHIN = { [TRAFFIC]: 4 };
const BEYOND = { [TRAFFIC]: 8 };

const retry = { attempts: 'unlimited' } as const;
/** The limiters count as the provider does. */
const counting = { per: '10s', window: 'bucket' } as const;

export default {
  name: 'fleet',
  question: {
    en: 'Should 40 processes split one quota, or share one limiter?',
    ar: 'هل تقتسم 40 عملية حصة واحدة، أم تشترك في محدِّد واحد؟',
  },
  runs: 10,
  provider: { tokenDelay: '40ms', limits: { rpm: 300, ...counting } },
  workload: { poisson: { perSecond: 4, for: '1m' }, clients: 40 },
  arms: {
    whole: {
      label: { en: 'Each takes the whole quota', ar: 'كل عملية تأخذ الحصة كلها' },
      retry,
      limiter: { rpm: '95%', ...counting },
    },
    split: {
      label: { en: 'Split 40 ways', ar: 'الحصة مقسومة على 40' },
      retry,
      limiter: { rpm: '2.375%', ...counting },
    },
    shared: {
      label: { en: 'One shared limiter', ar: 'محدِّد واحد مشترك' },
      retry,
      limiter: { rpm: '95%', ...counting, shared: true, roundTrip: '2ms' },
    },
  },
  sweep: { [TRAFFIC]: [2, 4, 8] },
  claims: claimsOf('ours', [
    {
      id: 'split-waits',
      text: {
        en: 'At 80% of the quota, splitting it makes the p95 latency over 10 times that of a shared limiter',
        ar: 'عند 80% من الحصة يجعل تقسيمها زمن الاستجابة عند p95 أكثر من 10 أضعافه مع محدِّد مشترك',
      },
      arm: 'split',
      metric: 'latency_p95_ms',
      dividedBy: { arm: 'shared' },
      at: WITHIN,
      min: 10,
    },
    {
      id: 'whole-refused',
      text: {
        en: 'At 160% of the quota, processes that each take all of it get more refusals than they have jobs',
        ar: 'عند 160% من الحصة تتلقى العمليات التي تأخذ كل منها الحصة كلها رفضًا أكثر من عدد مهامها',
      },
      arm: 'whole',
      ...perJob('rejected'),
      at: BEYOND,
      min: 1,
    },
    {
      id: 'shared-accepted',
      text: {
        en: 'Behind a shared limiter, no request is rejected even then',
        ar: 'خلف محدِّد مشترك لا يُرفض أي طلب حتى عندئذ',
      },
      arm: 'shared',
      metric: 'rejected',
      at: BEYOND,
      max: 0,
    },
  ]),
  controls: [
    control('Calls a second', 'الاستدعاءات في الثانية', TRAFFIC, FEW),
    control(
      'Quota, in requests a minute',
      'الحصة، بالطلبات في الدقيقة',
      'provider.limits.rpm',
      [150, 300, 450, 600, 1200],
    ),
    control(
      'The period that the quota is counted over',
      'المدة التي تُحسب عليها الحصة',
      ['provider.limits.per', ...inArms(['whole', 'split', 'shared'], 'limiter.per')],
      ['10s', '20s', '30s', '1m'],
    ),
  ],
  figures: [
    {
      name: 'traffic',
      form: 'sweep',
      metrics: ['latency_p95_ms', 'rejected'],
      title: {
        en: 'Below the quota of 5 calls a second, only splitting it makes calls wait; above it, processes that each take all of it are refused',
        ar: 'دون الحصة، وهي 5 استدعاءات في الثانية، لا يفرض الانتظارَ إلا تقسيمها؛ وفوقها تُرفض العمليات التي تأخذ كل منها الحصة كلها',
      },
      caption: setUp(
        'ours',
        'For a minute, calls go at random to 40 processes, which retry when refused. The quota is 50 calls in 10 s, and a fortieth of it has room for one at a time.',
        'تُوزَّع الاستدعاءات عشوائيًا لمدة دقيقة على 40 عملية تعيد المحاولة عند الرفض. الحصة 50 استدعاءً في 10 s، ونصيب العملية منها يتسع لطلب واحد كل مرة.',
      ),
    },
  ],
} satisfies ScenarioInput;
