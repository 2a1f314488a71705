import type { Claim } from '../engine/results/claim.ts';
import type { ScenarioInput } from '../engine/scenario/schema.ts';
import { backoff, CLIENTS, inArms } from './controls.ts';
import { claimsOf, figuresWith } from './shared.ts';

const TRIALS = 300;

/**
 * From running aws-samples/aws-arch-backoff-simulator at 66cb169, the program behind AWS's article
 * "Exponential Backoff And Jitter": clients, backoff, then the mean and SD of the writes and of the time.
 */
const TABLE = [
  [10, 'none', 50.8, 4.1, 378.8, 33.7],
  [10, 'exponential', 50.7, 4.1, 3397.1, 1307.6],
  [10, 'equal-jitter', 42.7, 2.4, 742.1, 185.0],
  [10, 'full-jitter', 39.1, 2.2, 471.5, 112.7],
  [10, 'decorrelated', 37.7, 2.2, 432.0, 82.8],
  [50, 'none', 690.2, 16.8, 1139.5, 42.4],
  [50, 'exponential', 624.5, 26.7, 36388.3, 3210.8],
  [50, 'equal-jitter', 347.4, 6.3, 4196.5, 567.1],
  [50, 'full-jitter', 332.5, 4.6, 2858.8, 542.5],
  [50, 'decorrelated', 374.6, 12.2, 2263.7, 486.4],
  [100, 'none', 2424.6, 31.5, 2029.3, 41.8],
  [100, 'exponential', 1855.2, 57.3, 63411.9, 3732.2],
  [100, 'equal-jitter', 812.3, 8.2, 6625.2, 732.6],
  [100, 'full-jitter', 796.1, 6.9, 4918.0, 553.7],
  [100, 'decorrelated', 998.6, 28.5, 4590.7, 684.3],
] as const;

// Their first ceiling is 5 ms × 2¹, but their decorrelated wait starts from 5 ms itself.
const retryBy = (backoff: (typeof TABLE)[number][1], base = '10ms') =>
  ({ attempts: 'unlimited', on: 'all', base, cap: '2s', backoff }) as const;

const caption = {
  en: 'Clients contend for one row. The model and the published means are those of AWS’s backoff simulator.',
  ar: 'عملاء يتنازعون على صف واحد. النموذج والمتوسطات المنشورة من محاكي التراجع لدى AWS.',
};

export default {
  name: 'aws-backoff',
  question: {
    en: 'When many clients contend for one row, which backoff needs the fewest writes and the least time?',
    ar: 'حين يتنازع عملاء كثيرون على صف واحد، أي تراجع يحتاج إلى أقل كتابات وأقصر زمن؟',
  },
  service: 'versioned-row',
  virtualOnly: {
    en: 'its row and its network exist only in the simulation',
    ar: 'صفّها وشبكتها لا يوجدان إلا في المحاكاة',
  },
  network: { latency: { distribution: 'normal', mean: '10ms', sd: '2ms' } },
  workload: { herd: 100 },
  arms: {
    none: { label: { en: 'No backoff', ar: 'بلا تراجع' }, retry: retryBy('none') },
    exponential: {
      label: { en: 'Exponential, without jitter', ar: 'تراجع أُسّي بلا jitter' },
      retry: retryBy('exponential'),
    },
    'equal-jitter': { label: { en: 'Equal jitter', ar: 'نصفه jitter' }, retry: retryBy('equal-jitter') },
    'full-jitter': { label: { en: 'Full jitter', ar: 'كله jitter' }, retry: retryBy('full-jitter') },
    decorrelated: {
      label: { en: 'Decorrelated jitter', ar: 'مع jitter غير مترابط' },
      retry: retryBy('decorrelated', '5ms'),
    },
  },
  sweep: { 'workload.herd': [10, 50, 100] },
  claims: claimsOf(
    'simulator',
    TABLE.flatMap(([clients, arm, writes, writesSd, time, timeSd]) => {
      const meanOf = (name: string, arabic: string, sd: number): Omit<Claim, 'metric'> => ({
        id: `${arm}-${clients}-${name}`,
        text: {
          en: `AWS's backoff simulator: mean ${name} for ${clients} clients, ${arm}`,
          ar: `محاكي التراجع من AWS: متوسط ${arabic} حين يكون عدد العملاء ${clients}، مع ${arm}`,
        },
        arm,
        table: { sd, n: TRIALS, rounding: 0.05 },
        at: { 'workload.herd': clients },
      });
      return [
        { ...meanOf('writes', 'الكتابات', writesSd), metric: 'requests', published: writes },
        { ...meanOf('time', 'الزمن', timeSd), metric: 'wall_ms', published: time },
      ];
    }),
  ),
  controls: [CLIENTS, backoff(inArms(['exponential', 'equal-jitter', 'full-jitter'], 'retry.base'))],
  figures: figuresWith(caption, [
    {
      form: 'sweep',
      metrics: ['requests', 'wall_ms'],
      title: {
        en: 'Every kind of jitter saves requests; backoff without it is by far the slowest',
        ar: 'كل أنواع الـ jitter تحتاج إلى طلبات أقل، والتراجع بدونه هو الأبطأ بكثير',
      },
    },
  ]),
} satisfies ScenarioInput;
