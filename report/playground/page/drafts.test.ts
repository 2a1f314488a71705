import { expect, test } from 'vitest';
import { Drafts } from './drafts.ts';

const typed = (yaml) => ({ name: 'gate', settings: [], yaml });
const textsIn = (drafts, shown = '') => drafts.besides(shown).map(({ yaml }) => yaml);

test('typing makes one draft, which outlasts an emptied editor, another draft and a reload', () => {
  const items = new Map();
  const store = () => ({ getItem: (key) => items.get(key), setItem: (key, text) => items.set(key, text) });
  const drafts = new Drafts('key', store);
  drafts.keep(typed('a'), 'published');
  drafts.keep(typed('ab'), 'a');
  drafts.keep(typed(''), 'ab');
  drafts.keep(typed('c'), '');
  drafts.keep(typed(undefined));
  expect(textsIn(drafts, 'c')).toEqual(['ab']);
  expect(textsIn(new Drafts('key', store))).toEqual(['c', 'ab']);
});

test('drafts are kept where the browser refuses storage', () => {
  const drafts = new Drafts('key', () => {
    throw new Error('refused');
  });
  drafts.keep(typed('a'));
  expect(textsIn(drafts)).toEqual(['a']);
});
