import { expect, test } from 'vitest';
import { makeWarning } from '../../engine/judge/warning.ts';
import { warning } from '../../engine/results/manifest-warnings.ts';
import { PLACEHOLDER } from '../../engine/results/phrase.ts';
import { PAGE_CATALOGUES, PageVoice } from './page-voice.ts';
import { Wording } from './wording.ts';

const { en, ar } = PAGE_CATALOGUES;
const voiceIn = (language) => new PageVoice(new Wording(language, () => 0));

test('each Arabic phrase has the values of its English, and no English sentence', () => {
  const keysIn = (text) => [...text.matchAll(PLACEHOLDER)].map(([, key]) => key).sort();
  expect(Object.values(ar).filter((text) => /[a-z]+ [a-z]+/i.test(text))).toEqual([]);
  for (const phrase of Object.keys(en))
    expect([phrase, keysIn(ar[phrase])]).toEqual([phrase, keysIn(en[phrase])]);
});

test("a client's message stands apart in the Arabic, and is not read as a phrase", () => {
  const values = { arm: 'a', point: {}, calls: 3, message: 'no {calls} left' };
  expect(voiceIn('ar').warning(makeWarning('own-errors', values, {}))).toMatch(
    /^أخفق.*: \u2066no \{calls\} left\u2069$/,
  );
});

test('a warning is worded from its values, and one of 0.1.0 from its kind', () => {
  const stored = warning.parse(JSON.parse(JSON.stringify(makeWarning('few-runs', { runs: 3 }, {}))));
  expect(voiceIn('en').warning(stored)).toBe(stored.text);
  expect(voiceIn('ar').warning(stored)).toMatch(/^التشغيلات.*3.*5/);
  const old = warning.parse({ kind: 'lag', text: 'As it was written.' });
  expect([voiceIn('en').warning(old), voiceIn('ar').warning(old)]).toEqual([old.text, ar['old-warning.lag']]);
});
