// The experiments on what the chapter says without a figure.

import { lesson, median, notCompleted, totalTime } from './lesson.ts';

const [STALLED, LONG] = [{ class: 'stalled' }, { class: 'long' }];

export const CHAPTER_IDEA_LESSONS = {
  stall: lesson({
    figures: {
      idle: totalTime('idle', STALLED),
      late: totalTime('long-deadline', STALLED),
      cut: totalTime('short-deadline', LONG),
      answer: totalTime('idle', LONG),
      idleFailing: notCompleted('idle', LONG),
      shortFailing: notCompleted('short-deadline', LONG),
    },
    holds: (n) => n.idleFailing === 0 && n.shortFailing === 1 && n.idle < n.late,
    en: [
      'An idle timer ends a stall at {idle} and spares long answers.',
      'A deadline cannot tell the two apart. The short one cuts off a healthy answer of {answer} after {cut}, and the long one waits {late} on the stalled stream.',
    ],
    ar: [
      'مهلة الخمول تنهي البث المتوقف عند {idle} وتدع الإجابة الطويلة تكتمل.',
      'أما المهلة الكلية فلا تميّز بينهما: القصيرة تقطع بعد {cut} إجابة سليمة مدتها {answer}، والطويلة تنتظر البث المتوقف {late}.',
    ],
  }),

  'retry-after': lesson({
    figures: {
      floor: totalTime('floor'),
      add: totalTime('add'),
      fastFloor: totalTime('floor', { at: [20, 1] }),
      fastAdd: totalTime('add', { at: [20, 1] }),
      fastIgnore: totalTime('ignore', { at: [20, 1] }),
      early: median('ignore', 'early_retries'),
    },
    holds: (n) => n.floor < n.add && n.fastAdd < n.fastFloor && n.fastIgnore < n.fastAdd && n.early > 0,
    en: [
      'Adding backoff to Retry-After pays only with quick answers.',
      'For 20 clients at 60 ms a token, the larger of header and backoff takes {floor}, and their sum {add}. At 1 ms it is {fastFloor} against {fastAdd}. Ignoring the header is quicker still there ({fastIgnore}), but it retries when the provider has asked for quiet: {early} times at 60 ms.',
    ],
    ar: [
      'إضافة التراجع إلى Retry-After لا تنفع إلا مع الإجابات السريعة.',
      'مع 20 عميلًا عند 60 ms لكل token يستغرق الأكبر من الترويسة والتراجع {floor}، ومجموعهما {add}. وعند 1 ms يصير الزمن {fastFloor} مقابل {fastAdd}. وتجاهل الترويسة أسرع هناك ({fastIgnore})، لكنه يعيد المحاولة حين طلب المزوّد الهدوء، وعدد ذلك {early} عند 60 ms.',
    ],
  }),

  'nested-retries': lesson({
    figures: {
      one: totalTime('one-layer'),
      three: totalTime('three-layers'),
      sentByOne: median('one-layer', 'requests'),
      sentByTwo: median('two-layers', 'requests'),
      sentByThree: median('three-layers', 'requests'),
      failing: notCompleted('three-layers'),
    },
    holds: (n) => n.failing === 1 && n.sentByThree === n.sentByOne * n.sentByTwo,
    en: [
      'Three retrying layers turn {one} of failure into {three}.',
      'The attempts multiply: one layer sends {sentByOne} requests, two send {sentByTwo} and three send {sentByThree}. The call still fails.',
    ],
    ar: [
      'ثلاث طبقات تعيد المحاولة تحوّل فشلًا مدته {one} إلى {three}.',
      'المحاولات تتضاعف: عدد الطلبات {sentByOne} مع طبقة، و{sentByTwo} مع طبقتين، و{sentByThree} مع ثلاث. ويفشل الاستدعاء مع ذلك.',
    ],
  }),

  'token-limit': lesson({
    figures: {
      failing: notCompleted('no-limiter'),
      byRequests: notCompleted('rpm-limiter'),
      byTokens: notCompleted('tpm-limiter'),
      wait: median('tpm-limiter', 'latency_p95_ms'),
      short: notCompleted('no-limiter', { at: [200] }),
    },
    holds: (n) => n.byRequests > 0 && n.byTokens === 0 && n.short === 0,
    en: [
      'The token limit comes first, refusing {failing} of the calls.',
      'That is with prompts of 4,000 tokens; with 200, none is refused. A limiter on requests alone still loses {byRequests}. One on tokens loses none, but makes work wait: its p95 latency is {wait}.',
    ],
    ar: [
      'حدّ الـ tokens يأتي أولًا، ويرفض {failing} من الاستدعاءات.',
      'هذا مع مدخلات من 4,000 token، ومع 200 لا يُرفض شيء. تحديد الطلبات وحدها يظل يخسر {byRequests}. وتحديد الـ tokens لا يخسر شيئًا لكنه يؤخر العمل: فالمئين 95 لزمن الاستجابة {wait}.',
    ],
  }),

  'broken-stream': lesson({
    figures: {
      restart: median('restart', 'billed_tokens'),
      keep: median('keep', 'billed_tokens'),
      goesOn: median('cancel', 'billed_tokens'),
      stops: median('cancel-honoured', 'billed_tokens'),
    },
    holds: (n) => n.restart > n.keep && n.goesOn > n.stops,
    en: [
      'Restarting a broken stream bills {restart} tokens, keeping it {keep}.',
      'Only the restart gives a whole answer. A client that leaves early gets none, and pays for {goesOn} tokens if the provider goes on, or {stops} if it stops too.',
    ],
    ar: [
      'إعادة البث المنقطع تُفوتر {restart} token، والاحتفاظ بما وصل {keep}.',
      'وحدها الإعادة تعطي إجابة كاملة. والعميل الذي يغادر مبكرًا لا يحصل عليها، ويدفع ثمن {goesOn} token إن واصل المزوّد، أو {stops} إن توقف هو أيضًا.',
    ],
  }),
};
