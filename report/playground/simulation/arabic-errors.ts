// The command's errors are English, so the common kinds are recognised and said again in Arabic, which a
// language model wrote. A test raises each kind for real, and fails if its English has changed.

import { isolate, isolateLatin } from '../../text/direction.ts';

const TYPES: Record<string, string> = {
  'a set of keys': 'مجموعة مفاتيح',
  'a list': 'قائمة',
  'a whole number': 'عددًا صحيحًا',
  'a number': 'عددًا',
  text: 'نصًا',
  'true or false': `${isolate('true')} أو ${isolate('false')}`,
  'an empty value': 'قيمة فارغة',
};
const A_TYPE = `(${Object.keys(TYPES).join('|')})`;
const DURATIONS = 'مثل 250ms أو 1.5s أو 2m أو 1h';
const SYNTAX = 'خطأ في صياغة YAML';

type Translation = [english: string, arabic: string];

/** What may follow a problem. */
const HINTS: Translation[] = [
  [' Did you mean (".*")\\?', ' هل تقصد {1}؟'],
  [' The nearest is (".*"), of: (.*)\\.', ' أقرب اسم هو {1}، والأسماء المقبولة: {2}.'],
  ['\\. Write \\{\\} for the defaults', '. اكتب {} لأخذ القيم الافتراضية'],
  ['\\. Its keys are (.*)', '. مفاتيحها: {1}'],
  [' \\(also valid: (.*)\\)', ' (ويُقبل أيضًا: {1})'],
];

/** The first that fits applies. What a pattern captures is a key, typed text or a number, and stays as it is. */
const PROBLEMS: Translation[] = [
  ['unknown key (".*")\\.', 'المفتاح {1} غير معروف.'],
  ['unknown value (.*)\\.', 'القيمة {1} غير معروفة.'],
  ['(\\S+) has no (".*")\\.', 'لا يوجد {2} في {1}.'],
  [`must be ${A_TYPE}, not (.*)`, 'يجب أن تكون القيمة {1}، لا {2}'],
  ['must be at least (\\S+), not (.*)', 'يجب ألا تقل القيمة عن {1}، والمكتوب {2}'],
  ['must be above (\\S+), not (.*)', 'يجب أن تزيد القيمة على {1}، والمكتوب {2}'],
  ['must be at most (\\S+), not (.*)', 'يجب ألا تزيد القيمة على {1}، والمكتوب {2}'],
  ['must be at most (\\S+)', 'يجب ألا تزيد القيمة على {1}'],
  ['must be longer than (\\S+)', 'يجب أن تزيد المدة على {1}'],
  ['must be (\\S+), not (.*)', 'يجب أن تكون القيمة {1}، لا {2}'],
  ['must have at most (\\S+) entries', 'يجب ألا يزيد عدد العناصر على {1}'],
  ['must have at most (\\S+) characters', 'يجب ألا يزيد عدد الحروف على {1}'],
  ['must not be empty', 'يجب ألا تكون القيمة فارغة'],
  [`is missing: it needs ${A_TYPE}`, 'المفتاح ناقص، ويجب أن تكون قيمته {1}'],
  ['is missing: it must be one of (.*)', 'المفتاح ناقص، وقيمته واحدة من: {1}'],
  ['is missing: it needs a duration, .*', `المفتاح ناقص، وقيمته مدة ${DURATIONS}`],
  ['(\\S+) has no unit: write (\\S+) or (\\S+)', 'المدة {1} بلا وحدة: اكتب {2} أو {3}'],
  ['(".*"|[^:]*) is not a duration, .*', `المكتوب {1}، والمطلوب مدة ${DURATIONS}`],
  ['a duration cannot be negative, as (.*) is', 'لا تكون المدة سالبة، والمكتوب {1}'],
  ['needs at least one arm', 'لا بد من بديل واحد على الأقل'],
  ['needs exactly one of (.*)', 'لا بد من واحد فقط من: {1}'],
  ['is (?:empty|not a scenario); .*', 'هذا ليس سيناريو. للسيناريو المفتاحان workload و arms'],

  ['sweep points × arms × runs is (\\S+); the limit is (\\S+)', 'عدد التشغيلات كلها {1}، والحدّ {2}'],
  ['takes at most (\\S+) arms', 'يجب ألا يزيد عدد البدائل على {1}'],
  ['nests more than (\\S+) deep', 'يجب ألا يزيد عمق التداخل على {1}'],
  ['.* has (\\S+) bytes; a scenario may have (\\S+)\\.', 'حجم النص {1} بايت، والحدّ {2}.'],
  ['.* makes about (\\S+) jobs a run; a page takes (\\S+)', 'عدد المهام في التشغيل نحو {1}، وحدّ الصفحة {2}'],
  ['.* makes about (\\S+) runs; a page takes (\\S+)', 'عدد التشغيلات نحو {1}، وحدّ الصفحة {2}'],
  [
    '.* makes about (\\S+) jobs over all its runs; a page takes (\\S+)',
    'عدد المهام في كل التشغيلات نحو {1}، وحدّ الصفحة {2}',
  ],
  ['.* makes over (\\S+) attempts in a run', 'يزيد عدد المحاولات في التشغيل على {1}'],

  ['the key (".*") is given twice', 'المفتاح {1} مكتوب مرتين'],
  [
    'no anchor comes before this alias\\. If it is text, quote it',
    'لا تسبق هذه الإحالةَ مرساة. إن كانت نصًّا فضعها بين علامتي اقتباس',
  ],
  ['(".*") needs a space after its colon', 'ينقص {1} مسافة بعد النقطتين'],
  [
    'the comma before (\\S+) ends a value: .*',
    'الفاصلة قبل {1} تُنهي القيمة: اكتب الأعداد هكذا 200000 أو 0.5',
  ],
  ['Tabs are not allowed as indentation', `${SYNTAX}: الإزاحة بالمسافات، لا بمفتاح Tab`],
  ['Flow (?:map|sequence) .*end with a (.)', `${SYNTAX}: ينقص قوس الإغلاق {1}`],
  ['Missing closing (.)quote', `${SYNTAX}: تنقص علامة الاقتباس الختامية {1}`],
  ['Missing , .*', `${SYNTAX}: تنقص فاصلة بين عنصرين`],
  ['Implicit (?:map )?keys need .*', `${SYNTAX}: يحتاج كل مفتاح إلى نقطتين ثم مسافة ثم قيمته`],
  ['All \\w+ items must start at the same column', `${SYNTAX}: يجب أن تتساوى إزاحة عناصر المستوى الواحد`],
  [
    'Nested mappings are not allowed .*',
    `${SYNTAX}: راجع الإزاحة في هذا السطر والذي يليه، ولا تكتب مفتاحين في سطر`,
  ],
];

