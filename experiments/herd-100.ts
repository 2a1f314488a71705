import type { LocalText } from '../engine/results/local-text.ts';
import type { ScenarioInput } from '../engine/scenario/schema.ts';
import { CHAPTER_PROVIDER, SHARED_SENDER } from '../mock-provider/chapter.ts';
import { herdControls } from './controls.ts';
import { claimsOf, figuresWith, WITH_JITTER, WITHOUT_JITTER } from './shared.ts';

const retry = { attempts: 'unlimited', retryAfter: 'ignore' } as const;
const obeying = { ...retry, retryAfter: 'floor' } as const;
const IGNORING_ARMS = ['no-jitter', 'jitter'];

/** The chapter's client obeys Retry-After, so each claim is judged on an arm that does, and then on one that does not. */
const standIns = { 'no-jitter-obeying': 'no-jitter', 'jitter-obeying': 'jitter' };

const TOO_QUICK = {
  en: 'At 60 ms a token, 100 answers through 3 slots take at least 26.5 s. A faster server is not enough by itself: clients that obey Retry-After come back together after 1 s, even with jitter.',
  ar: 'عند 60 ms لكل token تستغرق 100 إجابة عبر 3 خانات 26.5 s على الأقل. والخادم الأسرع لا يكفي وحده: فالعملاء الملتزمون بـ Retry-After يعودون معًا بعد 1 s حتى مع الـ jitter.',
};
const SENDER_DECIDES = {
  en: 'No setting that we ran gives the three published times. With fast tokens the time turns on how fast the machine sends, which we only model, so this verdict says as much about our model as about the chapter.',
  ar: 'لا يعطي أي إعداد شغّلناه الأزمنة الثلاثة المنشورة. فمع tokens سريعة يتوقف الزمن على سرعة إرسال الجهاز، ونحن نحاكيها فقط، فهذا الحكم يخصّ نموذجنا بقدر ما يخصّ الفصل.',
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
      en: `${wording.en}, 100 clients are done in ${time} s (published run ${index + 1} of 3)`,
      ar: `${wording.ar}، ينتهي 100 عميل في ${time} s (التشغيل المنشور ${index + 1} من 3)`,
    },
    arm: `${arm}-obeying`,
    standIns,
    metric: 'wall_ms',
    published: Math.round(time * 1000),
    together: arm,
    repeatOf: index > 0 ? `${arm}-run-1` : undefined,
    cause,
    figure: 'runs',
  }));
}

const caption = {
  en: '100 clients meet 3 slots. They ignore Retry-After unless their label says otherwise. The chapter states 60 ms a token, but its times fit 1 ms.',
  ar: 'يتزاحم 100 عميل على 3 خانات، ويتجاهلون Retry-After ما لم يذكر اسم البديل غير ذلك. يذكر الفصل 60 ms لكل token، لكن أزمنته توافق 1 ms.',
};

