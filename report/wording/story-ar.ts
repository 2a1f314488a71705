// The Arabic of a job's story, written by a language model.

import type { StoryPhrases } from '../../engine/explain/phrases.ts';
import { ARABIC_TERMS } from './terms-ar.ts';

/** The figures' words for how an attempt ended, and for where a job was left. */
const CAUSES = Object.entries(ARABIC_TERMS)
  .filter(([phrase]) => /^(ending|state)\./.test(phrase))
  .map(([phrase, text]) => [phrase.replace(/^\w+/, 'cause'), text]);

export const STORY_ARABIC: StoryPhrases = {
  comma: '، ',
  arrives: 'يصل',
  attempt: 'المحاولة {attempt}',
  'attempt.to': '{attempt} إلى {provider}',
  'no-response': 'لا ردّ',
  'then.timeout': '{status}، ثم انتهت مهلتها',
  'then.cancelled': '{status}، ثم أُلغيت',
  'then.broken': '{status}، ثم انقطعت',
  took: 'استغرقت {time}',
  open: 'ما زالت مفتوحة',
  chunks: 'أجزاؤها {count}',
  replayed: 'توليد سابق، استُعيد بمفتاح الـ idempotency',
  queued: 'انتظرت {time} في طابور المزوّد',
  'served-late': '{waited} (وخدمها عند {time}، بعد أن غادر عميلها)',
  'lost-race': 'أُلغيت حين جاء النص من النسخة الأخرى',

  'reason.hedge': 'نسخة احتياطية، إذ لم يصل أي نص',
  'reason.failover': 'تحويل إلى مزوّد آخر',

  'outcome.complete': 'اكتملت',
  'outcome.truncated': 'قطعها max_tokens',
  'outcome.partial': 'إجابة جزئية',
  'outcome.failed': 'فشلت',
  'outcome.retried-inside': 'أعادها العميل المغلَّف',
  'outcome.continued-inside': 'تلاها دور آخر داخل العميل المغلَّف',

  'refused.concurrency': 'رُفضت لأن كل الخانات مشغولة',
  'refused.requests': 'رُفضت لتجاوز حدّ الطلبات في الدقيقة',
  'refused.tokens': 'رُفضت لتجاوز حدّ الـ tokens في الدقيقة',
  'refused.inputTokens': 'رُفضت لتجاوز حدّ tokens المدخلات في الدقيقة',
  'refused.outputTokens': 'رُفضت لتجاوز حدّ tokens المخرجات في الدقيقة',
  'refused.quota': 'رُفضت لنفاد الحصة',
  'refused.fault': 'رُفضت لعطل لدى المزوّد',
  'refused.memory': 'رُفضت لأنها أكبر من ذاكرة الخادم',
  'refused.queue-full': 'رُفضت لامتلاء طابور المزوّد',
  'refused.queue-timeout': 'رُفضت بعد أن طال انتظارها في طابور المزوّد',

  'turned-away': 'لم يُرسَل الطلب',
  'turned-away.to': 'لم يُرسَل الطلب إلى {provider}',
  'turned-away.limiter': 'لم يكن في محدِّد العميل متسع، فردّه',
  'turned-away.breaker': 'كان قاطع العميل مفتوحًا، فردّه',

  waits: 'ينتظر {time}',
  'wait.cooldown': 'كان كل مزوّدي المسار في فترة تهدئة',
  'wait.gate': 'كانت البوابة ممتلئة',
  'wait.limiter': 'لم يكن في المحدِّد متسع',
  layer: 'الطبقة {layer}: {why}',
  backoff: 'تراجع مدته {time}',
  header: 'ترويسة Retry-After قيمتها {time}',
  'sleep.with': '{backoff}، مع {header}',
  'sleep.ignore': '{backoff}، مع تجاهل {header}',
  'sleep.replace': '{header}، بدلًا من {backoff}',
  'sleep.add': '{header} يُضاف إليها {backoff}',
  'sleep.header-above': '{header}، وهي أطول من {backoff}',
  'sleep.backoff-above': '{backoff}، وهو أطول من {header}',

  'place.inbox': 'ينتظر عودة العامل',
  'place.retrying': 'ينتظر إعادة المحاولة التي يقضي بها نطاق السعة',
  'place.queued': 'ينتظر في طابور نطاق السعة',
  'place.deferred': 'يؤجّله نطاق السعة',
  for: 'لمدة {time}',
  'no-wait': 'مدة الانتظار صفر، فيتابع فورًا',

  'last-timed-out': 'انتهت مهلة محاولته الأخيرة',
  instant: 'لم يمضِ وقت، إذ جاء كل ردّ فورًا ولم يقع أي انتظار',
  'end.completed': 'اكتمل بعد {time}',
  'end.degraded': 'نُفِّذ تنفيذًا مخفَّفًا بعد {time}',
  'end.failed': 'فشل بعد {time}',
  'end.lost': 'فُقد بعد {time}',
  'end.pending': 'ما زال معلَّقًا بعد {time}',

  ...Object.fromEntries(CAUSES),
  'cause.#': 'الخطأ {name}',
  'cause.queue full': 'الطابور ممتلئ',
  'cause.a required step was refused': 'رُفضت خطوة لا غنى عنها',
  'cause.refused, with a wait past its deadline': 'رُفض، والانتظار المطلوب يتجاوز مهلته',
  'cause.refused, with no disposition': 'رُفض، ولا تصرّف محدَّد لذلك',
  'cause.cancelled at its deadline': 'أُلغي عند انتهاء مهلته',
  'cause.not preserved in a crash': 'لم يُحفظ عند توقف العامل',
  'cause.refused on attempt # of #': 'رُفض في آخر محاولاته',
};
