import type { ScenarioInput } from '../engine/scenario/schema.ts';
import { CHAPTER_PROVIDER, SHARED_SENDER } from '../mock-provider/chapter.ts';
import { CLIENTS, control, LONG_TIMES, SLOTS, TOKEN_SPEED } from './controls.ts';
import { claimsOf, figuresWith } from './shared.ts';

const retryBy = (retryAfter: 'ignore' | 'floor' | 'add') =>
  ({ attempts: 'unlimited', backoff: 'full-jitter', retryAfter }) as const;
const STATED = { 'workload.herd': 20, 'provider.tokenDelay': '60ms' };
/** The speed that the chapter's herd of 100 fits. */
const BIG_AND_QUICK = { 'workload.herd': 100, 'provider.tokenDelay': '1ms' };

const caption = {
  en: 'A herd meets 3 slots and a Retry-After of 1 s. The chapter states 20 clients and 60 ms a token; the other settings are ours.',
  ar: 'قطيع أمام 3 خانات وRetry-After مدته 1 s. يذكر الفصل 20 عميلًا و60 ms لكل token، وبقية الإعدادات من اختيارنا.',
};

export default {
  name: 'retry-after',
  question: {
    en: 'Should a client ignore Retry-After, take it as a floor, or add its backoff to it?',
    ar: 'هل يتجاهل العميل Retry-After، أم يجعله حدًّا أدنى، أم يضيف إليه مدة التراجع؟',
  },
  provider: CHAPTER_PROVIDER,
  ...SHARED_SENDER,
  workload: { herd: 20 },
  arms: {
    ignore: { label: { en: 'Ignore the header', ar: 'تجاهل الترويسة' }, retry: retryBy('ignore') },
    floor: {
      label: { en: 'Larger of header and backoff', ar: 'الأكبر من الترويسة والتراجع' },
      retry: retryBy('floor'),
    },
    add: { label: { en: 'Header plus backoff', ar: 'مجموع الترويسة والتراجع' }, retry: retryBy('add') },
  },
  // The chapter's own wait.
  baseline: 'floor',
  sweep: { 'workload.herd': [20, 100], 'provider.tokenDelay': ['60ms', '1ms'] },
  claims: claimsOf('chapter', [
    {
      id: 'floor-obeys',
      text: {
        en: 'Waiting the larger of Retry-After and the backoff never retries too early',
        ar: 'انتظار الأكبر من Retry-After ومدة التراجع لا يعيد المحاولة قبل أوانها أبدًا',
      },
      arm: 'floor',
      metric: 'early_retries',
      max: 0,
      figure: 'early',
    },
    {
      id: 'floor-is-best',
      text: {
        en: 'The larger of the two is the right wait: it is no slower than their sum, which obeys the header too',
        ar: 'الأكبر منهما هو الانتظار الصحيح: فهو ليس أبطأ من مجموعهما، الذي يلتزم بالترويسة أيضًا',
      },
      arm: 'floor',
      metric: 'wall_ms',
      dividedBy: { arm: 'add' },
      max: 1,
    },
    {
      id: 'sum-wins',
      text: {
        en: 'For 100 clients at 1 ms a token, their sum is the quicker wait',
        ar: 'مع 100 عميل و1 ms لكل token يكون مجموعهما هو الانتظار الأسرع',
      },
      source: 'ours',
      arm: 'add',
      metric: 'wall_ms',
      dividedBy: { arm: 'floor' },
      max: 1,
      at: BIG_AND_QUICK,
      figure: 'crowd',
    },
  ]),
  controls: [
    CLIENTS,
    SLOTS,
    TOKEN_SPEED,
    control('Retry-After', 'ترويسة Retry-After', 'provider.retryAfter', LONG_TIMES),
  ],
  figures: figuresWith(caption, [
    {
      form: 'runs',
      arms: ['floor', 'add'],
      metrics: ['wall_ms'],
      at: { 'workload.herd': 20 },
      title: {
        en: 'At the chapter’s 60 ms a token, the larger wait is quicker; at 1 ms, the sum is',
        ar: 'عند 60 ms لكل token كما في الفصل يكون الانتظار الأكبر أسرع؛ وعند 1 ms يكون المجموع أسرع',
      },
    },
    {
      name: 'crowd',
      form: 'runs',
      arms: ['floor', 'add'],
      metrics: ['wall_ms'],
      at: { 'workload.herd': 100 },
      title: {
        en: 'With 100 clients the two waits are close at 60 ms a token; at 1 ms, the sum is quicker',
        ar: 'مع 100 عميل يتقارب الانتظاران عند 60 ms لكل token؛ وعند 1 ms يكون المجموع أسرع',
      },
    },
    {
      name: 'early',
      form: 'runs',
      metrics: ['early_retries', 'requests'],
      at: STATED,
      title: {
        en: 'Ignoring the header means retrying when the provider has asked for quiet',
        ar: 'تجاهل الترويسة يعني الإعادة حين طلب المزوّد الانتظار',
      },
    },
    {
      form: 'herd',
      arms: ['floor', 'add'],
      at: BIG_AND_QUICK,
      title: {
        en: 'Taking the larger wait puts clients back in step; the sum keeps them apart',
        ar: 'أخذ الانتظار الأكبر يعيد العملاء إلى التزامن، والمجموع يُبقيهم متفرقين',
      },
    },
  ]),
} satisfies ScenarioInput;
