import type { ScenarioInput } from '../engine/scenario/schema.ts';
import { CHAPTER_PROVIDER } from '../mock-provider/chapter.ts';
import { ANSWER_LENGTH, control, FEW, inArms, TOKEN_SPEED } from './controls.ts';
import { CHAPTER_HAS_NO_FIGURES, claimsOf, figuresWith, setUp } from './shared.ts';

const breaksOnce = { faults: [{ stream: 'close', after: 8, first: 1 }] };
const retry = { attempts: 2, backoff: 'exponential' } as const;
/** The client hangs up between the fifth and the sixth of 13 tokens. */
const deadline = '330ms';

const caption = setUp(
  'chapter-idea',
  'A prompt of 20 tokens and an answer of 13.',
  'موجِّه من 20 token وإجابة من 13.',
);

export default {
  name: 'broken-stream',
  question: {
    en: 'What is paid for when a stream breaks, or when the client leaves?',
    ar: 'ما الذي يُدفع ثمنه حين ينقطع البث أو يغادر العميل؟',
  },
  provider: CHAPTER_PROVIDER,
  workload: { herd: 1 },
  arms: {
    restart: {
      label: { en: 'Restart the stream', ar: 'إعادة البث' },
      provider: breaksOnce,
      retry: { ...retry, partial: 'restart' },
    },
    keep: {
      label: { en: 'Keep what arrived', ar: 'الاحتفاظ بما وصل' },
      provider: breaksOnce,
      retry: { ...retry, partial: 'keep' },
    },
    cancel: {
      label: { en: 'Timeout; provider goes on', ar: 'مهلة، والمزوّد يواصل' },
      provider: { afterDisconnect: 'continue' },
      deadline,
    },
    'cancel-honoured': {
      label: { en: 'Timeout; provider stops', ar: 'مهلة، والمزوّد يتوقف' },
      provider: { afterDisconnect: 'stop' },
      deadline,
    },
    'user-cancel': {
      label: { en: 'Cancel; provider goes on', ar: 'إلغاء، والمزوّد يواصل' },
      provider: { afterDisconnect: 'continue' },
      cancelAfter: deadline,
    },
  },
  caveat: CHAPTER_HAS_NO_FIGURES,
  claims: claimsOf('ours', [
    {
      id: 'restart-pays-twice',
      text: {
        en: 'Restarting a broken stream pays for two generations',
        ar: 'إعادة البث المنقطع تدفع ثمن توليدين',
      },
      arm: 'restart',
      metric: 'billed',
      min: 2,
      max: 2,
    },
    {
      id: 'keep-pays-once',
      text: {
        en: 'Keeping a broken stream pays for one generation',
        ar: 'الاحتفاظ بالبث المنقطع يدفع ثمن توليد واحد',
      },
      arm: 'keep',
      metric: 'billed',
      min: 1,
      max: 1,
    },
    {
      id: 'keep-is-partial',
      text: { en: 'Keeping a broken stream gives partial text', ar: 'الاحتفاظ بالبث المنقطع يعطي نصًّا جزئيًّا' },
      arm: 'keep',
      metric: 'partial',
      min: 1,
    },
    {
      id: 'cancel-is-billed',
      text: {
        en: 'If the provider goes on after a cancel, all 20 input and 13 output tokens are billed',
        ar: 'إذا واصل المزوّد بعد الإلغاء فُوترت الـ tokens كلها: 20 للمدخلات، 13 للمخرجات',
      },
      arm: 'user-cancel',
      figure: 'cancel',
      metric: 'billed_tokens',
      min: 33,
      max: 33,
    },
  ]),
  controls: [
    ANSWER_LENGTH,
    TOKEN_SPEED,
    control(
      'Chunks before the break',
      'القطع قبل الانقطاع',
      inArms(['restart', 'keep'], 'provider.faults.0.after'),
      FEW,
    ),
  ],
  figures: figuresWith(caption, [
    {
      form: 'billing',
      arms: ['restart', 'keep'],
      title: {
        en: 'When a stream breaks, restarting pays twice and keeping it gives partial text',
        ar: 'حين ينقطع البث تدفع إعادته مرتين، ويعطي الاحتفاظ به نصًّا جزئيًّا',
      },
    },
    {
      name: 'cancel',
      form: 'billing',
      arms: ['user-cancel', 'cancel', 'cancel-honoured'],
      title: {
        en: 'Hanging up saves tokens only if the provider stops too',
        ar: 'إنهاء الاتصال لا يوفّر tokens إلا إذا توقف المزوّد أيضًا',
      },
    },
    {
      form: 'runs',
      arms: ['restart', 'keep'],
      metrics: ['billed_tokens', 'completed'],
      title: {
        en: 'After a break, a whole answer costs more tokens than a partial one',
        ar: 'بعد الانقطاع تكلّف الإجابة الكاملة tokens أكثر من الجزئية',
      },
    },
  ]),
} satisfies ScenarioInput;
