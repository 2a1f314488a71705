import type { ScenarioInput } from '../engine/scenario/schema.ts';
import { control, FEW, inArms, LONG_TIMES, relabelling } from './controls.ts';
import { claimsOf, figuresWith, setUp } from './shared.ts';

const SLOWNESS = 'provider.faults.0.slow';
const NORMAL = { [SLOWNESS]: 1 };
const SLOW = { [SLOWNESS]: 8 };
const dividedBy = { arm: 'none' };

const caption = setUp(
  'ours',
  '5 calls a second for a minute. The first token normally takes 300 ms, and 5 s for one call in 100. Each call in flight, even a cancelled copy, adds 10 ms.',
  '5 استدعاءات في الثانية لمدة دقيقة. يستغرق أول token عادةً 300 ms، و5 s في استدعاء من كل 100. كل استدعاء جارٍ، ولو كان نسخة ملغاة، يضيف 10 ms.',
);

export default {
  name: 'hedging',
  question: {
    en: 'Does a second copy of a late call still help when the provider is slow for everyone?',
    ar: 'هل تبقى النسخة الثانية من استدعاء متأخر نافعة حين يبطؤ المزوّد على الجميع؟',
  },
  runs: 10,
  provider: {
    firstTokenDelay: { distribution: 'quantiles', p50: '300ms', p90: '600ms', p99: '5s' },
    tokenDelay: '10ms',
    // Without this, a copy would cost money but never time.
    slowdown: '10ms',
    faults: [{ slow: 1 }],
  },
  workload: { poisson: { perSecond: 5, for: '1m' } },
  arms: {
    none: { label: { en: 'No hedge', ar: 'بلا نسخة احتياطية' } },
    hedge: {
      label: { en: 'A copy after 1 s', ar: 'نسخة بعد ثانية' },
      hedge: { after: '1s', budget: 'unlimited' },
    },
    budget: {
      label: { en: 'A copy, within a 10% budget', ar: 'نسخة ضمن ميزانية 10%' },
      hedge: { after: '1s', budget: { ratio: 0.1 } },
    },
  },
  sweep: { [SLOWNESS]: [1, 4, 8] },
  claims: claimsOf('ours', [
    {
      id: 'cuts-tail',
      text: {
        en: 'At normal speed, a hedge shortens the p95 wait for first text',
        ar: 'بالسرعة المعتادة تقصّر النسخة الاحتياطية انتظار أول نص عند p95',
      },
      arm: 'hedge',
      metric: 'first_visible_p95_ms',
      dividedBy,
      at: NORMAL,
      max: 0.95,
      figure: 'tail',
    },
    {
      id: 'doubles-load',
      text: {
        en: 'When the provider is 8 times slower, a hedge nearly doubles the requests',
        ar: 'حين يبطؤ المزوّد 8 أضعاف تكاد النسخ الاحتياطية تضاعف الطلبات',
      },
      arm: 'hedge',
      metric: 'requests',
      dividedBy,
      at: SLOW,
      min: 1.9,
    },
    {
      id: 'slows-all',
      text: {
        en: 'The copies then make the median wait at least 1.8 times as long',
        ar: 'وعندها تجعل النسخ وسيط الانتظار 1.8 ضعف على الأقل',
      },
      arm: 'hedge',
      metric: 'first_visible_ms',
      dividedBy,
      at: SLOW,
      min: 1.8,
    },
    {
      id: 'budget-holds',
      text: {
        en: 'With a budget, the median wait grows by under a fifth',
        ar: 'مع الميزانية يزيد وسيط الانتظار أقل من الخُمس',
      },
      arm: 'budget',
      metric: 'first_visible_ms',
      dividedBy,
      at: SLOW,
      max: 1.2,
    },
  ]),
  controls: [
    control('Times slower than normal', 'أضعاف الزمن المعتاد', SLOWNESS, FEW),
    relabelling(
      control(
        'Send the copy after',
        'إرسال النسخة بعد',
        inArms(['hedge', 'budget'], 'hedge.after'),
        LONG_TIMES,
      ),
      'A copy after #',
      'نسخة بعد #',
    ),
    control('Delay for each call in flight', 'التأخير لكل استدعاء جارٍ', 'provider.slowdown', [
      '0ms',
      '5ms',
      '10ms',
      '15ms',
      '20ms',
    ]),
  ],
  figures: figuresWith(caption, [
    {
      name: 'slowness',
      form: 'sweep',
      metrics: ['latency_p50_ms', 'requests'],
      title: {
        en: 'When the provider is 8× slower, a hedge doubles the wait and the load; a budget prevents both',
        ar: 'حين يبطؤ المزوّد 8 أضعاف تضاعف النسخة الاحتياطية الانتظار والحمل؛ والميزانية تمنع الأمرين',
      },
    },
    {
      name: 'tail',
      form: 'runs',
      metrics: ['latency_p95_ms', 'requests'],
      at: NORMAL,
      title: {
        en: 'At normal speed, a hedge shortens the slowest calls for about a tenth more requests',
        ar: 'بالسرعة المعتادة تقصّر النسخة الاحتياطية أبطأ الاستدعاءات مقابل زيادة الطلبات بنحو العُشر',
      },
    },
  ]),
} satisfies ScenarioInput;
