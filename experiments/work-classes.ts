import type { EnvelopeInput } from '../engine/envelope/envelope.ts';
import type { ScenarioInput } from '../engine/scenario/schema.ts';
import { control, LONG_TIMES, SLOTS } from './controls.ts';
import { claimsOf, ESSAY_HAS_NO_NUMBERS, figuresWith, perJob, setUp } from './shared.ts';

function envelope(
  disposition: EnvelopeInput['disposition'],
  location: string,
  alertAfter: string,
): EnvelopeInput {
  const pending = { location, owner: 'operations', alertAfter };
  return { signal: [429], disposition, preserve: ['item', 'position', 'steps'], pending };
}

const RETRY_SOON = { kind: 'retry', wait: '300ms', attempts: 4, destination: 'needs-review' } as const;
const QUEUE = { kind: 'queue', capacity: 200, whenFull: 'fail-newest' } as const;
const AFTER_HOURS = { kind: 'defer', until: 'trigger', at: '4s' } as const;

const caption = setUp(
  'essay',
  'A batch of 36 jobs and 3 confirmations a second, which customers await, share 3 slots.',
  'دفعة من 36 مهمة و3 تأكيدات في الثانية تتقاسم 3 خانات.',
);

export default {
  name: 'work-classes',
  question: {
    en: 'Can one reaction to a refusal serve both a waiting customer and a nightly batch?',
    ar: 'هل يصلح ردّ فعل واحد على الرفض لزبون ينتظر ولدفعة ليلية معًا؟',
  },
  caveat: ESSAY_HAS_NO_NUMBERS,
  // Three calls at once, of 400 ms each, so the batch alone is nearly five seconds of work.
  provider: { concurrency: 3, tokenDelay: '400ms', retryAfter: '250ms' },
  workload: {
    outputTokens: 1,
    classes: {
      confirmation: {
        label: { en: 'Confirmations', ar: 'تأكيدات الزبائن' },
        poisson: { perSecond: 3, for: '2s' },
        from: '1s',
        deadline: '2s',
      },
      enrichment: { label: { en: 'Nightly batch', ar: 'الدفعة الليلية' }, herd: 36, deadline: '8h' },
    },
  },
  arms: {
    'retry-both': {
      label: { en: 'Retry both', ar: 'إعادة المحاولة للصنفين' },
      envelope: envelope(RETRY_SOON, 'open-work', '1s'),
    },
    'queue-both': {
      label: { en: 'Queue both', ar: 'طابور للصنفين' },
      envelope: envelope(QUEUE, 'open-work', '1s'),
    },
    'envelope-each': {
      label: { en: 'An envelope for each', ar: 'نطاق سعة لكل صنف' },
      envelopes: {
        confirmation: envelope(RETRY_SOON, 'open-confirmations', '1s'),
        enrichment: envelope(AFTER_HOURS, 'night-batch', '1h'),
      },
    },
  },
  claims: claimsOf('essay', [
    {
      id: 'retry-fails-batch',
      text: {
        en: 'Quick retries for both fail over half of the batch',
        ar: 'الإعادات السريعة للصنفين تُفشل أكثر من نصف الدفعة',
      },
      arm: 'retry-both',
      class: 'enrichment',
      ...perJob('failed'),
      min: 0.5,
    },
    {
      id: 'retry-serves-customers',
      text: { en: 'They do serve most customers', ar: 'لكنها تخدم معظم الزبائن' },
      arm: 'retry-both',
      class: 'confirmation',
      ...perJob('completed'),
      min: 0.75,
    },
    {
      id: 'queue-fails-customers',
      text: {
        en: 'In one queue for both, most confirmations pass their deadline behind the batch',
        ar: 'في طابور واحد للصنفين تتجاوز معظم التأكيدات مهلتها خلف الدفعة',
      },
      arm: 'queue-both',
      class: 'confirmation',
      ...perJob('cancelled'),
      min: 0.75,
    },
    {
      id: 'queue-serves-batch',
      text: { en: 'It does complete the batch', ar: 'لكنه يُكمل الدفعة' },
      arm: 'queue-both',
      class: 'enrichment',
      ...perJob('completed'),
      min: 1,
    },
    {
      id: 'each-serves-customers',
      text: {
        en: 'With an envelope for each, every confirmation is in time',
        ar: 'مع نطاق سعة لكل صنف يصل كل تأكيد في وقته',
      },
      arm: 'envelope-each',
      class: 'confirmation',
      ...perJob('completed'),
      min: 1,
    },
    {
      id: 'each-serves-batch',
      text: {
        en: 'With an envelope for each, the whole batch is completed too',
        ar: 'مع نطاق سعة لكل صنف تكتمل الدفعة كلها أيضًا',
      },
      arm: 'envelope-each',
      class: 'enrichment',
      ...perJob('completed'),
      min: 1,
    },
  ]),
  controls: [
    control('Jobs in the batch', 'مهام الدفعة', 'workload.classes.enrichment.herd', [6, 12, 24, 36, 60, 100]),
    control('A customer waits for', 'ينتظر الزبون', 'workload.classes.confirmation.deadline', LONG_TIMES),
    SLOTS,
  ],
  figures: figuresWith(caption, [
    {
      name: 'classes',
      form: 'outcomes',
      metrics: ['completed', 'failed'],
      byClass: true,
      title: {
        en: 'Retries fail the batch, one queue fails the customers; an envelope for each serves both',
        ar: 'الإعادات تُفشل الدفعة والطابور الواحد يخذل الزبائن، ونطاق سعة لكل صنف يخدمهما معًا',
      },
    },
    {
      form: 'backlog',
      byClass: true,
      title: {
        en: 'Deferring the batch leaves the slots to the customers, and it still completes',
        ar: 'تأجيل الدفعة يترك الخانات للزبائن، وتكتمل الدفعة مع ذلك',
      },
    },
  ]),
} satisfies ScenarioInput;
