// The experiments for which the chapter publishes figures.

import { lesson, median, notCompleted, totalTime } from './lesson.ts';

export const CHAPTER_LESSONS = {
  streaming: lesson({
    figures: {
      streamed: median('streaming', 'first_visible_ms'),
      blocked: median('blocking', 'first_visible_ms'),
      end: totalTime('streaming'),
      blockedEnd: totalTime('blocking'),
    },
    holds: (n) => n.streamed < n.blocked && n.end > 0.9 * n.blockedEnd,
    en: [
      'Streaming shows the first word after {streamed}, not {blocked}.',
      'The whole answer comes no sooner: it takes {end} streamed, and {blockedEnd} in one piece.',
    ],
    ar: [
      'يُظهر البث الكلمة الأولى بعد {streamed} بدل {blocked}.',
      'أما الإجابة الكاملة فلا تصل أبكر: تستغرق {end} بالبث، و{blockedEnd} دفعة واحدة.',
    ],
  }),

  'herd-20': lesson({
    figures: {
      time: totalTime('jitter'),
      plainTime: totalTime('no-jitter'),
      requests: median('jitter', 'requests'),
      plainRequests: median('no-jitter', 'requests'),
      rejected: median('jitter', 'rejected'),
      failing: notCompleted('jitter'),
    },
    holds: (n) => n.failing === 0 && n.time < n.plainTime && n.requests > 0.9 * n.plainRequests,
    en: [
      'All 20 get an answer, but {rejected} of {requests} requests are refused.',
      'That is with jitter, and takes {time}. Without it the herd takes {plainTime} and sends {plainRequests} requests, so jitter saves time but hardly any load.',
    ],
    ar: [
      'يحصل العشرون على إجابة، لكن يُرفض {rejected} من الطلبات من أصل {requests}.',
      'هذا مع الـ jitter، ويستغرق {time}. وبدونه يستغرق القطيع {plainTime} وعدد طلباته {plainRequests}، فالـ jitter يوفّر الوقت ولا يكاد يخفّف الحمل.',
    ],
  }),

  'herd-100': lesson({
    figures: {
      obeying: totalTime('jitter-obeying'),
      plainObeying: totalTime('no-jitter-obeying'),
      ignoring: totalTime('jitter'),
      plainIgnoring: totalTime('no-jitter'),
      fastObeying: totalTime('jitter-obeying', { at: [1] }),
      fast: totalTime('jitter', { at: [1] }),
      plainFast: totalTime('no-jitter', { at: [1] }),
    },
    holds: (n) =>
      n.obeying < n.plainObeying && n.ignoring < n.plainIgnoring && n.fast < 3500 && n.fastObeying > 3500,
    en: [
      'Jitter ends a herd of 100 in {obeying}, not {plainObeying}.',
      'That is at the chapter’s 60 ms a token, obeying Retry-After. Ignoring the header, it is {ignoring} against {plainIgnoring}. The chapter’s 2 s takes both 1 ms a token and ignoring the header: {fast}, against {plainFast} without jitter. At that speed, a jittered herd that obeys still takes {fastObeying}.',
    ],
    ar: [
      'ينهي الـ jitter قطيعًا من 100 في {obeying} بدل {plainObeying}.',
      'هذا عند 60 ms لكل token كما في الفصل، ومع الالتزام بـ Retry-After. ومع تجاهل الترويسة يكون الزمن {ignoring} مقابل {plainIgnoring}. أما ثانيتا الفصل فتتطلبان 1 ms لكل token وتجاهل الترويسة معًا: {fast} مقابل {plainFast} بلا jitter. وبتلك السرعة يظل القطيع الملتزم يستغرق {fastObeying} مع الـ jitter.',
    ],
  }),

  triage: lesson({
    figures: {
      time: totalTime('retry-all'),
      requests: median('retry-all', 'requests'),
      once: median('triage', 'requests'),
      failing: notCompleted('retry-all'),
    },
    holds: (n) => n.failing === 1 && n.once === 1,
    en: [
      'Retrying a 401 wastes {time} and {requests} requests.',
      'No retry can mend a wrong key, so the call fails either way. A client that triages its errors knows after one request.',
    ],
    ar: [
      'إعادة المحاولة بعد 401 تهدر {time} وطلبات عددها {requests}.',
      'لا تُصلح أي إعادة مفتاحًا خاطئًا، فيفشل الاستدعاء في الحالتين. والعميل الذي يفرز أخطاءه يعرف ذلك بعد طلب واحد.',
    ],
  }),

  gate: lesson({
    figures: {
      gate: totalTime('gate'),
      retry: totalTime('retry'),
      gateRejected: median('gate', 'rejected'),
      rejected: median('retry', 'rejected'),
      fastGate: totalTime('gate', { at: [9] }),
      fastRetry: totalTime('retry', { at: [9] }),
    },
    holds: (n) => n.gate < n.retry && n.gateRejected === 0 && n.fastRetry / n.fastGate > n.retry / n.gate,
    en: [
      'A gate is done in {gate}, where retrying takes {retry}.',
      'Behind the gate no request is refused, against {rejected} without it. That is at the chapter’s 60 ms a token. At 9 ms the gate wins by more: {fastGate} against {fastRetry}.',
    ],
    ar: [
      'تنتهي البوابة في {gate}، وإعادة المحاولة في {retry}.',
      'خلف البوابة لا يُرفض أي طلب، وبدونها يُرفض {rejected}. هذا عند 60 ms لكل token كما في الفصل. وعند 9 ms يتسع الفارق: {fastGate} مقابل {fastRetry}.',
    ],
  }),

  idempotency: lesson({
    figures: {
      billed: median('no-key', 'billed'),
      failing: notCompleted('no-key'),
      keyBilled: median('key', 'billed'),
      keyFailing: notCompleted('key'),
      jitterFailing: notCompleted('key-jitter'),
    },
    holds: (n) =>
      n.billed === 2 && n.failing === 1 && n.keyBilled === 1 && n.keyFailing === 0 && n.jitterFailing > 0,
    en: [
      'Without a key, {billed} answers are billed and none is received.',
      'With an idempotency key, {keyBilled} is billed and the retry collects it, if the retry waits long enough. With the chapter’s own jitter it comes too soon, and {jitterFailing} of the calls still fail.',
    ],
    ar: [
      'بلا مفتاح تُفوتر إجابات عددها {billed} ولا تُستلم أي منها.',
      'ومع مفتاح idempotency يكون عدد المفوتر {keyBilled} وتستلمه الإعادة، إن انتظرت ما يكفي. أما مع الـ jitter الذي يستعمله الفصل فتأتي مبكرة، ويفشل {jitterFailing} من الاستدعاءات.',
    ],
  }),

  truncation: lesson({
    figures: {
      kept: median('naive', 'chunks'),
      whole: median('whole', 'chunks'),
      mistaken: median('naive', 'false_completions'),
      noticed: notCompleted('clean-close'),
    },
    holds: (n) => n.mistaken === 1 && n.noticed === 1,
    en: [
      'Only the finish reason shows that an answer is whole.',
      'A token limit ends with the reason “length”. A silent close has no reason and raises no error, and a reset raises one. A client that trusts the end marker alone saves {kept} of {whole} words as a complete answer.',
    ],
    ar: [
      'وحده finish_reason يبيّن أن الإجابة كاملة.',
      'حدّ الـ tokens ينتهي بالسبب length. والإغلاق الصامت بلا سبب ولا خطأ، وقطع الاتصال يرفع خطأً. والعميل الذي يثق بعلامة النهاية وحدها يحفظ {kept} من الكلمات من أصل {whole} على أنها إجابة كاملة.',
    ],
  }),

  timeouts: lesson({
    figures: { none: totalTime('none'), deadline: totalTime('deadline'), first: totalTime('first-event') },
    holds: (n) => n.first < n.deadline && n.deadline < n.none,
    en: [
      'With no timeout, a client waits {none} for a silent server.',
      'That is Node’s own limit, which a simulation assumes and does not measure. A deadline gives up after {deadline}, and a timer on the first event after {first}. No call gets an answer.',
    ],
    ar: [
      'بلا مهلة ينتظر العميل خادمًا صامتًا مدة {none}.',
      'وهذا حدّ Node نفسه، والمحاكاة تفترضه ولا تقيسه. المهلة الكلية تنهي الانتظار بعد {deadline}، ومهلة الحدث الأول بعد {first}. ولا يحصل أي استدعاء على إجابة.',
    ],
  }),
};
