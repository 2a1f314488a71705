import type { ScenarioInput } from '../engine/scenario/schema.ts';
import { CHAPTER_PROVIDER } from '../mock-provider/chapter.ts';
import { attempts, control, inArms, SHORT_TIMES, TOKEN_SPEED } from './controls.ts';
import { claimsOf, figuresWith, setUp } from './shared.ts';

// The answer takes 780 ms. The second attempt runs from 500 to 800 ms, so it is there when the first one's ends.
const impatient = {
  stream: false,
  timeout: { total: '300ms' },
  retry: { attempts: 2, backoff: 'exponential' },
} as const;

const caption = setUp(
  'chapter',
  'An answer of 780 ms, a timeout of 300 ms, 2 attempts.',
  'إجابة تستغرق 780 ms، ومهلة 300 ms، ومحاولتان.',
);

export default {
  name: 'idempotency',
  question: {
    en: 'When a timed-out call is retried, what is billed and what is received?',
    ar: 'حين يُعاد استدعاء انتهت مهلته، ما الذي يُفوتر وما الذي يُستلم؟',
  },
  provider: CHAPTER_PROVIDER,
  workload: { herd: 1 },
  arms: {
    'no-key': { label: { en: 'Without a key', ar: 'بلا مفتاح idempotency' }, ...impatient },
    key: { label: { en: 'With a key', ar: 'مع المفتاح' }, ...impatient, idempotencyKey: true },
    'key-jitter': {
      label: { en: 'With a key and jitter', ar: 'مع المفتاح ومع jitter' },
      ...impatient,
      idempotencyKey: true,
      retry: { attempts: 2, backoff: 'full-jitter' },
    },
  },
  fitted: ['arms.key.retry.backoff'],
  claims: claimsOf('chapter', [
    {
      id: 'no-key-billed',
      text: { en: 'Without a key, 2 generations are billed', ar: 'بلا مفتاح idempotency يُفوتر توليدان' },
      arm: 'no-key',
      metric: 'billed',
      published: 2,
    },
    {
      id: 'no-key-received',
      text: { en: 'Without a key, no answer is received', ar: 'بلا مفتاح idempotency لا تُستلم أي إجابة' },
      arm: 'no-key',
      metric: 'completed',
      published: 0,
    },
    {
      id: 'key-billed',
      text: { en: 'With a key, 1 generation is billed', ar: 'مع المفتاح يُفوتر توليد واحد' },
      arm: 'key',
      metric: 'billed',
      published: 1,
    },
    {
      id: 'key-received',
      text: {
        en: "With a key, the second attempt receives the first one's answer",
        ar: 'مع المفتاح تستلم المحاولة الثانية إجابة الأولى',
      },
      arm: 'key',
      metric: 'completed',
      published: 1,
    },
    {
      id: 'key-jitter-received',
      text: {
        en: 'With an idempotency key and the chapter’s own jitter, the retry of a timed-out call receives the answer',
        ar: 'مع مفتاح idempotency والـ jitter الذي يستعمله الفصل، تستلم إعادةُ استدعاء انتهت مهلته الإجابةَ',
      },
      arm: 'key-jitter',
      metric: 'completed',
      min: 1,
      figure: 'runs',
      cause: {
        en: 'The retry must wait at least 180 ms, or it too times out before the answer is ready. A fixed 200 ms does; a wait drawn from 0 to 200 ms seldom does.',
        ar: 'يجب أن تنتظر الإعادة 180 ms على الأقل، وإلا انتهت مهلتها هي أيضًا قبل أن تجهز الإجابة. الانتظار الثابت 200 ms يكفي، أما العشوائي بين 0 و200 ms فنادرًا ما يكفي.',
      },
    },
  ]),
  controls: [
    control('Timeout', 'المهلة', inArms(['no-key', 'key', 'key-jitter'], 'timeout.total'), SHORT_TIMES),
    attempts(inArms(['no-key', 'key', 'key-jitter'], 'retry.attempts')),
    TOKEN_SPEED,
  ],
  figures: figuresWith(caption, [
    {
      form: 'billing',
      arms: ['no-key', 'key'],
      title: {
        en: 'Without a key, a retry pays twice for nothing; with one, it collects the first answer',
        ar: 'بلا مفتاح تدفع الإعادة مرتين بلا إجابة، ومعه تستلم الإجابة الأولى',
      },
    },
    {
      form: 'runs',
      metrics: ['billed', 'completed'],
      title: {
        en: 'A key always stops the second bill, but a jittered retry mostly misses the answer',
        ar: 'المفتاح يمنع الفاتورة الثانية دائمًا، لكن الإعادة مع jitter تفوتها الإجابة غالبًا',
      },
    },
  ]),
} satisfies ScenarioInput;
