import type { ScenarioInput } from '../engine/scenario/schema.ts';
import { CHAPTER_PROVIDER } from '../mock-provider/chapter.ts';
import { control, LONG_TIMES, relabelling } from './controls.ts';
import { claimsOf, figuresWith } from './shared.ts';

const caption = {
  en: 'The server never answers, as in the chapter. We added the first-event timer and the cancel. In a simulation, Node’s 300 s is assumed, not measured.',
  ar: 'خادم الفصل الذي لا يجيب أبدًا، ومهلة الحدث الأول والإلغاء من إضافتنا. مهلة Node البالغة 300 s مفترضة في المحاكاة لا مقيسة.',
};

export default {
  name: 'timeouts',
  question: {
    en: 'How long does a client wait for a server that never answers?',
    ar: 'كم ينتظر العميل خادمًا لا يجيب أبدًا؟',
  },
  provider: { ...CHAPTER_PROVIDER, faults: [{ connection: 'hang' }] },
  workload: { herd: 1 },
  arms: {
    none: { label: { en: 'No timeout', ar: 'بلا مهلة' } },
    deadline: { label: { en: 'Deadline of 5 s', ar: 'مهلة كلية 5 s' }, timeout: { total: '5s' } },
    'first-event': {
      label: { en: 'First event within 2 s', ar: 'الحدث الأول خلال 2 s' },
      timeout: { total: '5s', firstEvent: '2s' },
    },
    cancel: {
      label: { en: 'The user cancels', ar: 'المستخدم يلغي' },
      timeout: { total: '5s' },
      cancelAfter: '3s',
    },
  },
  claims: claimsOf('chapter', [
    {
      id: 'deadline',
      text: {
        en: 'With a 5 s deadline, the client gives up after 5.0 s',
        ar: 'مع مهلة قدرها 5 s يستسلم العميل بعد 5.0 s',
      },
      arm: 'deadline',
      metric: 'wall_ms',
      published: 5000,
    },
    {
      id: 'none',
      text: {
        en: 'With no timeout, the client gives up after 300.8 s',
        ar: 'بلا مهلة يستسلم العميل بعد 300.8 s',
      },
      arm: 'none',
      metric: 'wall_ms',
      published: 300_800,
      assumes: {
        en: "Node's fetch gives up after 300 s without headers",
        ar: 'تستسلم fetch في Node بعد 300 s بلا ترويسات',
      },
    },
    {
      id: 'first-event',
      text: {
        en: 'A first-event timer gives up on a hung server before the deadline does',
        ar: 'مهلة الحدث الأول تتخلى عن الخادم المعلَّق قبل المهلة الكلية',
      },
      source: 'ours',
      arm: 'first-event',
      metric: 'wall_ms',
      dividedBy: { arm: 'deadline' },
      max: 0.5,
      figure: 'timers',
    },
    {
      id: 'cancel',
      text: {
        en: "A user's cancel is not recorded as a timeout",
        ar: 'إلغاء المستخدم لا يُسجَّل على أنه انتهاء مهلة',
      },
      source: 'ours',
      arm: 'cancel',
      metric: 'timeouts',
      max: 0,
      figure: 'timers',
    },
  ]),
  controls: [
    relabelling(
      control('Deadline', 'المهلة الكلية', 'arms.deadline.timeout.total', LONG_TIMES),
      'Deadline of #',
      'مهلة كلية #',
    ),
    relabelling(
      control(
        'Wait for the first event',
        'مهلة الحدث الأول',
        'arms.first-event.timeout.firstEvent',
        LONG_TIMES,
      ),
      'First event within #',
      'الحدث الأول خلال #',
    ),
    control('The user cancels after', 'يلغي المستخدم بعد', 'arms.cancel.cancelAfter', LONG_TIMES),
  ],
  figures: figuresWith(caption, [
    {
      form: 'endings',
      arms: ['none', 'deadline'],
      title: {
        en: 'With no timeout of its own, a client hangs for five minutes',
        ar: 'بلا مهلة خاصة به يبقى العميل معلَّقًا خمس دقائق',
      },
    },
    {
      name: 'timers',
      form: 'endings',
      arms: ['deadline', 'first-event', 'cancel'],
      title: {
        en: 'Two timers and a cancel can each end the call, and the client records which did',
        ar: 'مهلتان وإلغاء، كلٌّ منها ينهي الاستدعاء، والعميل يسجّل أيّها أنهاه',
      },
    },
    {
      form: 'runs',
      metrics: ['wall_ms'],
      title: {
        en: 'No call gets an answer, but a timer ends the wait in seconds, not minutes',
        ar: 'لا استدعاء يحصل على إجابة، لكن المهلة تنهي الانتظار في ثوانٍ لا دقائق',
      },
    },
  ]),
} satisfies ScenarioInput;
