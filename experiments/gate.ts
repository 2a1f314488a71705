import type { ScenarioInput } from '../engine/scenario/schema.ts';
import { CHAPTER_PROVIDER, SHARED_SENDER } from '../mock-provider/chapter.ts';
import { CLIENTS, FEW, gateWidth, SLOTS, TOKEN_SPEED } from './controls.ts';
import { claimsOf, figuresWith } from './shared.ts';

/** The client of herd-20's jitter arm. */
const retry = { attempts: 'unlimited', backoff: 'full-jitter', retryAfter: 'floor' } as const;

const caption = {
  en: '20 clients meet 3 slots. The chapter states 60 ms a token, but its time for the gate fits 9 ms.',
  ar: 'يتزاحم 20 عميلًا على 3 خانات. يذكر الفصل 60 ms لكل token، لكن زمن البوابة فيه يوافق 9 ms.',
};

export default {
  name: 'gate',
  question: {
    en: 'Is it faster to wait behind a gate of 3 than to be refused and retry?',
    ar: 'هل الانتظار خلف بوابة تزامن سعتها 3 أسرع من تلقي الرفض وإعادة المحاولة؟',
  },
  provider: CHAPTER_PROVIDER,
  ...SHARED_SENDER,
  workload: { herd: 20 },
  arms: {
    retry: { label: { en: 'Retry when refused', ar: 'الإعادة عند الرفض' }, retry },
    gate: { label: { en: 'Gate of 3', ar: 'بوابة تزامن سعتها 3' }, retry, gate: 3 },
  },
  // The speed that the chapter states, then the one that its figures fit.
  sweep: { 'provider.tokenDelay': ['60ms', '9ms'] },
  claims: claimsOf('chapter', [
    {
      id: 'requests',
      text: {
        en: 'Behind a gate of 3, 20 clients send 20 requests',
        ar: 'خلف بوابة تزامن سعتها 3، يرسل 20 عميلًا 20 طلبًا',
      },
      arm: 'gate',
      metric: 'requests',
      published: 20,
    },
    {
      id: 'rejected',
      text: { en: 'Behind the gate, no request is rejected', ar: 'خلف البوابة لا يُرفض أي طلب' },
      arm: 'gate',
      metric: 'rejected',
      published: 0,
    },
    {
      id: 'time',
      text: {
        en: 'Behind a gate of 3, 20 clients are done in 883 ms',
        ar: 'خلف بوابة تزامن سعتها 3، ينتهي 20 عميلًا في 883 ms',
      },
      arm: 'gate',
      metric: 'wall_ms',
      published: 883,
      figure: 'runs',
      cause: {
        en: '20 calls through 3 slots are 7 waves of 780 ms, so at the stated speed nothing can end before 5.46 s.',
        ar: '20 استدعاءً عبر 3 خانات هي 7 موجات مدة كل منها 780 ms، فلا ينتهي شيء بالسرعة المذكورة قبل 5.46 s.',
      },
    },
    {
      id: 'sooner',
      text: {
        en: '20 clients are done 8× sooner behind a gate than by retrying',
        ar: 'ينتهي 20 عميلًا خلف البوابة أسرع 8 مرات منهم بإعادة المحاولة',
      },
      arm: 'retry',
      metric: 'wall_ms',
      dividedBy: { arm: 'gate' },
      published: 8,
      figure: 'runs',
      cause: {
        en: 'The chapter’s two times fit different token speeds, and at the stated one the gate wins by much less.',
        ar: 'زمنا الفصل يوافقان سرعتين مختلفتين، وبالسرعة المذكورة تفوز البوابة بفارق أقل بكثير.',
      },
    },
  ]),
  controls: [
    CLIENTS,
    SLOTS,
    TOKEN_SPEED,
    gateWidth([...FEW, 15, 20], {
      question: {
        en: 'Is it faster to wait behind a gate of {arms.gate.gate} than to be refused and retry?',
        ar: 'هل الانتظار خلف بوابة تزامن سعتها {arms.gate.gate} أسرع من تلقي الرفض وإعادة المحاولة؟',
      },
    }),
  ],
  figures: figuresWith(caption, [
    {
      form: 'slots',
      title: {
        en: 'A gate keeps the slots busy and is never refused; retries leave them idle',
        ar: 'بوابة التزامن تُبقي الخانات مشغولة ولا تُرفض، والإعادات تتركها فارغة',
      },
    },
    {
      form: 'runs',
      metrics: ['wall_ms', 'requests'],
      title: {
        en: 'The gate wins at both speeds, but reaches the published time only with faster tokens',
        ar: 'البوابة تفوز بالسرعتين، لكنها لا تبلغ الزمن المنشور إلا مع tokens أسرع',
      },
    },
  ]),
} satisfies ScenarioInput;
