// The Arabic of engine/judge/phrases.ts, written by a language model.

import type { JudgePhrase } from '../../engine/judge/phrases.ts';

export const JUDGE_ARABIC: Record<JudgePhrase, string> = {
  comma: '، ',
  semicolon: '؛ ',
  points: '{value} نقطة',
  'place.point': ' عند {point}',
  'place.real': ' على الساعة الحقيقية',
  'place.arms': ' مع {arms}',

  'bounds.max': '{max} على الأكثر',
  'bounds.min': '{min} على الأقل',
  'bounds.exactly': '{min} بالضبط',
  'bounds.both': 'من {min} إلى {max}',
  'check.not-run': 'على {metric} توقُّع{at}، وهذا لم يُشغَّل',
  'check.subject': '{metric} مع {arm}',
  'check.subject-in-class': '{metric} مع {arm}، في الصنف {name}',
  'check.no-value': '{subject}: لا قيمة في {lacking} من التشغيلات وعددها {runs}، فلا يُحسب {statistic}',
  'check.unmeasured': '{subject}: لم يُقَس قط، إذ لم تصل أي مهمة بعد فترة الإحماء وقبل نهاية التشغيل',
  'check.class-unmeasured': '{subject}: لا يشمل الصنف {name}، ومهامه تفشل في فترة الإحماء ولا تُقاس',
  'check.spoiled': '{subject}: لا يمكن الحكم عليه، لأن التأخر أفسد أزمنة كل التشغيلات',
  'check.met': '{subject}: {statistic} {value}، كما هو متوقَّع ({bounds})',
  'check.over': '{subject}: {statistic} {value}، أي فوق الحد الأعلى {bound} بمقدار {by}',
  'check.under': '{subject}: {statistic} {value}، أي دون الحد الأدنى {bound} بمقدار {by}',
  'check.broken': '{check}، لكن الحد يُخرق في {breaking} من التشغيلات وعددها {runs}',
  'check.unfinished': '{check}؛ ولم يكتمل {share} من المهام',
  'statistic.median': 'الوسيط',
  'statistic.mean': 'المتوسط',
  'statistic.worst': 'أسوأ تشغيل',

  'warning.horizon':
    'قطع الأفق الزمني، عند {horizon}، {cut} من أصل {runs} من تشغيلات {arm}، وما زال {open} من المهام مفتوحًا. لا تدخل تلك المهام في أزمنة الاستجابة، ولم تصل مهمة بعده.',
  'warning.horizon-abandoned': 'والمزوّد يعمل لعملاء غادروا، ولا تشمل فاتورته ما بقي في طابوره.',
  'warning.horizon-more': 'وعدد ما قطعه أيضًا من البدائل أو نقاط المسح: {more}.',
  'warning.overload':
    'الحمل المعروض يتجاوز حدود المزوّد في المتوسط{where}: {excesses}. لا تصلح ذلك أي سياسة لإعادة المحاولة: فإما أن ينتظر العمل، أو يُسقَط بعضه، أو تُرفع الحدود.',
  'warning.endless-queue':
    'الحمل المعروض يتجاوز ما يقدر المزوّد على خدمته في المتوسط{where}: {excesses}. وهو لا يرفض شيئًا من الفائض، فيطول الانتظار ما دام الحمل، ولو طال التشغيل لساءت نتيجته. خفّف الحمل، أو قيّد الانتظار بـ queue.max أو queue.timeout.',
  'warning.initial-fill':
    'يعيش التشغيل على الرصيد الأولي في {limit}{where}: {excess}، والرصيد يخفي ذلك نحو {lasts}. ولو طال التشغيل لساءت نتيجته. أطِل مدة العمل، واجعل warmup أطول من تلك المدة.',
  'warning.of-provider': 'حد المزوّد',
  'warning.of-limiter': 'محدِّد المعدل لدى العميل',
  'warning.rpm': 'الطلبات في الدقيقة {offered} مقابل {allowed}',
  'warning.tpm': 'عدد token في الدقيقة {offered} مقابل {allowed}',
  'warning.inputTpm': 'عدد token المدخلات في الدقيقة {offered} مقابل {allowed}',
  'warning.outputTpm': 'عدد token المخرجات في الدقيقة {offered} مقابل {allowed}',
  'warning.throughput': 'الاستدعاءات في الدقيقة {offered} مقابل نحو {allowed} يقدر على إنهائها',
  'warning.concurrency': 'التوليدات المتزامنة {offered} مقابل {allowed}',
  'warning.more': 'ويصدق هذا على مواضع أخرى من المسح عددها {more}.',
  'warning.shared-module':
    'يشغّل البديل {arm} عملاءه، وعددهم {clients}، من نسخة واحدة من وحدته البرمجية، فبوابة التزامن أو المحدِّد في أعلاها يخدمهم جميعًا. اجعل قيمة isolate هي true ليكون لكل عميل نسخته كما في العمليات المنفصلة، أو false ليتشاركوا.',
  'warning.own-errors':
    'أخفق عميل {arm} في استدعاءات عددها {calls} لسبب من عنده، لا لحدّ أو عطل لدى المزوّد. إن لم يكن يقصد ذلك كما يقصده القاطع، فأصلحه قبل قراءة أرقامه. أول أخطائه: {message}',
  'warning.ignored-parameters':
    'تجاهل المحاكي {parameters} في طلبات {arm}. وقد يغيّر ذلك لدى مزوّد حقيقي الإجابة أو زمنها أو فاتورتها. اذكر أي أثر كهذا في الحمل أو في إعدادات المزوّد.',
  'warning.unpriced':
    'التكلفة مجهولة في البدائل التي قد تستدعي مزوّدًا بلا سعر: {providers}. ضع لكل مزوّد سعرًا، ولو كان صفرًا.',
  'warning.closed-loop':
    'ينتظر المستخدمون كل إجابة، فيُعرض على البديل الأبطأ عمل أقل. قارن النِّسَب وأزمنة الاستجابة، لا الأعداد.',
  'warning.trace': 'قُرئت من {file} طلبات عددها {requests} على مدى {span}.',
  'warning.trace-replayed': 'المهام هي مهام {file}.',
  'warning.trace-unit': 'قُرئت أوقاته بوحدة {unit} كما تقضي صيغته، ويغيّر ذلك المفتاح timeUnit.',
  'warning.trace-skipped': 'تُركت صفوف ليست استدعاءً لنموذج محادثة، وعددها {skipped}.',
  'warning.trace-retries': 'ضُمّت صفوف إعادة المحاولة إلى مهامها، وعددها {retries}.',
  'warning.trace-refusals':
    'عُدّ كل رد 429 فيه مهمة، وعددها {refusals}. إن كانت قد أُعيدت محاولتها فاضبط refused على retried.',
  'warning.trace-stamps': 'وُزّعت الطلبات التي تشترك في طابع زمني بالتساوي على مدته، وهي {period}.',
  'warning.trace-lacks': 'تحل قيم السيناريو محل ما ينقصه: {keys}.',
  'warning.trace-filled': 'الصفوف التي لا عدد token فيها، وعددها {rows}، أُعطيت الوسيط: {tokens}.',
  'warning.inputTokens': '{n} للمدخلات',
  'warning.outputTokens': '{n} للمخرجات',
  'warning.few-runs': 'التشغيلات أقل من أن تكشف أي فرق: عددها {runs} واللازم {needed}. استعمل {flag}.',
  'warning.few-jobs':
    'يقوم أحد المئينات على مهام قليلة: يُكمل {arm} منها {jobs} في التشغيل، في حين أن {needs}. أطِل مدة العمل، أو اقرأ مئينًا أدنى.',
  'warning.needs': '{metric} يحتاج {jobs}',
  'warning.no-jobs': 'لم تصل أي مهمة في أي تشغيل. ارفع المعدل، أو أطِل مدة العمل أو الأفق الزمني.',
  'warning.two-groups':
    'تنقسم تشغيلات {arm} في {metric} إلى مجموعتين: {lower}، و{upper}، فلا يصفها أي متوسط. اقرأ نصيب كل مجموعة من runs.csv، وزِد التشغيلات لتدقيقه.',
  'warning.group': '{n} قرب {mean}',
  'warning.lag':
    'أفسد تأخرٌ في حلقة الأحداث بلغ {worst} التشغيل الحقيقي رقم {runs} من {arm}، فقد تكون أزمنته أطول من حقيقتها. أعد هذه التجربة وحدها على جهاز غير مشغول.',
  'warning.virtual-only': 'لم تدخل في التشغيلات الحقيقية: {reason}.',
  'warning.too-long': 'لم يدخل في التشغيلات الحقيقية ما يزيد على {under}: {arms}.',
  'warning.takes': '{arm} يستغرق {time}',
};