/** Any other kind keeps its English, after its place and a few words of Arabic. */
export function errorInArabic(message: string): string {
  return message.split('\n').map(lineInArabic).join('\n');
}

function lineInArabic(line: string): string {
  const [, row, column, located = line] = /^.*?\.yaml(?::(\d+):(\d+))?: (.*)$/.exec(line) ?? [];
  const [, path, rest = located] = /^((?:--set )?[^\s"]+): (.*)$/.exec(located) ?? [];
  const [hint = '', problem = rest] = translated(HINTS, rest, '(.*?)') ?? [];
  const [known] = translated(PROBLEMS, problem, '()') ?? [];
  // Only the YAML library starts a message with a capital.
  const lead = row && !path && /^[A-Z]/.test(rest) ? isolateLatin(SYNTAX) : 'تعذّر تشغيل السيناريو';
  const place = [row && `السطر ${row}، العمود ${column}`, path && `عند ${isolate(path)}`]
    .filter(Boolean)
    .join('، ');
  return [place, known ? known + hint : `${lead}: ${isolate(rest)}`].filter(Boolean).join(': ');
}

/** `before` captures what may come before the part that is translated. */
function translated(
  table: Translation[],
  text: string,
  before: string,
): [arabic: string, before: string] | undefined {
  for (const [english, arabic] of table) {
    const [whole, start = '', ...parts] = new RegExp(`^${before}${english}$`).exec(text) ?? [];
    if (whole === undefined) continue;
    const part = (number: string): string => {
      const captured = parts[Number(number) - 1] as string;
      return Object.hasOwn(TYPES, captured) ? (TYPES[captured] as string) : isolate(captured);
    };
    return [isolateLatin(arabic).replace(/\{(\d)\}/g, (_, number) => part(number)), start];
  }
  return undefined;
}
