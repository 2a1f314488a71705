import { deflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { choiceIn, fragmentOf, languageIn } from './link.ts';

const NAMES = ['first', 'a&b=c #ق'];
const packed = (text) => deflateSync(text).toString('base64url');

test('a choice comes back from its link', async () => {
  const choice = {
    name: NAMES[1],
    settings: ['a.b=1 + 2%', 'c="&"'],
    at: ['d=1s', 'e=2'],
    run: 3,
    yaml: 'question: لماذا؟\n',
  };
  const fragment = await fragmentOf(choice, 'ar');
  expect(await choiceIn(fragment, NAMES)).toEqual(choice);
  expect(languageIn(fragment)).toBe('ar');
  expect(await choiceIn('', NAMES)).toEqual({ name: 'first', settings: [] });
  expect((await choiceIn(`yaml=${packed('runs: 2')}`, NAMES)).yaml).toBe('runs: 2');
});

test.each([
  ['cut short', `yaml=${packed('workload: { herd: 20 }').slice(0, -6)}`, 'badLink'],
  ['not base64', 'yaml=%%%', 'badLink'],
  ['with an unknown field', 'nam', 'badLink'],
  ['with an unknown language', 'lang=constructor', 'badLink'],
  ['with a line break in a setting', 'set=a%3D1%0Ab', 'badLink'],
  ['with a run that is no count', 'run=0', 'badLink'],
  ['for another file', 'name=__proto__', 'unknownLink'],
  ['too long', `set=${'a'.repeat(70_000)}`, 'longLink'],
  ['short, but huge once inflated', `yaml=${packed('#'.repeat(5_000_000))}`, 'longLink'],
])('a link that is %s is refused', async (_, fragment, phrase) => {
  await expect(choiceIn(fragment, NAMES)).rejects.toMatchObject({ phrase });
});
