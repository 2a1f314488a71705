import { expect, test } from 'vitest';
import { withBuiltInArabic } from './built-in-arabic.ts';

const question = 'What does it cost to retry a 401, which no retry can mend?';
const stored = (name, text) => ({ name, scenario: { question, claims: [{ id: 'triage-time', text }] } });

test("an old folder's built-in experiment gets the Arabic of its question and claims", () => {
  const { scenario } = withBuiltInArabic(stored('triage', 'Triage gives up after 4 ms'));
  expect(scenario.question).toEqual({ en: question, ar: expect.stringMatching(/^ما كلفة/) });
  expect(scenario.claims[0].text.ar).toBe('الفرز يستسلم بعد 4 ms');
});

test("a sentence that differs from today's, or another experiment's, stays as it was stored", () => {
  const edited = 'Triage gives up after 5 ms';
  expect(withBuiltInArabic(stored('triage', edited)).scenario.claims[0].text).toBe(edited);
  expect(withBuiltInArabic(stored('mine', edited))).toEqual(stored('mine', edited));
});
