import type { ScenarioInput } from '../engine/scenario/schema.ts';
import { CHAPTER_PROVIDER } from '../mock-provider/chapter.ts';
import { attempts, backoff, control, inArms } from './controls.ts';
import { claimsOf, figuresWith, setUp } from './shared.ts';

const retry = { attempts: 6, backoff: 'exponential' } as const;

const caption = setUp(
  'chapter',
  'One call with a wrong key, up to 6 attempts.',
  'استدعاء واحد بمفتاح خاطئ، و6 محاولات على الأكثر.',
);

export default {
  name: 'triage',
  question: {
    en: 'What does it cost to retry a 401, which no retry can mend?',
    ar: 'ما كلفة إعادة المحاولة بعد الخطأ 401، وهو خطأ لا تصلحه أي إعادة؟',
  },
  provider: { ...CHAPTER_PROVIDER, faults: [{ status: 401 }] },
  workload: { herd: 1 },
  arms: {
    'retry-all': { label: { en: 'Retry everything', ar: 'إعادة كل شيء' }, retry: { ...retry, on: 'all' } },
    triage: { label: { en: 'Triage first', ar: 'الفرز أولًا' }, retry: { ...retry, on: 'triage' } },
  },
  claims: claimsOf('chapter', [
    {
      id: 'retry-all-requests',
      text: {
        en: 'Retrying everything sends 6 requests for a 401',
        ar: 'إعادة كل شيء ترسل 6 طلبات عند الخطأ 401',
      },
      arm: 'retry-all',
      metric: 'requests',
      published: 6,
    },
    {
      id: 'retry-all-time',
      text: { en: 'Retrying everything gives up after 6,325 ms', ar: 'إعادة كل شيء تستسلم بعد 6,325 ms' },
      arm: 'retry-all',
      metric: 'wall_ms',
      published: 6325,
    },
    {
      id: 'triage-requests',
      text: { en: 'Triage sends 1 request for a 401', ar: 'الفرز يرسل طلبًا واحدًا عند الخطأ 401' },
      arm: 'triage',
      metric: 'requests',
      published: 1,
    },
    {
      id: 'triage-time',
      text: { en: 'Triage gives up after 4 ms', ar: 'الفرز يستسلم بعد 4 ms' },
      arm: 'triage',
      metric: 'wall_ms',
      published: 4,
    },
  ]),
  controls: [
    attempts(inArms(['retry-all', 'triage'], 'retry.attempts')),
    backoff(inArms(['retry-all', 'triage'], 'retry.base')),
    {
      ...control('The provider answers', 'ردّ المزوّد', 'provider.faults.0.status', [401, 429, 503]),
      names: ['401', '429', '503'],
      question: {
        en: 'What does it cost to retry a {provider.faults.0.status} that never goes away?',
        ar: 'ما كلفة إعادة المحاولة بعد الخطأ {provider.faults.0.status} حين لا يزول أبدًا؟',
      },
    },
  ],
  figures: figuresWith(caption, [
    {
      form: 'attempts',
      title: {
        en: 'A 401 fails either way; retrying it only adds six seconds',
        ar: 'الخطأ 401 يفشل في الحالتين، وإعادته لا تزيد إلا ست ثوانٍ',
      },
    },
    {
      form: 'runs',
      metrics: ['wall_ms', 'requests'],
      title: {
        en: 'Both fail, but triage knows after one request, not six',
        ar: 'كلاهما يفشل، لكن الفرز يعرف ذلك بعد طلب واحد لا ستة',
      },
    },
  ]),
} satisfies ScenarioInput;
