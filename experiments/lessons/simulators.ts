import { lesson, median, notCompleted, totalTime } from './lesson.ts';

const LATER = { class: 'a-minute-in' };
const CROWD = { at: [100] };
const HALF = { at: [0.5] };

export const SIMULATOR_LESSONS = {
  'retry-storm': lesson({
    figures: {
      later: notCompleted('no-backoff', LATER),
      shortLater: notCompleted('short-jitter', LATER),
      long: notCompleted('long-jitter'),
      budget: notCompleted('budget'),
      breaker: notCompleted('breaker'),
      gate: notCompleted('gate'),
    },
    holds: (n) => Math.min(n.later, n.shortLater) > 2 * Math.max(n.long, n.budget, n.breaker, n.gate),
    en: [
      'Quick retries still fail {later} of calls long after a spike.',
      'That is a minute in, over all the runs, with no backoff; with a short one it is {shortLater}. Other policies fail far less over the whole run: {gate} with a gate, {long} with a long backoff, {budget} with a retry budget and {breaker} with a breaker.',
    ],
    ar: [
      'الإعادات السريعة تظل تُفشل {later} من الاستدعاءات بعد الذروة بوقت طويل.',
      'هذا بعد دقيقة من البداية، في كل التشغيلات معًا، وبلا تراجع، ومع تراجع قصير تكون النسبة {shortLater}. والسياسات الأخرى تفشل أقل بكثير في التشغيل كله: {gate} مع بوابة، و{long} مع تراجع طويل، و{budget} مع ميزانية إعادة، و{breaker} مع قاطع دائرة.',
    ],
  }),

  'aws-backoff': lesson({
    figures: {
      writes: median('full-jitter', 'requests', CROWD),
      time: totalTime('full-jitter', CROWD),
      plainWrites: median('exponential', 'requests', CROWD),
      plainTime: totalTime('exponential', CROWD),
      eagerWrites: median('none', 'requests', CROWD),
      eagerTime: totalTime('none', CROWD),
    },
    holds: (n) =>
      n.writes < n.plainWrites &&
      n.plainWrites < n.eagerWrites &&
      n.eagerTime < n.time &&
      n.time < n.plainTime,
    en: [
      'Full jitter cuts 100 clients’ writes from {plainWrites} to {writes}.',
      'It also takes {time}, where the same backoff without jitter takes {plainTime}. No backoff at all is quicker still ({eagerTime}), but needs {eagerWrites} writes.',
    ],
    ar: [
      'الـ jitter الكامل يخفض كتابات 100 عميل من {plainWrites} إلى {writes}.',
      'ويستغرق {time}، مقابل {plainTime} للتراجع نفسه بلا jitter. وترك التراجع أسرع من ذلك ({eagerTime})، لكن عدد كتاباته {eagerWrites}.',
    ],
  }),

  'retry-strategies': lesson({
    figures: {
      none: notCompleted('none', HALF),
      three: notCompleted('three', HALF),
      budget: notCompleted('bucket', HALF),
      breaker: notCompleted('breaker', HALF),
      sent: median('none', 'requests', HALF),
      threeSent: median('three', 'requests', HALF),
      budgetSent: median('bucket', 'requests', HALF),
      breakerSent: median('breaker', 'requests', HALF),
    },
    holds: (n) =>
      n.three < Math.min(n.budget, n.breaker) && n.threeSent > Math.max(n.budgetSent, n.breakerSent),
    en: [
      'Retries buy success with load; a budget caps both.',
      'When half the calls fail, three retries cut the failed jobs from {none} to {three}, but raise the requests from {sent} to {threeSent}. A budget sends {budgetSent} and fails {budget}. A breaker sends {breakerSent} and fails {breaker}.',
    ],
    ar: [
      'الإعادات تشتري النجاح بالحمل، والميزانية تحدّ الاثنين.',
      'حين يفشل نصف الاستدعاءات تخفض ثلاث إعادات المهام الفاشلة من {none} إلى {three}، لكنها ترفع الطلبات من {sent} إلى {threeSent}. الميزانية ترسل {budgetSent} ويفشل معها {budget}. والقاطع يرسل {breakerSent} ويفشل معه {breaker}.',
    ],
  }),
};
