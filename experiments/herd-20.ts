import type { ScenarioInput } from '../engine/scenario/schema.ts';
import { CHAPTER_PROVIDER, SHARED_SENDER } from '../mock-provider/chapter.ts';
import { herdControls } from './controls.ts';
import { claimsOf, figuresWith, WITH_JITTER, WITHOUT_JITTER } from './shared.ts';

const cause = {
  en: 'These are near misses. The chapter’s requests, rejections and time come from one run, and our runs give all three only with faster tokens than its 60 ms.',
  ar: 'الفارق هنا صغير. طلبات الفصل ومرفوضاته وزمنه من تشغيل واحد، ولا تعطي تشغيلاتنا الثلاثة معًا إلا مع tokens أسرع من 60 ms التي يذكرها.',
};
const ofOneRun = { together: 'one-run', cause };

const retry = { attempts: 'unlimited', retryAfter: 'floor' } as const;

const caption = {
  en: '20 clients meet 3 slots, and all obey Retry-After. The chapter states 60 ms a token, but its figures fit 20 ms.',
  ar: 'يتزاحم 20 عميلًا على 3 خانات، والجميع يلتزم بـ Retry-After. يذكر الفصل 60 ms لكل token، لكن أرقامه توافق 20 ms.',
};

export default {
  name: 'herd-20',
  question: {
    en: 'What happens when 20 clients meet 3 slots and all retry?',
    ar: 'ماذا يحدث حين يتزاحم 20 عميلًا على 3 خانات ويعيدون المحاولة جميعًا؟',
  },
  provider: CHAPTER_PROVIDER,
  ...SHARED_SENDER,
  workload: { herd: 20 },
  arms: {
    'no-jitter': { label: WITHOUT_JITTER, retry: { ...retry, backoff: 'exponential' } },
    jitter: { label: WITH_JITTER, retry: { ...retry, backoff: 'full-jitter' } },
  },
  // The speed that the chapter states, then the one that its figures fit.
  sweep: { 'provider.tokenDelay': ['60ms', '20ms'] },
  claims: claimsOf('chapter', [
    {
      id: 'requests',
      text: { en: '20 clients with jitter send 74 requests', ar: 'مع الـ jitter يرسل 20 عميلًا 74 طلبًا' },
      arm: 'jitter',
      metric: 'requests',
      published: 74,
      ...ofOneRun,
    },
    {
      id: 'rejected',
      text: {
        en: '20 clients with jitter have 54 requests rejected',
        ar: 'مع الـ jitter يُرفض 54 من طلبات 20 عميلًا',
      },
      arm: 'jitter',
      metric: 'rejected',
      published: 54,
      ...ofOneRun,
    },
    {
      id: 'answers',
      text: { en: 'All 20 clients get an answer', ar: 'يحصل العملاء العشرون كلهم على إجابة' },
      arm: 'jitter',
      metric: 'completed',
      published: 20,
    },
    {
      id: 'identical',
      text: { en: 'The answers are identical', ar: 'الإجابات متطابقة' },
      arm: 'jitter',
      metric: 'distinct_answers',
      published: 1,
    },
    {
      id: 'time',
      text: { en: '20 clients with jitter are done in 7.1 s', ar: 'مع الـ jitter ينتهي 20 عميلًا في 7.1 s' },
      arm: 'jitter',
      metric: 'wall_ms',
      published: 7100,
      ...ofOneRun,
    },
    {
      id: 'retries',
      text: { en: 'The unluckiest client retries 5 times', ar: 'يعيد أسوأ العملاء حظًا المحاولة 5 مرات' },
      arm: 'jitter',
      metric: 'max_retries',
      published: 5,
    },
    {
      id: 'obeys',
      text: {
        en: 'No client retries before Retry-After has passed',
        ar: 'لا يعيد أي عميل المحاولة قبل انقضاء Retry-After',
      },
      arm: 'jitter',
      metric: 'early_retries',
      max: 0,
    },
  ]),
  controls: herdControls({
    en: 'What happens when a herd of {workload.herd} meets a provider with room for {provider.concurrency}, and all retry?',
    ar: 'ماذا يحدث حين يتزاحم قطيع من {workload.herd} على مزوّد سعته {provider.concurrency} ويعيدون المحاولة جميعًا؟',
  }),
  figures: figuresWith(caption, [
    {
      form: 'herd',
      title: {
        en: 'Obeying Retry-After keeps the first retries in step, even with jitter',
        ar: 'الالتزام بـ Retry-After يُبقي الإعادات الأولى متزامنة، حتى مع jitter',
      },
    },
    {
      form: 'runs',
      metrics: ['wall_ms', 'requests'],
      title: {
        en: 'With 20 clients, jitter saves time but hardly any requests',
        ar: 'مع 20 عميلًا يوفّر الـ jitter الوقت ولا يكاد يوفّر طلبات',
      },
    },
  ]),
} satisfies ScenarioInput;
