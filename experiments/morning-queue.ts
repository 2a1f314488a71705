import type { EnvelopeInput } from '../engine/envelope/envelope.ts';
import type { ScenarioInput } from '../engine/scenario/schema.ts';
import { SLOTS, TOKEN_SPEED, TRAFFIC } from './controls.ts';
import { claimsOf, ESSAY_HAS_NO_NUMBERS, figuresWith, perJob, setUp } from './shared.ts';

/** The remedies differ in their disposition alone. */
function remedy(disposition: EnvelopeInput['disposition']): { envelope: EnvelopeInput } {
  const pending = { location: 'open-tickets', owner: 'support', alertAfter: '1.5s' };
  return { envelope: { signal: [429], disposition, preserve: ['item', 'position', 'steps'], pending } };
}

const WAVE = { perSecond: 18, for: '1s' };
const incident = { arm: 'log-and-drop', class: 'tickets' };
const againstIncident = { class: 'tickets', dividedBy: { arm: 'log-and-drop' } };

const caption = setUp(
  'essay',
  'Two waves of 18 tickets a second meet 3 slots.',
  'موجتان في كل منهما 18 تذكرة في الثانية، أمام 3 خانات.',
);

/** The arms that lose no ticket, as an Arabic claim names each. */
const KEEPERS = {
  'immediate-retry': 'الإعادة الفورية',
  retry: 'إعادة المحاولة',
  queue: 'الإدراج في الطابور',
  defer: 'التأجيل',
  degrade: 'التنفيذ المخفَّف',
};

