import type { ScenarioInput } from '../engine/scenario/schema.ts';
import { control, gateWidth, TRAFFIC } from './controls.ts';
import { claimsOf, figuresWith, perJob } from './shared.ts';

const timeout = { total: '3s' } as const;
const atOnce = { attempts: 3, backoff: 'none' } as const;

/** Jobs that arrive a minute in all fail or all complete, so their share says whether a run recovered. */
const recovery = { class: 'a-minute-in', ...perJob('completed') } as const;

const caption = {
  en: '40 calls a second, doubled for 5 s, with a timeout of 3 s and 3 attempts. The model is Marc Brooker’s.',
  ar: '40 استدعاءً في الثانية تتضاعف مدة 5 s، ومهلة 3 s، و3 محاولات. النموذج من Marc Brooker.',
};

// The model is the spike of Marc Brooker's collapse simulator: mbrooker/simulator_example at bbfe394.
export default {
  name: 'retry-storm',
  question: {
    en: 'Can retries turn a 5-second spike into a lasting outage, and which policies prevent it?',
    ar: 'هل تحوّل الإعادات ذروةً مدتها 5 ثوانٍ إلى انقطاع دائم، وأي السياسات تمنع ذلك؟',
  },
  runs: 20,
  virtualOnly: {
    en: 'its tipping point depends on the simulated network',
    ar: 'نقطة انهيارها تتوقف على الشبكة المحاكاة',
  },
  // An answer takes 1 s, plus 10 ms for each request in flight: the one token's delay is the request's own.
  provider: { firstTokenDelay: '1s', tokenDelay: '10ms', slowdown: '10ms' },
  network: { latency: { distribution: 'exponential', mean: '100ms' } },
  workload: {
    outputTokens: 1,
    classes: {
      'first-minute': {
        label: { en: 'The first minute', ar: 'الدقيقة الأولى' },
        poisson: [
          { perSecond: 40, for: '20s' },
          { perSecond: 80, for: '5s' },
          { perSecond: 40, for: '35s' },
        ],
      },
      'a-minute-in': {
        label: { en: 'A minute in', ar: 'بعد دقيقة' },
        from: '1m',
        poisson: { perSecond: 40, for: '5s' },
      },
    },
  },
  arms: {
    'no-backoff': { label: { en: 'No backoff', ar: 'بلا تراجع' }, timeout, retry: atOnce },
    'short-jitter': {
      label: { en: 'Short backoff', ar: 'تراجع قصير' },
      timeout,
      retry: { attempts: 3, base: '200ms' },
    },
    'long-jitter': {
      label: { en: 'Long backoff', ar: 'تراجع طويل' },
      timeout,
      retry: { attempts: 3, base: '20s', cap: '40s' },
    },
    budget: {
      label: { en: 'Retry budget', ar: 'ميزانية إعادة' },
      timeout,
      retry: { ...atOnce, budget: { ratio: 0.1 } },
    },
    breaker: { label: { en: 'Circuit breaker', ar: 'قاطع دائرة' }, timeout, retry: atOnce, breaker: {} },
    gate: { label: { en: 'Gate of 100', ar: 'بوابة تزامن سعتها 100' }, timeout, retry: atOnce, gate: 100 },
  },
  claims: claimsOf('simulator', [
    {
      id: 'collapses',
      text: {
        en: "Brooker's collapse simulator: without backoff, only 6 of 20 runs have recovered a minute in",
        ar: 'محاكي الانهيار من Brooker: بلا تراجع، لا يتعافى بعد دقيقة إلا 6 من 20 تشغيلًا',
      },
      arm: 'no-backoff',
      ...recovery,
      published: 6 / 20,
      // The SD of six ones and fourteen zeros.
      table: { sd: 0.47, n: 20, rounding: 0 },
    },
    {
      id: 'long-jitter-recovers',
      text: {
        en: "Brooker's collapse simulator: with a first wait of up to 20 s, all 20 runs recover",
        ar: 'محاكي الانهيار من Brooker: مع انتظار أول يصل إلى 20 s تتعافى التشغيلات العشرون كلها',
      },
      arm: 'long-jitter',
      ...recovery,
      published: 1,
      table: { sd: 0, n: 20, rounding: 0 },
    },
  ]),
  controls: [
    TRAFFIC,
    gateWidth([25, 50, 100, 150, 200, 400]),
    control(
      'Retry budget, for each call',
      'ميزانية الإعادة لكل استدعاء',
      'arms.budget.retry.budget.ratio',
      [0.05, 0.1, 0.2, 0.5, 1],
    ),
  ],
  figures: figuresWith(caption, [
    {
      form: 'load',
      title: {
        en: 'Quick retries can turn a 5-second spike into an outage that lasts as long as the traffic',
        ar: 'الإعادات السريعة قد تحوّل ذروة مدتها 5 ثوانٍ إلى انقطاع يدوم ما دام الحمل',
      },
    },
    {
      form: 'runs',
      metrics: ['completed', 'latency_p99_ms', 'requests'],
      title: {
        en: 'Quick retries send the most requests and complete the fewest jobs',
        ar: 'الإعادات السريعة ترسل أكثر الطلبات وتُكمل أقل المهام',
      },
    },
    {
      form: 'latency',
      title: {
        en: 'A gate completes every job; a long backoff leaves a long tail',
        ar: 'بوابة التزامن تُكمل كل مهمة، والتراجع الطويل يترك ذيلًا طويلًا',
      },
    },
    {
      name: 'cost',
      form: 'outcomes',
      metrics: ['billed_tokens'],
      title: {
        en: 'No backoff, or a short one, bills the most tokens and completes the least work',
        ar: 'غياب التراجع أو قصره يُفوتر أكثر الـ tokens ويُكمل أقل العمل',
      },
    },
  ]),
} satisfies ScenarioInput;
