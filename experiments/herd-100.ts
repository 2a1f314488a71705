import type { LocalText } from '../engine/results/local-text.ts';
import type { ScenarioInput } from '../engine/scenario/schema.ts';
import { CHAPTER_PROVIDER, SHARED_SENDER } from '../mock-provider/chapter.ts';
import { herdControls } from './controls.ts';
import { claimsOf, figuresWith, WITH_JITTER, WITHOUT_JITTER } from './shared.ts';

const retry = { attempts: 'unlimited', retryAfter: 'ignore' } as const;

const TOO_QUICK = {
  en: 'At 60 ms a token, 100 answers through 3 slots take at least 26.5 s, so the chapter’s herd must have met a much faster server.',
  ar: 'عند 60 ms لكل token تستغرق 100 إجابة عبر 3 خانات 26.5 s على الأقل، فلا بد أن قطيع الفصل لقي خادمًا أسرع بكثير.',
};
const SENDER_DECIDES = {
  en: 'Without jitter the time turns on how fast the machine sends, which we only model, so this verdict says as much about our model as about the chapter.',
  ar: 'بلا jitter يتوقف الزمن على سرعة إرسال الجهاز، ونحن نحاكيها فقط، فهذا الحكم يخصّ نموذجنا بقدر ما يخصّ الفصل.',
};

function publishedRuns(
  arm: string,
  wording: { en: string; ar: string },
  seconds: number[],
  cause: LocalText,
): NonNullable<ScenarioInput['claims']> {
  return seconds.map((time, index) => ({
    id: `${arm}-run-${index + 1}`,
    text: {
      en: `${wording.en}, run ${index + 1} of 3 takes ${time} s`,
      ar: `${wording.ar}، يستغرق التشغيل ${index + 1} من 3 مدة ${time} s`,
    },
    arm,
    metric: 'wall_ms',
    published: Math.round(time * 1000),
    together: arm,
    repeatOf: index > 0 ? `${arm}-run-1` : undefined,
    cause,
    figure: 'runs',
  }));
}

const caption = {
  en: 'The chapter’s 100 clients and 3 slots. It states 60 ms a token; 1 ms, and ignoring Retry-After, are fitted to its figures.',
  ar: 'إعداد الفصل: 100 عميل و3 خانات. يذكر الفصل 60 ms لكل token، أما 1 ms وتجاهل Retry-After فمُلاءَمان لأرقامه.',
};

export default {
  name: 'herd-100',
  question: {
    en: 'How much does jitter matter when 100 clients are refused at once?',
    ar: 'ما أثر الـ jitter حين يُرفض 100 عميل دفعة واحدة؟',
  },
  provider: CHAPTER_PROVIDER,
  ...SHARED_SENDER,
  fitted: [...SHARED_SENDER.fitted, 'arms.no-jitter.retry.retryAfter', 'arms.jitter.retry.retryAfter'],
  workload: { herd: 100 },
  arms: {
    'no-jitter': { label: WITHOUT_JITTER, retry: { ...retry, backoff: 'exponential' } },
    jitter: { label: WITH_JITTER, retry: { ...retry, backoff: 'full-jitter' } },
  },
  // The speed that the chapter states, then the one that its figures fit.
  sweep: { 'provider.tokenDelay': ['60ms', '1ms'] },
  caveat: {
    en: "Both arms ignore Retry-After, unlike the chapter's client: obeying it, no herd of 100 ends in 2 s.",
    ar: 'يتجاهل البديلان Retry-After خلافًا لعميل الفصل: فمع الالتزام به لا ينتهي قطيع من 100 خلال ثانيتين.',
  },
  claims: claimsOf('chapter', [
    ...publishedRuns('no-jitter', WITHOUT_JITTER, [65.6, 245.7, 225.6], SENDER_DECIDES),
    {
      id: 'no-jitter-peak',
      text: {
        en: 'Without jitter, up to 97 retries fall in one 50 ms window',
        ar: 'بلا jitter، يقع ما يصل إلى 97 إعادة في نافذة واحدة طولها 50 ms',
      },
      arm: 'no-jitter',
      metric: 'peak_retries_50ms',
      published: 97,
      together: 'no-jitter',
    },
    ...publishedRuns('jitter', { ...WITH_JITTER, ar: 'مع الـ jitter' }, [2.2, 2.3, 1.8], TOO_QUICK),
    {
      id: 'jitter-peak',
      text: {
        en: 'With jitter, about 30 retries fall in one 50 ms window',
        ar: 'مع الـ jitter، يقع نحو 30 إعادة في نافذة واحدة طولها 50 ms',
      },
      arm: 'jitter',
      metric: 'peak_retries_50ms',
      published: 30,
      together: 'jitter',
      cause: TOO_QUICK,
    },
    {
      id: 'sooner',
      text: { en: 'Jitter ends the herd about 100× sooner', ar: 'ينهي الـ jitter القطيع أسرع بنحو 100 مرة' },
      arm: 'no-jitter',
      metric: 'wall_ms',
      dividedBy: { arm: 'jitter' },
      published: 100,
      cause: TOO_QUICK,
      figure: 'runs',
    },
    {
      id: 'requests',
      text: { en: 'Jitter needs under half the requests', ar: 'يحتاج الـ jitter إلى أقل من نصف الطلبات' },
      arm: 'jitter',
      metric: 'requests',
      dividedBy: { arm: 'no-jitter' },
      max: 0.5,
    },
    {
      id: 'variance',
      text: {
        en: 'Without jitter, the time varies more from run to run',
        ar: 'بلا jitter يكون تباين الزمن بين التشغيلات أكبر',
      },
      arm: 'no-jitter',
      metric: 'wall_ms',
      spread: true,
      dividedBy: { arm: 'jitter' },
      min: 1,
      figure: 'runs',
      cause: {
        en: 'At 60 ms a token it is the reverse: every wave without jitter fills exactly 3 slots, so that herd is slow but predictable.',
        ar: 'عند 60 ms لكل token ينعكس التباين: كل موجة بلا jitter تملأ 3 خانات بالضبط، فيكون ذلك القطيع بطيئًا لكن زمنه متوقَّع.',
      },
    },
  ]),
  controls: herdControls({
    en: 'How much does jitter matter when a herd of {workload.herd} arrives at once?',
    ar: 'ما أثر الـ jitter حين يصل قطيع من {workload.herd} دفعة واحدة؟',
  }),
  figures: figuresWith(caption, [
    {
      form: 'herd',
      at: { 'provider.tokenDelay': '1ms' },
      title: {
        en: 'Without jitter the clients retry in lockstep; with it they are done far sooner',
        ar: 'بلا jitter يعيد العملاء المحاولة معًا، ومعه ينتهون أسرع بكثير',
      },
    },
    {
      form: 'runs',
      metrics: ['wall_ms', 'peak_retries_50ms', 'requests'],
      title: {
        en: 'Jitter ends the herd over 10× sooner at the chapter’s 60 ms a token, and over 50× at 1 ms',
        ar: 'ينهي الـ jitter القطيع أسرع بأكثر من 10 مرات عند 60 ms لكل token كما في الفصل، وبأكثر من 50 مرة عند 1 ms',
      },
    },
    {
      form: 'backoff',
      title: {
        en: 'Backoff doubles the wait up to 20 s; jitter draws any wait below that',
        ar: 'التراجع يضاعف الانتظار حتى 20 s، والـ jitter يختار أي انتظار دونه',
      },
    },
  ]),
} satisfies ScenarioInput;
