import { lesson, median, notCompleted } from './lesson.ts';

export const ESSAY_LESSONS = {
  'morning-queue': lesson({
    figures: {
      dropped: notCompleted('log-and-drop'),
      atOnce: notCompleted('immediate-retry'),
      waited: notCompleted('retry'),
      queued: notCompleted('queue'),
      deferred: notCompleted('defer'),
      reduced: notCompleted('degrade'),
    },
    holds: (n) => n.dropped > 0 && n.waited < n.atOnce && n.queued + n.deferred + n.reduced === 0,
    en: [
      'Logging refusals loses {dropped} of the work, and a queue none.',
      'Retrying at once still fails {atOnce} of it, and retrying after a wait fails {waited}. Deferring completes it all later. Degrading finishes it all at once, but with a reduced result for each refused ticket.',
    ],
    ar: [
      'تسجيل الرفض ثم المضيّ يضيّع {dropped} من العمل، والطابور لا يضيّع شيئًا.',
      'الإعادة فورًا تُفشل {atOnce} منه، والإعادة بعد انتظار تُفشل {waited}. التأجيل يكمله كله لاحقًا. والتنفيذ المخفَّف ينهيه كله فورًا، لكن بنتيجة مخفَّفة لكل تذكرة مرفوضة.',
    ],
  }),

  'work-classes': lesson({
    figures: {
      batch: notCompleted('retry-both', { class: 'enrichment' }),
      customers: notCompleted('queue-both', { class: 'confirmation' }),
      apart: notCompleted('envelope-each'),
    },
    holds: (n) => n.batch > 0 && n.customers > 0 && n.apart === 0,
    en: [
      'Customers and a batch each need their own reaction to a 429.',
      'Retrying both fails {batch} of the batch. One queue for both fails {customers} of the confirmations, which wait behind the batch. Retrying the confirmations and deferring the batch completes everything.',
    ],
    ar: [
      'يحتاج كل من الزبائن والدفعة الليلية إلى تصرّف خاص به عند الرفض.',
      'إعادة المحاولة للصنفين تُفشل {batch} من الدفعة. وطابور واحد لهما يُفشل {customers} من التأكيدات، لأنها تنتظر خلف الدفعة. أما إعادة التأكيدات وتأجيل الدفعة فيكملان كل شيء.',
    ],
  }),

  'envelope-gaps': lesson({
    figures: {
      full: notCompleted('full'),
      signal: notCompleted('no-signal'),
      disposition: notCompleted('no-disposition'),
      preserve: notCompleted('no-preserve'),
      repeated: median('no-preserve', 'repeated_side_effects'),
      unseen: median('no-pending', 'unnoticed_ms'),
      seen: median('full', 'unnoticed_ms'),
    },
    holds: (n) =>
      n.full === 0 && Math.min(n.signal, n.disposition, n.preserve, n.repeated) > 0 && n.unseen > n.seen,
    en: [
      'Each missing field fails, loses, repeats or hides work.',
      'With all four, every order completes. With no capacity signal {signal} fail, and with no disposition {disposition} are lost. With no preserved state {preserve} are lost, and some are booked twice. With no pending-work location, work waits unnoticed for {unseen}, not {seen}.',
    ],
    ar: [
      'كل حقل ناقص يُفشل العمل أو يضيّعه أو يكرره أو يخفيه.',
      'بالحقول الأربعة تكتمل كل الطلبيات. بلا إشارة السعة يفشل {signal} منها، وبلا تصرّف يضيع {disposition}. وبلا حالة محفوظة يضيع {preserve} ويُسجَّل بعضها مرتين. وبلا موضع للعمل المعلَّق ينتظر العمل دون أن يلحظه أحد مدة {unseen} بدل {seen}.',
    ],
  }),
};
