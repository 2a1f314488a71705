import { expect, test } from 'vitest';
import { METRIC_NAMES } from '../../engine/results/metrics.ts';
import { PLACEHOLDER } from '../../engine/results/phrase.ts';
import { BUILT_INS } from '../../experiments/index.ts';
import { textWidth } from '../render/typeset.ts';
import { visualOrder } from '../render/visual-order.ts';
import { isolate } from '../text/direction.ts';
import { ARABIC } from './ar.ts';
import { ENGLISH } from './en.ts';
import { Wording } from './wording.ts';

const placeholders = (catalogue) =>
  Object.fromEntries(
    Object.entries(catalogue).map(([phrase, text]) => [
      phrase,
      [...text.matchAll(PLACEHOLDER)].map(([, key]) => key).sort(),
    ]),
  );

test('the catalogues have the same phrases, with the same values in each', () => {
  expect(placeholders(ARABIC)).toEqual(placeholders(ENGLISH));
});

test('no Arabic phrase is left in English', () => {
  const hasWords = (text) => /\p{L}/u.test(text.replace(PLACEHOLDER, ''));
  expect(Object.values(ARABIC).filter((text) => hasWords(text) && !/\p{Script=Arabic}/u.test(text))).toEqual(
    [],
  );
});

test('every metric has a name', () => {
  expect(METRIC_NAMES.filter((metric) => !(`metric.${metric}` in ENGLISH))).toEqual([]);
});

test('every question, claim, assumption and caveat of a built-in experiment has both languages', () => {
  const texts = BUILT_INS.flatMap(({ question, caveat, virtualOnly, claims = [] }) => [
    virtualOnly,
    question,
    caveat,
    ...claims.flatMap(({ text, assumes }) => [text, assumes]),
  ]);
  expect(texts.filter((text) => text && !(text.en && /\p{Script=Arabic}/u.test(text.ar)))).toEqual([]);
});

test("a scenario's text is said in the language that it has, and English stays in one piece", () => {
  const say = (language, text) => new Wording(language, textWidth).local(text);
  const both = { en: 'Why?', ar: 'لماذا؟' };
  expect([say('en', both), say('ar', both)]).toEqual(['Why?', 'لماذا؟']);
  expect(say('ar', { en: 'Why?' })).toBe(isolate('Why?'));
  expect(say('ar', 'Does بوابة help?')).toBe(isolate('Does بوابة help?'));
});

test('an English noun agrees with its count, and a name is never read as a placeholder', () => {
  const say = (attempts) =>
    new Wording('en', textWidth).say('finding.attempts', { arm: '{time}$&', attempts, time: '1 s' });
  expect([say(1), say(1200)]).toEqual([
    '{time}$& makes 1 attempt in 1 s',
    '{time}$& makes 1,200 attempts in 1 s',
  ]);
});

test('in an Arabic line, names and numbers with their units stay whole and run from the right', () => {
  const arabic = new Wording('ar', textWidth);
  const text = arabic.say('finding.herd', {
    arm: arabic.quoted('gate-3'),
    time: arabic.time(2200),
    peak: 97,
  });
  const [line] = arabic.lines(text, 5000, { fontSize: 14 });
  const fromTheLeft = visualOrder(line)
    .filter(({ rtl }) => !rtl)
    .map((run) => run.text);
  expect(fromTheLeft).toEqual(['50 ms', '97', '2.2 s', 'gate-3']);
});
