import type { ScenarioInput } from '../engine/scenario/schema.ts';
import { attempts, control, FEW, gateWidth, inArms, relabelling, TRAFFIC } from './controls.ts';
import { claimsOf, figuresWith, perJob, setUp } from './shared.ts';

const timeout = { total: '10s' } as const;
const retry = { attempts: 3, base: '500ms' } as const;
const RETRYING = ['retries', 'budget', 'gate', 'short-queue'];

/** These jobs arrive long after the server has its speed back, so their share says whether it recovered. */
const recovery = { class: 'later', ...perJob('completed'), figure: 'outcomes' } as const;

const caption = setUp(
  'ours',
  '5 calls a second meet a batching server with 16 slots, which can finish about 7. From 30 s to 90 s it is 3 times slower. Unless its name says otherwise, each arm has a timeout of 10 s and 3 attempts.',
  '5 استدعاءات في الثانية تصل إلى خادم يولّد على دفعات، له 16 خانة ويقدر على إنهاء نحو 7. من 30 s إلى 90 s يبطؤ 3 أضعاف. لكل بديل مهلة 10 s و3 محاولات ما لم يقل اسمه غير ذلك.',
);

export default {
  name: 'self-hosted',
  question: {
    en: 'Can a timeout with retries turn one slow minute of a queueing server into a lasting collapse, and what prevents it?',
    ar: 'هل تحوّل المهلة مع الإعادات دقيقةً بطيئة في خادم ذي طابور إلى انهيار دائم، وما الذي يمنع ذلك؟',
  },
  runs: 10,
  provider: {
    like: 'vllm',
    concurrency: 16,
    tokenDelay: '10ms',
    batching: { perRequest: '0.5ms', perInputToken: '0.05ms' },
    faults: [{ slow: 3, from: '30s', until: '90s' }],
  },
  workload: {
    inputTokens: 500,
    outputTokens: 100,
    classes: {
      others: {
        label: { en: 'Minutes 1 to 3, and 5', ar: 'الدقائق 1 إلى 3، و5' },
        // Traffic goes on after the fourth minute, or its last retries would find the server free.
        poisson: [
          { perSecond: 5, for: '3m' },
          { perSecond: 0, for: '1m' },
          { perSecond: 5, for: '1m' },
        ],
      },
      later: {
        label: { en: 'Minute 4, after the slowdown', ar: 'الدقيقة 4، بعد زوال البطء' },
        from: '3m',
        poisson: { perSecond: 5, for: '1m' },
      },
    },
  },
  arms: {
    retries: { label: { en: 'Retries', ar: 'إعادات' }, timeout, retry },
    'no-retries': { label: { en: 'No retries', ar: 'بلا إعادة' }, timeout },
    'no-timeout': { label: { en: 'No timeout', ar: 'بلا مهلة' } },
    budget: {
      label: { en: 'Retry budget', ar: 'ميزانية إعادة' },
      timeout,
      retry: { ...retry, budget: { ratio: 0.1 } },
    },
    gate: { label: { en: 'Gate of 16', ar: 'بوابة سعتها 16' }, timeout, retry, gate: 16 },
    'short-queue': {
      label: { en: 'Queue of 8', ar: 'طابور سعته 8' },
      timeout,
      retry,
      provider: { queue: { max: 8 } },
    },
  },
  claims: claimsOf('ours', [
    {
      id: 'collapses',
      text: {
        en: 'With a timeout and retries, under a tenth of the jobs complete in the fourth minute, long after the slow one',
        ar: 'مع المهلة والإعادات يكتمل أقل من عُشر المهام في الدقيقة الرابعة، بعد الدقيقة البطيئة بزمن طويل',
      },
      arm: 'retries',
      ...recovery,
      max: 0.1,
    },
    {
      id: 'budget-recovers',
      text: {
        en: 'With a retry budget, at least 99% of those jobs complete',
        ar: 'مع ميزانية الإعادة يكتمل 99% على الأقل من تلك المهام',
      },
      arm: 'budget',
      ...recovery,
      min: 0.99,
    },
    {
      id: 'short-queue-recovers',
      text: {
        en: 'With a short queue at the server, at least 99% of them complete',
        ar: 'مع طابور قصير عند الخادم يكتمل 99% منها على الأقل',
      },
      arm: 'short-queue',
      ...recovery,
      min: 0.99,
    },
    {
      id: 'gate-loses-none',
      text: {
        en: 'A gate as wide as the slots makes jobs wait before their timeout starts, so none fails, even in the slow minute',
        ar: 'بوابة بسعة الخانات تجعل المهام تنتظر قبل أن تبدأ مهلتها، فلا تفشل مهمة حتى في الدقيقة البطيئة',
      },
      arm: 'gate',
      metric: 'failed',
      max: 0,
      figure: 'outcomes',
    },
  ]),
  controls: [
    TRAFFIC,
    control('Times slower in that minute', 'أضعاف البطء في تلك الدقيقة', 'provider.faults.0.slow', FEW),
    control('Timeout', 'المهلة', inArms([...RETRYING, 'no-retries'], 'timeout.total'), [
      '3s',
      '5s',
      '10s',
      '20s',
      '30s',
      '60s',
    ]),
    relabelling(attempts(inArms(RETRYING, 'retry.attempts')), 'Attempts: #', 'المحاولات: #'),
    gateWidth([4, 8, 16, 32, 64, 128, 256]),
    relabelling(
      control(
        'Places in the short queue',
        'سعة الطابور القصير',
        'arms.short-queue.provider.queue.max',
        [0, 8, 32, 64, 128, 256],
      ),
      'Queue of #',
      'طابور سعته #',
    ),
  ],
  figures: figuresWith(caption, [
    {
      form: 'load',
      title: {
        en: 'A timeout with retries turns one slow minute into a collapse that lasts as long as the traffic',
        ar: 'المهلة مع الإعادات تحوّل دقيقة بطيئة واحدة إلى انهيار يدوم ما دام الحمل',
      },
    },
    {
      form: 'queue',
      title: {
        en: 'With retries, the server’s queue never drains while traffic lasts; a gate keeps it empty',
        ar: 'مع الإعادات لا يفرغ طابور الخادم ما دام الحمل، والبوابة تُبقيه فارغًا',
      },
    },
    {
      form: 'outcomes',
      byClass: true,
      title: {
        en: 'Only unchecked retries still fail in the fourth minute; a gate, or no timeout, loses no job at all',
        ar: 'وحدها الإعادات غير المقيَّدة تظل تفشل في الدقيقة الرابعة؛ ومع البوابة أو بلا مهلة لا تضيع أي مهمة',
      },
    },
    {
      form: 'latency',
      title: {
        en: 'A gate, or no timeout, completes every job, but some wait half a minute',
        ar: 'مع البوابة أو بلا مهلة تكتمل كل مهمة، لكن بعضها ينتظر نصف دقيقة',
      },
    },
  ]),
} satisfies ScenarioInput;
