import { expect, test } from 'vitest';
import { html } from '../page/html.ts';
import { IN_ENGLISH } from '../wording/names.ts';
import { styled } from './answer.ts';
import { toHtml } from './html.ts';
import { toJson } from './json.ts';
import { toMarkdown } from './markdown.ts';
import { wordPremises } from './rests-on.ts';
import { toTerminal } from './terminal.ts';

const BLOCK = [
  { heading: 'Times' },
  false,
  { items: [false] },
  { head: ['empty'], rows: [] },
  { head: ['arm', 'p95'], rows: [['<a|b>', ['2', { text: '[1, 3]', style: 'failing', isAside: true }]]] },
];
const ANSWER = { blocks: [[], BLOCK], verdict: styled('fine', 'Passed.'), warnings: ['Few runs.'] };

test('the terminal lines up columns, leaves out what is empty and ends with the verdict', () => {
  expect(toTerminal(ANSWER, false)).toBe('Times\n  arm    p95\n  <a|b>  2 [1, 3]\n\nPassed.');
});

test('no text can send an escape code to the terminal', () => {
  const text = '\u001b[2J';
  const block = [text, { heading: text }, { items: [text] }, { head: [text], rows: [[text]] }];
  expect(toTerminal({ blocks: [block] }, false).match(/.\[2J/g)).toEqual(Array(5).fill('�[2J'));
});

test('Markdown starts with the verdict and the warnings', () => {
  expect(toMarkdown(ANSWER)).toBe(
    '## Passed.\n\n> **Warning:** Few runs.\n\n### Times\n\n| arm | p95 |\n| --- | --- |\n| \\<a\\|b> | 2 [1, 3] |',
  );
});

test('HTML escapes text, and names a table by its heading', () => {
  const { markup } = html`${toHtml(BLOCK)}`;
  expect(markup).toMatch(/^<h4>Times<\/h4><div [^>]*aria-label="Times"><table>/);
  expect(markup).toContain('<th scope="row">&lt;a|b&gt;</th><td>2 <small class="worse">[1, 3]</small></td>');
});

test.each([
  ['<img src=x> [a](b) *c* _d_ e_f', '\\<img src=x> [a\\](b) \\*c\\* \\_d\\_ e_f'],
  ['@all #12 https://x.example :tada:', '`@all` `#12` `https://x.example` `:tada:`'],
  ['`x` `@y', '\\`x\\` `` `@y ``'],
  ['one\n\n# two', 'one # two'],
  ['# one', '\\# one'],
  ['1. one', '1\\. one'],
  ['---', '\\---'],
])('Markdown keeps %j as text, in a line and in a warning', (text, escaped) => {
  expect(toMarkdown({ blocks: [[text]] })).toBe(escaped);
  expect(toMarkdown({ blocks: [], warnings: [text] })).not.toMatch(/\n|(?<!\\)<img|(?<!`)@/);
});

test('no bar ends a cell of Markdown', () => {
  const rows = [['a|b'], ['a\\|b'], ['@a\\|b']];
  expect(
    toMarkdown({ blocks: [[{ head: ['h'], rows }]] })
      .split('\n')
      .slice(2),
  ).toEqual(['| a\\|b |', '| a\\\\\\|b |', '| `@a\\\\\\|b` |']);
});

test('what an answer rests on is shown once by each medium, the misses first', () => {
  const restsOn = wordPremises(IN_ENGLISH, [
    { text: 'A log.' },
    { text: 'No tail.', miss: true },
    { text: { en: 'A log.' } },
  ]);
  const answer = { blocks: [], restsOn };
  expect(toTerminal(answer, false)).toBe('This rests on\n  A known miss: No tail.\n  A log.');
  expect(toMarkdown(answer)).toBe('### This rests on\n\n- A known miss: No tail.\n- A log.');
  expect(toJson(answer).restsOn.map(({ miss }) => miss)).toEqual([true, false]);
});

test('fitted to a screen, no line passes 80 columns and no cell is lost', () => {
  const cells = [...'abcdefgh'].map((letter) => letter.repeat(14));
  const prose = 'some words of 1.5 s '.repeat(9).trim();
  const blocks = [
    [
      prose,
      { head: ['key', ...cells], rows: [['row', ...cells.map((cell) => cell.toUpperCase())]] },
      { head: ['key', 'why'], rows: [['k', prose]] },
    ],
  ];
  const text = toTerminal({ blocks, fitsScreen: true }, false);
  expect(text.split('\n').filter((line) => line.length > 80 || line.endsWith('1.5'))).toEqual([]);
  expect(text.match(/[A-H]{14}/g)).toHaveLength(8);
  expect(text.match(/1\.5 s/g)).toHaveLength(18);
});