export default {
  name: 'morning-queue',
  question: {
    en: 'When a morning rush is refused, what becomes of the work that was already accepted?',
    ar: 'حين تُرفض زحمة الصباح، ما مصير العمل الذي سبق قبوله؟',
  },
  caveat: ESSAY_HAS_NO_NUMBERS,
  // Three calls at once, of 400 ms each: room for 7.5 a second. Each wave brings 18.
  provider: { concurrency: 3, tokenDelay: '400ms', retryAfter: '500ms' },
  workload: {
    outputTokens: 1,
    classes: {
      // A ticket can be filed without its summary, as long as it says so.
      tickets: {
        label: { en: 'Tickets', ar: 'التذاكر' },
        poisson: [WAVE, { perSecond: 0, for: '1.5s' }, WAVE],
        steps: [{ name: 'summarise', optional: true }],
      },
      // Somebody checks the connection between the two waves.
      'connection-test': { label: { en: 'Connection test', ar: 'اختبار الاتصال' }, herd: 1, from: '1.9s' },
    },
  },
  arms: {
    'log-and-drop': {
      label: { en: 'Log and move on', ar: 'التسجيل ثم المضيّ' },
      envelope: {
        signal: [429],
        pending: { location: 'logs' },
        gaps: ['disposition', 'preserve', 'pending'],
      },
    },
    'immediate-retry': {
      label: { en: 'Retry at once', ar: 'الإعادة فورًا' },
      ...remedy({
        kind: 'retry',
        wait: '0ms',
        retryAfter: 'ignore',
        attempts: 4,
        destination: 'needs-review',
      }),
    },
    retry: {
      label: { en: 'Retry with a wait', ar: 'إعادة المحاولة بانتظار' },
      ...remedy({ kind: 'retry', wait: '1s', attempts: 4, destination: 'needs-review' }),
    },
    queue: {
      label: { en: 'Queue', ar: 'الإدراج في الطابور' },
      ...remedy({ kind: 'queue', capacity: 200, whenFull: 'fail-newest' }),
    },
    defer: {
      label: { en: 'Defer', ar: 'التأجيل' },
      ...remedy({ kind: 'defer', until: 'schedule', every: '4s' }),
    },
    degrade: {
      label: { en: 'Degrade', ar: 'التنفيذ المخفَّف' },
      ...remedy({ kind: 'degrade', tag: 'no-summary' }),
    },
  },
  claims: claimsOf('essay', [
    {
      id: 'items-vanish',
      text: {
        en: 'Logging a refusal and moving on loses over a third of the tickets',
        ar: 'تسجيل الرفض ثم المضيّ يُفقد أكثر من ثلث التذاكر',
      },
      ...incident,
      ...perJob('lost'),
      min: 0.34,
    },
    {
      id: 'queue-drains',
      text: { en: 'Yet the queue drains', ar: 'ومع ذلك يفرغ الطابور' },
      ...incident,
      metric: 'pending',
      max: 0,
    },
    {
      id: 'log-is-calm',
      text: { en: 'The log shows no failure', ar: 'لا يُظهر السجل أي فشل' },
      ...incident,
      metric: 'failed',
      max: 0,
    },
    {
      id: 'test-passes',
      text: { en: 'The connection test passes', ar: 'ينجح اختبار الاتصال' },
      ...incident,
      class: 'connection-test',
      metric: 'completed',
      min: 1,
    },
    {
      id: 'repeat-costs',
      text: {
        en: 'An immediate repeat sends at least twice the requests',
        ar: 'الإعادة الفورية ترسل ضعف الطلبات على الأقل',
      },
      arm: 'immediate-retry',
      metric: 'requests',
      ...againstIncident,
      min: 2,
    },
    {
      id: 'repeat-gains-nothing',
      text: {
        en: 'An immediate repeat creates no capacity: it completes about as many',
        ar: 'الإعادة الفورية لا تخلق سعة: فهي تُكمل العدد نفسه تقريبًا',
      },
      arm: 'immediate-retry',
      metric: 'completed',
      ...againstIncident,
      max: 1.25,
    },
    {
      id: 'wait-gains',
      text: {
        en: 'The same attempts with a wait complete at least half as many again',
        ar: 'المحاولات نفسها مع انتظار تُكمل مرة ونصف العدد على الأقل',
      },
      arm: 'retry',
      metric: 'completed',
      ...againstIncident,
      min: 1.5,
    },
    ...(['queue', 'defer'] as const).map((arm) => ({
      id: `${arm}-completes`,
      text: { en: `With ${arm}, every ticket is completed`, ar: `مع ${KEEPERS[arm]} تكتمل كل تذكرة` },
      arm,
      ...perJob('completed'),
      min: 1,
    })),
    {
      id: 'degrade-tags',
      text: {
        en: 'With degrade, over a third of the tickets are filed with a tag instead',
        ar: 'مع التنفيذ المخفَّف يُحفظ أكثر من ثلث التذاكر موسومًا بدلًا من ذلك',
      },
      arm: 'degrade',
      class: 'tickets',
      ...perJob('degraded'),
      min: 0.34,
    },
    ...Object.entries(KEEPERS).map(([arm, arabic]) => ({
      id: `${arm}-loses-none`,
      text: { en: `With ${arm}, nothing is lost`, ar: `مع ${arabic} لا يُفقد شيء` },
      arm,
      metric: 'lost' as const,
      max: 0,
    })),
  ]),
  controls: [TRAFFIC, SLOTS, TOKEN_SPEED],
  figures: figuresWith(caption, [
    {
      form: 'outcomes',
      metrics: ['completed', 'degraded', 'failed', 'lost'],
      title: {
        en: 'Logging a refusal loses the work; a queue or a deferral completes it all',
        ar: 'تسجيل الرفض يُضيع العمل، والطابور أو التأجيل يُكمله كله',
      },
    },
    {
      form: 'backlog',
      title: {
        en: 'The same tickets arrive each time; the disposition decides where refused ones go',
        ar: 'التذاكر نفسها تصل كل مرة، والتصرّف يقرر مصير المرفوض منها',
      },
    },
    {
      name: 'effort',
      form: 'runs',
      metrics: ['requests', 'latency_p50_ms'],
      title: {
        en: 'Retrying at once sends far more requests, and still fails much of the work',
        ar: 'الإعادة الفورية ترسل طلبات أكثر بكثير، ويفشل معها كثير من العمل',
      },
    },
  ]),
} satisfies ScenarioInput;
