import { type Content, type Html, html, prose, table } from '../page/html.ts';
import {
  type Block,
  piecesOf,
  plainText,
  renderBlock,
  type Style,
  type Text,
  type TextTable,
} from './answer.ts';

/** The page's style sheet colours these three, and leaves the other styles plain. */
const CLASSES: Partial<Record<Style, string>> = { fine: 'better', caution: 'doubtful', failing: 'worse' };

/** A table is named for a screen reader by the heading before it. */
export function toHtml(block: Block): Html[] {
  let label = '';
  return renderBlock(block, {
    line: (text) => html`<p>${inline(text)}</p>`,
    heading(text) {
      label = plainText(text);
      return html`<h4>${inline(text)}</h4>`;
    },
    note: (text) => html`<p class="note">${inline(text)}</p>`,
    items: (items) => html`<ul>${items.map((item) => html`<li>${inline(item)}</li>`)}</ul>`,
    table: (each) => htmlTable(label, each),
  });
}

export function htmlTable(label: string, { head, rows }: TextTable): Html {
  return table(
    label,
    head,
    rows.map((cells) => cells.map(inline)),
  );
}

/** A swatch is drawn as the figures are, so that the dark theme recolours both alike. */
function inline(text: Text): Content {
  return piecesOf(text).map(({ text, style, isAside, swatch }) => {
    const name = style && CLASSES[style];
    const attribute = name && html` class="${name}"`;
    if (isAside) return html` <small${attribute}>${prose(text)}</small>`;
    return [
      swatch &&
        html`<svg class="swatch" viewBox="0 0 2 2" aria-hidden="true"><circle cx="1" cy="1" r="1" fill="${swatch}"/></svg>`,
      attribute ? html`<span${attribute}>${prose(text)}</span>` : prose(text),
    ];
  });
}
