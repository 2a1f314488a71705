import { expect, test } from 'vitest';
import { withoutDirection } from '../../text/direction.ts';
import { Wording } from '../../wording/wording.ts';
import { errorInArabic } from './arabic-errors.ts';
import { obstacleTo } from './obstacles.ts';
import { open } from './open.ts';

async function errorFor(yaml) {
  const error = await open(new Wording('ar', () => 0), { name: 's' }, { yaml, settings: [] }).then(
    ({ plan }) => obstacleTo(plan),
    (thrown) => thrown,
  );
  return withoutDirection(errorInArabic(error.message));
}
const arm = (keys) => `workload: { herd: 2 }\narms: { a: { ${keys} } }\n`;

test('an error keeps its place, its key and what was typed', async () => {
  expect(await errorFor(arm('retyr: {}'))).toBe(
    'السطر 2، العمود 14، عند arms.a.retyr: المفتاح "retyr" غير معروف. هل تقصد "retry"؟',
  );
});

test.each([
  [arm('zzzzzzzz: 1'), 'أقرب اسم'],
  [arm('retry: { backoff: ful-jitter }'), 'القيمة "ful-jitter" غير معروفة. هل تقصد "full-jitter"؟'],
  [arm('maxTokens: "a: b"'), 'عددًا، لا "a: b"'],
  [arm('maxTokens: 0'), 'ألا تقل القيمة عن 1، والمكتوب 0'],
  [arm('clients: 99999'), 'ألا تزيد القيمة على 10,000'],
  [arm('stream: 3'), 'true أو false'],
  [arm('timeout: '), 'لا قيمة فارغة. اكتب {}'],
  [arm('cancelAfter: 5'), 'اكتب 5ms أو 5s'],
  [arm('cancelAfter: soon'), 'المكتوب "soon"'],
  [arm('cancelAfter: -1s'), 'سالبة'],
  [arm('cancelAfter: 0s'), 'تزيد المدة على 0ms'],
  [arm('gate: 1, gate: 2'), 'المفتاح "gate" مكتوب مرتين'],
  [arm('gate:1'), 'مسافة بعد النقطتين'],
  [arm('gate: *one'), 'مرساة'],
  ['workload: { herd: 2 }', 'المفتاح ناقص'],
  ['', 'ليس سيناريو'],
  ['workload: { herd: 2\narms: {}', 'ينقص قوس الإغلاق }'],
  ['workload:\n\therd: 2', 'الإزاحة بالمسافات'],
  ['workload:\n  herd: 2\n   clients: 2', 'راجع الإزاحة'],
  ['workload:\n    herd: 2\n  clients: 2', 'تتساوى إزاحة'],
  ['runs: 2\nworkload\narms: {}', 'نقطتين'],
  ['question: "why', 'علامة الاقتباس'],
  [arm('').replace('2', '60000'), 'نحو 60,000، وحدّ الصفحة 50,000'],
  [`runs: 10000\n${arm('').replace('2', '2000')}`, 'في كل التشغيلات'],
  [`#${'-'.repeat(300_000)}`, 'بايت'],
])('a common error is Arabic throughout: %#', async (yaml, words) => {
  const error = await errorFor(yaml);
  expect(error).toContain(words);
  expect(error).not.toMatch(/[a-z]+ [a-z]+ [a-z]+/);
});

test('a rarer error keeps its English', async () => {
  expect(await errorFor('a: @b')).toMatch(/^السطر 1، العمود 4: خطأ في صياغة YAML: Plain value/);
});
