import type { EnvelopeInput } from '../engine/envelope/envelope.ts';
import type { ScenarioInput } from '../engine/scenario/schema.ts';
import { control, TRAFFIC } from './controls.ts';
import { claimsOf, ESSAY_HAS_NO_NUMBERS, figuresWith, perJob, setUp } from './shared.ts';

const FULL = {
  signal: [429],
  disposition: { kind: 'queue', capacity: 200, whenFull: 'fail-newest' },
  preserve: ['item', 'position', 'steps'],
  pending: { location: 'open-orders', owner: 'operations', alertAfter: '1s' },
} satisfies EnvelopeInput;

function without(field: keyof typeof FULL): { envelope: EnvelopeInput } {
  const { [field]: _, ...others } = FULL;
  return { envelope: { ...others, gaps: [field] } };
}

const caption = setUp(
  'essay',
  '10 orders a second; every call is refused for 1 s, and later the worker crashes.',
  '10 طلبيات في الثانية، ويُرفض كل استدعاء مدة 1 s، ثم ينهار العامل.',
);

export default {
  name: 'envelope-gaps',
  question: {
    en: "What does it cost to leave out each of an envelope's four fields?",
    ar: 'ما كلفة إغفال كل حقل من حقول نطاق السعة الأربعة؟',
  },
  caveat: ESSAY_HAS_NO_NUMBERS,
  // Every call is refused for one second. Later, before the backlog has cleared, the worker crashes.
  provider: { tokenDelay: '300ms', retryAfter: '1s', faults: [{ status: 429, from: '1s', until: '2s' }] },
  crashes: [{ at: '4.5s', for: '250ms' }],
  workload: {
    outputTokens: 1,
    poisson: { perSecond: 10, for: '3.5s' },
    steps: [{ name: 'book-order', sideEffect: true }, { name: 'write-receipt' }],
  },
  arms: {
    full: { label: { en: 'All four fields', ar: 'الحقول الأربعة كلها' }, envelope: FULL },
    'no-signal': { label: { en: 'No capacity signal', ar: 'بلا إشارة السعة' }, ...without('signal') },
    'no-disposition': { label: { en: 'No disposition', ar: 'بلا تصرّف' }, ...without('disposition') },
    'no-preserve': { label: { en: 'No preserved state', ar: 'بلا حالة محفوظة' }, ...without('preserve') },
    'no-pending': {
      label: { en: 'No pending-work location', ar: 'بلا موضع للعمل المعلَّق' },
      ...without('pending'),
    },
  },
  claims: claimsOf('essay', [
    {
      id: 'full-completes',
      text: { en: 'A full envelope completes every order', ar: 'نطاق السعة الكامل يُكمل كل طلبية' },
      arm: 'full',
      ...perJob('completed'),
      min: 1,
    },
    {
      id: 'full-books-once',
      text: { en: 'It books no order twice', ar: 'ولا يسجّل أي طلبية مرتين' },
      arm: 'full',
      metric: 'repeated_side_effects',
      max: 0,
    },
    {
      id: 'full-alerts',
      text: {
        en: 'Its owner is told within 1.5 s of the first refusal',
        ar: 'ويُبلَّغ مالكه خلال 1.5 s من أول رفض',
      },
      arm: 'full',
      metric: 'unnoticed_ms',
      max: 1500,
    },
    {
      id: 'signal-fails',
      text: {
        en: 'Without a signal, over a fifth of the orders fail that only had to wait',
        ar: 'بلا إشارة سعة يفشل أكثر من خُمس الطلبيات، وكان يكفيها الانتظار',
      },
      arm: 'no-signal',
      ...perJob('failed'),
      min: 0.2,
    },
    {
      id: 'disposition-loses',
      text: {
        en: 'Without a disposition, over a fifth of the orders are lost',
        ar: 'بلا تصرّف يُفقد أكثر من خُمس الطلبيات',
      },
      arm: 'no-disposition',
      ...perJob('lost'),
      min: 0.2,
    },
    {
      id: 'preserve-loses',
      text: {
        en: 'Without preserved state, the crash loses over a fifth of the orders',
        ar: 'بلا حالة محفوظة يُفقد الانهيار أكثر من خُمس الطلبيات',
      },
      arm: 'no-preserve',
      ...perJob('lost'),
      min: 0.2,
    },
    {
      id: 'preserve-repeats',
      text: {
        en: 'Without preserved state, some orders are booked twice',
        ar: 'بلا حالة محفوظة تُسجَّل بعض الطلبيات مرتين',
      },
      arm: 'no-preserve',
      metric: 'repeated_side_effects',
      min: 1,
    },
    {
      id: 'pending-hides',
      text: {
        en: 'Without a pending location, nobody knows of the backlog for 4 s or more',
        ar: 'بلا موضع للعمل المعلَّق لا يعلم أحد بالتراكم مدة 4 s أو أكثر',
      },
      arm: 'no-pending',
      metric: 'unnoticed_ms',
      min: 4000,
    },
  ]),
  controls: [
    control('The worker crashes at', 'يتعطّل العامل عند', 'crashes.0.at', [
      '1.5s',
      '2s',
      '2.5s',
      '3s',
      '4.5s',
      '6s',
    ]),
    control('Refusals end at', 'ينتهي الرفض عند', 'provider.faults.0.until', [
      '1.5s',
      '2s',
      '3s',
      '4s',
      '5s',
    ]),
    TRAFFIC,
  ],
  figures: figuresWith(caption, [
    {
      name: 'costs',
      form: 'outcomes',
      metrics: ['failed', 'lost', 'repeated_side_effects', 'unnoticed_ms'],
      title: {
        en: 'Each missing field has its price: work fails, is lost, is done twice or waits unseen',
        ar: 'لكل حقل ناقص ثمنه: عمل يفشل أو يُفقد أو يتكرر أو ينتظر ولا يراه أحد',
      },
    },
    {
      form: 'backlog',
      title: {
        en: 'Only the full envelope keeps refused work both safe and in sight',
        ar: 'نطاق السعة الكامل وحده يُبقي العمل المرفوض محفوظًا ومرئيًّا',
      },
    },
  ]),
} satisfies ScenarioInput;
