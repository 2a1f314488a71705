import type { ScenarioInput } from '../engine/scenario/schema.ts';
import { control } from './controls.ts';
import { claimsOf, figuresWith, perJob } from './shared.ts';

const SEEDS = 5;
const FAILURE_RATE = 'provider.faults.0.rate';

/**
 * From running Marc Brooker's mbrooker/simulator_example at bbfe394: failure rate, strategy, then the mean
 * and SD of success and of load, both in percent.
 */
const TABLE = [
  [0.02, 'none', 98.07, 0.13, 100.0, 0.0],
  [0.02, 'three', 100.0, 0.0, 102.02, 0.12],
  [0.02, 'bucket', 100.0, 0.0, 102.15, 0.04],
  [0.02, 'breaker', 99.73, 0.07, 101.79, 0.2],
  [0.05, 'none', 94.94, 0.25, 100.0, 0.0],
  [0.05, 'three', 100.0, 0.0, 105.21, 0.21],
  [0.05, 'bucket', 99.99, 0.01, 105.17, 0.16],
  [0.05, 'breaker', 98.49, 0.26, 103.86, 0.19],
  [0.1, 'none', 89.96, 0.4, 100.0, 0.0],
  [0.1, 'three', 99.98, 0.02, 111.35, 0.56],
  [0.1, 'bucket', 99.16, 0.07, 110.33, 0.17],
  [0.1, 'breaker', 92.52, 0.42, 103.09, 0.27],
  [0.2, 'none', 80.21, 0.28, 100.0, 0.0],
  [0.2, 'three', 99.86, 0.02, 124.5, 0.94],
  [0.2, 'bucket', 90.79, 0.25, 113.49, 0.15],
  [0.2, 'breaker', 80.33, 0.41, 100.35, 0.06],
  [0.5, 'none', 50.11, 0.41, 100.0, 0.0],
  [0.5, 'three', 93.82, 0.15, 187.83, 0.77],
  [0.5, 'bucket', 57.29, 0.91, 114.15, 0.06],
  [0.5, 'breaker', 50.01, 0.15, 100.0, 0.0],
] as const;

const fromPercent = (percent: number): number => Number((percent / 100).toFixed(4));

const caption = {
  en: '100 clients send 1,000 calls a second. The model and the published means are those of Marc Brooker’s retry simulator.',
  ar: '100 عميل يرسلون 1,000 استدعاء في الثانية. النموذج والمتوسطات المنشورة من محاكي الإعادة لدى Marc Brooker.',
};

export default {
  name: 'retry-strategies',
  question: {
    en: 'As failures grow, what do retries, a retry budget and a retry breaker buy, and at what load?',
    ar: 'مع ازدياد الفشل، ماذا تكسب الإعادات وميزانيتها وقاطعها، وبأي حمل؟',
  },
  runs: SEEDS,
  virtualOnly: {
    en: 'it needs the simulated network, and sends 1,000 requests a second',
    ar: 'تحتاج إلى الشبكة المحاكاة، وترسل 1,000 طلب في الثانية',
  },
  provider: { tokenDelay: '0ms', faults: [{ status: 503, rate: 0.1 }] },
  network: { latency: { distribution: 'exponential', mean: '10ms' } },
  workload: { poisson: { perSecond: 1000, for: '10s' }, clients: 100, outputTokens: 1 },
  arms: {
    none: { label: { en: 'No retries', ar: 'بلا إعادة' } },
    three: { label: { en: 'Three retries', ar: 'ثلاث إعادات' }, retry: { attempts: 4, backoff: 'none' } },
    bucket: {
      label: { en: 'Retry budget', ar: 'ميزانية إعادة' },
      retry: { attempts: 'unlimited', backoff: 'none', budget: { ratio: 0.1, burst: 5 } },
    },
    breaker: {
      label: { en: 'Retry breaker', ar: 'قاطع إعادة' },
      retry: { attempts: 4, backoff: 'none', maxFailureRate: 0.1 },
    },
  },
  sweep: { [FAILURE_RATE]: [0.02, 0.05, 0.1, 0.2, 0.5] },
  claims: claimsOf(
    'simulator',
    TABLE.flatMap(([rate, arm, success, successSd, load, loadSd]) =>
      (
        [
          ['success', 'النجاح', 'completed', success, successSd],
          ['load', 'الحمل', 'requests', load, loadSd],
        ] as const
      ).map(([name, arabic, metric, mean, sd]) => ({
        id: `${arm}-${rate}-${name}`,
        text: {
          en: `Brooker's retry simulator: mean ${name} at a failure rate of ${rate}, ${arm}`,
          ar: `محاكي الإعادة من Brooker: متوسط ${arabic} عند معدل فشل ${rate}، مع ${arm}`,
        },
        arm,
        ...perJob(metric),
        published: fromPercent(mean),
        table: { sd: fromPercent(sd), n: SEEDS, rounding: 0.00005 },
        at: { [FAILURE_RATE]: rate },
      })),
    ),
  ),
  controls: [
    control(
      'Share of requests that fail',
      'نسبة الطلبات الفاشلة',
      'provider.faults.0.rate',
      [0.02, 0.05, 0.1, 0.2, 0.5, 0.8],
    ),
    control('Clients', 'العملاء', 'workload.clients', [1, 10, 100, 1000]),
  ],
  figures: figuresWith(caption, [
    {
      form: 'sweep',
      metrics: ['completed', 'requests'],
      title: {
        en: 'When half the calls fail, three retries save most jobs but nearly double the load; a budget or a breaker keeps the load down and lets jobs fail',
        ar: 'حين يفشل نصف الاستدعاءات تنقذ ثلاث إعادات معظم المهام وتكاد تضاعف الحمل؛ والميزانية أو القاطع يحدّان الحمل ويتركان المهام تفشل',
      },
    },
  ]),
} satisfies ScenarioInput;
