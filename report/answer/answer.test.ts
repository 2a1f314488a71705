import { expect, test } from 'vitest';
import { html } from '../page/html.ts';
import { styled } from './answer.ts';
import { toHtml } from './html.ts';
import { toMarkdown } from './markdown.ts';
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
