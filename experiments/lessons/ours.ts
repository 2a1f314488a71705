import { lesson, median, notCompleted } from './lesson.ts';

export const OUR_LESSONS = {
  failover: lesson({
    figures: {
      light: notCompleted('failover', { at: [5] }),
      moved: notCompleted('failover', { at: [15], class: 'moved' }),
      resident: notCompleted('failover', { at: [15], class: 'resident' }),
      cappedMoved: notCompleted('capped', { at: [15], class: 'moved' }),
      cappedResident: notCompleted('capped', { at: [15], class: 'resident' }),
    },
    holds: (n) => n.light < 0.05 && n.resident > 0.2 && n.cappedResident < 0.05,
    en: [
      'Move traffic to a spare only as far as it has room.',
      'Moving all of 5 calls a second fails {light} of the work. Moving all of 15 fails {moved} of the main provider’s work, and {resident} of the spare’s own. With a cap of 5 a second, those shares are {cappedMoved} and {cappedResident}.',
    ],
    ar: [
      'لا تحوّل إلى الاحتياطي إلا بقدر ما يتسع.',
      'تحويل كل شيء عند 5 استدعاءات في الثانية يُفشل {light} من العمل. وعند 15 يُفشل {moved} من عمل المزوّد الرئيسي، و{resident} من عمل الاحتياطي نفسه. ومع سقف قدره 5 في الثانية تصير النسبتان {cappedMoved} و{cappedResident}.',
    ],
  }),

  hedging: lesson({
    figures: {
      tail: median('none', 'latency_p95_ms'),
      hedgedTail: median('hedge', 'latency_p95_ms'),
      slow: median('none', 'latency_p50_ms', { at: [8] }),
      hedged: median('hedge', 'latency_p50_ms', { at: [8] }),
      budgeted: median('budget', 'latency_p50_ms', { at: [8] }),
      sent: median('none', 'requests', { at: [8] }),
      hedgedSent: median('hedge', 'requests', { at: [8] }),
    },
    holds: (n) => n.hedgedTail < n.tail && n.hedged > Math.max(n.slow, n.budgeted) && n.hedgedSent > n.sent,
    en: [
      'A hedge helps against a few slow calls, not a slow provider.',
      'At normal speed it cuts the p95 latency from {tail} to {hedgedTail}. When the provider is 8× slower, it raises the median latency from {slow} to {hedged}, and the requests from {sent} to {hedgedSent}. A budget holds that median to {budgeted}.',
    ],
    ar: [
      'النسخة الاحتياطية تنفع مع استدعاءات بطيئة قليلة، لا مع مزوّد بطيء.',
      'بالسرعة المعتادة تخفض المئين 95 لزمن الاستجابة من {tail} إلى {hedgedTail}. وحين يبطؤ المزوّد 8 أضعاف ترفع وسيط الزمن من {slow} إلى {hedged}، والطلبات من {sent} إلى {hedgedSent}. والميزانية تُبقي ذلك الوسيط عند {budgeted}.',
    ],
  }),

  fleet: lesson({
    figures: {
      split: median('split', 'latency_p95_ms', { at: [4] }),
      shared: median('shared', 'latency_p95_ms', { at: [4] }),
      refused: median('whole', 'rejected', { at: [8] }),
      sharedRefused: median('shared', 'rejected', { at: [8] }),
    },
    holds: (n) => n.split > 2 * n.shared && n.refused > 0 && n.sharedRefused === 0,
    en: [
      'Share one limiter: splitting the quota makes calls wait.',
      'At 4 calls a second, which is under the quota, the p95 latency is {split} when the quota is split 40 ways, and {shared} when it is shared. At 8 a second, processes that each take the whole quota are refused {refused} times, and those that share it not at all.',
    ],
    ar: [
      'شارك محدِّدًا واحدًا: فتقسيم الحصة يؤخر الاستدعاءات بلا داعٍ.',
      'عند 4 استدعاءات في الثانية، أي دون الحصة، يبلغ المئين 95 لزمن الاستجابة {split} إذا قُسّمت الحصة على 40، و{shared} إذا كانت مشتركة. وعند 8 في الثانية يُرفض {refused} من طلبات العمليات التي تأخذ كل منها الحصة كلها، ولا يُرفض شيء مع المشاركة.',
    ],
  }),

  agents: lesson({
    figures: {
      short: median('none', 'cost'),
      long: median('none', 'cost', { at: [20] }),
      warm: median('warm', 'cost', { at: [20] }),
      spread: median('spread', 'cost', { at: [20] }),
      cold: median('cold', 'cost', { at: [20] }),
    },
    holds: (n) => n.short < n.long && n.warm < n.spread && n.spread < n.long && n.long < n.cold,
    en: [
      'A cache cuts a long conversation’s bill only while it lasts.',
      'The same 100 turns cost {short} as single questions, and {long} as conversations of 20 turns. A cache that outlasts the pause between turns cuts that to {warm}, or to {spread} over two providers. One that expires first raises it to {cold}.',
    ],
    ar: [
      'التخزين المؤقت لا يخفض فاتورة المحادثة الطويلة إلا ما دام قائمًا.',
      'الأدوار المئة نفسها تكلّف {short} أسئلةً منفردة، و{long} محادثاتٍ من 20 دورًا. التخزين الذي يدوم أطول من التوقف بين الأدوار يخفضها إلى {warm}، أو إلى {spread} مع مزوّدين. والذي ينتهي قبله يرفعها إلى {cold}.',
    ],
  }),

  'self-hosted': lesson({
    figures: {
      later: notCompleted('retries', { class: 'later' }),
      gate: notCompleted('gate'),
      patient: notCompleted('no-timeout'),
      budget: notCompleted('budget'),
      budgetLater: notCompleted('budget', { class: 'later' }),
      wait: median('gate', 'latency_p99_ms'),
    },
    holds: (n) => n.later > 0.5 && n.gate + n.patient === 0 && n.budgetLater < 0.01,
    en: [
      'Timeouts with retries turn a slow minute into a collapse.',
      'In the fourth minute, long after the slowdown, they still fail {later} of the jobs. A retry budget recovers, and fails {budget} over the whole run. A gate, or no timeout, loses no job, but makes some wait: behind the gate the p99 latency is {wait}.',
    ],
    ar: [
      'المهلة مع الإعادات تحوّل دقيقة بطيئة إلى انهيار.',
      'في الدقيقة الرابعة، بعد زوال البطء بوقت طويل، يظل {later} من المهام يفشل. ميزانية الإعادة تتعافى، ويفشل معها {budget} في التشغيل كله. ومع البوابة أو بلا مهلة لا تضيع أي مهمة، لكن بعضها ينتظر: فالمئين 99 لزمن الاستجابة خلف البوابة {wait}.',
    ],
  }),
};
