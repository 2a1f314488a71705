import type { ScenarioInput } from '../engine/scenario/schema.ts';
import { control, FEW, inArms, LONG_TIMES } from './controls.ts';
import { claimsOf, setUp } from './shared.ts';

const SLOWNESS = 'provider.faults.0.slow';
const NORMAL = { [SLOWNESS]: 1 };
const SLOW = { [SLOWNESS]: 8 };
const dividedBy = { arm: 'none' };

export default {
  name: 'hedging',
  question: 'Does a second copy of a late call still help when the provider is slow for everyone?',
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
    hedge: { label: { en: 'A copy after 1 s', ar: 'نسخة بعد ثانية' }, hedge: { after: '1s' } },
    budget: {
      label: { en: 'A copy, within a 10% budget', ar: 'نسخة ضمن ميزانية 10%' },
      hedge: { after: '1s', budget: { ratio: 0.1 } },
    },
  },
  sweep: { [SLOWNESS]: [1, 4, 8] },
  claims: claimsOf('ours', [
    {
      id: 'cuts-tail',
      text: 'At normal speed, a hedge shortens the p95 wait for first text',
      arm: 'hedge',
      metric: 'first_visible_p95_ms',
      dividedBy,
      at: NORMAL,
      max: 0.95,
    },
    {
      id: 'doubles-load',
      text: 'When the provider is 8 times slower, a hedge nearly doubles the requests',
      arm: 'hedge',
      metric: 'requests',
      dividedBy,
      at: SLOW,
      min: 1.9,
    },
    {
      id: 'slows-all',
      text: 'The copies then make the median wait at least 1.8 times as long',
      arm: 'hedge',
      metric: 'first_visible_ms',
      dividedBy,
      at: SLOW,
      min: 1.8,
    },
    {
      id: 'budget-holds',
      text: 'With a budget, the median wait grows by under a fifth',
      arm: 'budget',
      metric: 'first_visible_ms',
      dividedBy,
      at: SLOW,
      max: 1.2,
    },
  ]),
  controls: [
    control('Times slower than normal', 'أضعاف الزمن المعتاد', SLOWNESS, FEW),
    control(
      'Send the copy after',
      'إرسال النسخة بعد',
      inArms(['hedge', 'budget'], 'hedge.after'),
      LONG_TIMES,
    ),
    control('Delay for each call in flight', 'التأخير لكل استدعاء جارٍ', 'provider.slowdown', [
      '0ms',
      '5ms',
      '10ms',
      '15ms',
      '20ms',
    ]),
  ],
  figures: [
    {
      name: 'slowness',
      form: 'sweep',
      metrics: ['latency_p95_ms', 'latency_p50_ms', 'requests'],
      title: {
        en: 'A hedge trims the tail, but at 8× slower it doubles the load and the median wait, unless it has a budget',
        ar: 'النسخة الاحتياطية تقصّر أطول الانتظارات، لكنها عند بطء 8 أضعاف تضاعف الحمل ووسيط الانتظار ما لم تكن لها ميزانية',
      },
      caption: setUp(
        'ours',
        '5 calls a second for a minute. The first token normally takes 300 ms, and 5 s for one call in 100. Each call in flight, even a cancelled copy, adds 10 ms.',
        '5 استدعاءات في الثانية لمدة دقيقة. يستغرق أول token عادةً 300 ms، و5 s في استدعاء من كل 100. كل استدعاء جارٍ، ولو كان نسخة ملغاة، يضيف 10 ms.',
      ),
    },
  ],
} satisfies ScenarioInput;