export default {
  name: 'herd-100',
  question: {
    en: 'How much does jitter matter when 100 clients are refused at once?',
    ar: 'ما أثر الـ jitter حين يُرفض 100 عميل دفعة واحدة؟',
  },
  provider: CHAPTER_PROVIDER,
  ...SHARED_SENDER,
  workload: { herd: 100 },
  arms: {
    'no-jitter': { label: WITHOUT_JITTER, retry: { ...retry, backoff: 'exponential' } },
    jitter: { label: WITH_JITTER, retry: { ...retry, backoff: 'full-jitter' } },
    'no-jitter-obeying': {
      label: { en: 'Without jitter, obeying Retry-After', ar: 'بلا jitter، مع الالتزام بـ Retry-After' },
      retry: { ...obeying, backoff: 'exponential' },
    },
    'jitter-obeying': {
      label: { en: 'With jitter, obeying Retry-After', ar: 'مع jitter والالتزام بـ Retry-After' },
      retry: { ...obeying, backoff: 'full-jitter' },
    },
  },
  // The speed that the chapter states, then the one that its figures fit.
  sweep: { 'provider.tokenDelay': ['60ms', '1ms'] },
  caveat: {
    en: 'The chapter does not say whether this herd obeyed Retry-After. Its client does, so we take that as stated, with 60 ms a token, and also run the herd ignoring it.',
    ar: 'لا يذكر الفصل هل التزم هذا القطيع بـ Retry-After. لكن عميله يلتزم به، فنعدّ ذلك من المعاملات المذكورة مع 60 ms لكل token، ونشغّل القطيع متجاهلًا له أيضًا.',
  },
  claims: claimsOf('chapter', [
    ...publishedRuns('no-jitter', WITHOUT_JITTER, [65.6, 245.7, 225.6], SENDER_DECIDES),
    {
      id: 'no-jitter-peak',
      text: {
        en: 'Without jitter, 100 clients send up to 97 retries in one 50 ms window',
        ar: 'بلا jitter، يرسل 100 عميل ما يصل إلى 97 إعادة في نافذة واحدة طولها 50 ms',
      },
      arm: 'no-jitter-obeying',
      standIns,
      metric: 'peak_retries_50ms',
      published: 97,
      together: 'no-jitter',
    },
    ...publishedRuns('jitter', { ...WITH_JITTER, ar: 'مع الـ jitter' }, [2.2, 2.3, 1.8], TOO_QUICK),
    {
      id: 'jitter-peak',
      text: {
        en: 'With jitter, 100 clients send at most about 30 retries in one 50 ms window',
        ar: 'مع الـ jitter، يرسل 100 عميل نحو 30 إعادة على الأكثر في نافذة واحدة طولها 50 ms',
      },
      arm: 'jitter-obeying',
      standIns,
      metric: 'peak_retries_50ms',
      published: 30,
      together: 'jitter',
      cause: TOO_QUICK,
    },
    {
      id: 'sooner',
      text: {
        en: '100 clients are done about 100× sooner with jitter than without',
        ar: 'ينتهي 100 عميل مع الـ jitter أسرع بنحو 100 مرة منهم بدونه',
      },
      arm: 'no-jitter-obeying',
      standIns,
      metric: 'wall_ms',
      dividedBy: { arm: 'jitter-obeying' },
      published: 100,
      cause: TOO_QUICK,
      figure: 'runs',
    },
    {
      id: 'requests',
      text: {
        en: 'With jitter, 100 clients send under half as many requests as without',
        ar: 'مع الـ jitter يرسل 100 عميل أقل من نصف ما يرسلونه بدونه',
      },
      arm: 'jitter-obeying',
      standIns,
      metric: 'requests',
      dividedBy: { arm: 'no-jitter-obeying' },
      max: 0.5,
    },
    {
      id: 'variance',
      text: {
        en: 'The time that 100 clients take varies more from run to run without jitter than with it',
        ar: 'تباين زمن 100 عميل بين التشغيلات أكبر بلا jitter منه معه',
      },
      arm: 'no-jitter-obeying',
      standIns,
      metric: 'wall_ms',
      spread: true,
      dividedBy: { arm: 'jitter-obeying' },
      min: 1,
      figure: 'runs',
      cause: {
        en: 'At 60 ms a token it is the reverse: every wave without jitter fills exactly 3 slots, so that herd is slow but predictable.',
        ar: 'عند 60 ms لكل token ينعكس التباين: كل موجة بلا jitter تملأ 3 خانات بالضبط، فيكون ذلك القطيع بطيئًا لكن زمنه متوقَّع.',
      },
    },
  ]),
  controls: herdControls(
    {
      en: 'How much does jitter matter when a herd of {workload.herd} arrives at once?',
      ar: 'ما أثر الـ jitter حين يصل قطيع من {workload.herd} دفعة واحدة؟',
    },
    ['no-jitter-obeying', 'jitter-obeying'],
  ),
  figures: figuresWith(caption, [
    {
      form: 'herd',
      arms: IGNORING_ARMS,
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
        en: 'Jitter ends the herd over 10× sooner; over 50× takes both 1 ms a token and ignoring Retry-After',
        ar: 'ينهي الـ jitter القطيع أسرع بأكثر من 10 مرات؛ وتجاوز 50 مرة يتطلب 1 ms لكل token وتجاهل Retry-After معًا',
      },
    },
    {
      form: 'backoff',
      arms: IGNORING_ARMS,
      title: {
        en: 'Backoff doubles the wait up to 20 s; jitter draws any wait below that',
        ar: 'التراجع يضاعف الانتظار حتى 20 s، والـ jitter يختار أي انتظار دونه',
      },
    },
  ]),
} satisfies ScenarioInput;
