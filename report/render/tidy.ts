/**
 * Rewrites Vega's markup. Regular expressions are safe on it, since Vega escapes every `<` and `>` of
 * the content and every `"` inside a tag: a pattern that stays within one tag never meets a user's text.
 */
import { printable } from '../text/markup.ts';

/** The `aria-roledescription` of an item whose `aria-label` is its tooltip. */
export const TOOLTIP_ROLE = 'tooltip';
export const MEDIAN_ROLE = 'median';

const TOOLTIP = new RegExp(
  ` aria-label=("[^"]*") role="[^"]*" aria-roledescription="(${TOOLTIP_ROLE}|${MEDIAN_ROLE})"`,
);
const ATTRIBUTE = / ([\w:-]+)="([^"]*)"/g;
const UNUSED_ATTRIBUTE = /^(class|role|aria-.*|pointer-events|(fill-|stroke-)?opacity=1)$/;
const GEOMETRY = ['d', 'transform', 'x2', 'y2'];
const UNSEEN_STROKE = / stroke="none" stroke-width="[^"]*"/;
const PAINTLESS_FRAME = /<path class="(?:back|fore)ground"(?![^>]* (?:fill|stroke)=)[^>]*\/>/g;

/** Smaller markup with ids that start with `idPrefix`, tooltips as `data-tip`, and one `<text>` a line. */
export function tidy(markup: string, idPrefix: string): string {
  // Vega counts ids across all the figures of a process, so its own depend on the order of drawing.
  const ids = new Map<string, string>();
  const rename = (id: string): string => {
    ids.set(id, ids.get(id) ?? `${idPrefix}-${ids.size}`);
    return ids.get(id) as string;
  };
  const tidyAttribute = (attribute: string, name: string, value: string): string => {
    if (GEOMETRY.includes(name))
      return attribute.replace(/\d+\.\d{2,}(?:e-\d+)?/g, (digits) =>
        String(Number(Number(digits).toFixed(1))),
      );
    if (name === 'id') return ` id="${rename(value)}"`;
    if (name === 'data-tip') return attribute;
    if (value.startsWith('url(#')) return ` ${name}="url(#${rename(value.slice('url(#'.length, -1))})"`;
    return UNUSED_ATTRIBUTE.test(value === '1' ? `${name}=1` : name) ? '' : attribute;
  };
  return printable(markup)
    .replace(PAINTLESS_FRAME, '')
    .replace(/<\w[^>]*>/g, (tag) =>
      tag
        .replace(
          TOOLTIP,
          (_, tip, role) => ` data-tip=${tip}${role === MEDIAN_ROLE ? ' data-median=""' : ''}`,
        )
        .replace(ATTRIBUTE, tidyAttribute)
        .replace(UNSEEN_STROKE, ''),
    )
    .replace(/<text([^>]*)>(<tspan.*?)<\/text>/g, (_, attributes, spans) => splitLines(attributes, spans));
}

/** Browsers reorder right-to-left text across the `<tspan>`s of one `<text>`, mixing its lines. */
function splitLines(attributes: string, spans: string): string {
  const lines = [...spans.matchAll(/<tspan(?: x="0" dy="([^"]*)")?(?:\/>|>([^<]*))/g)];
  return lines
    .map(
      ([, lineHeight = 0, line = ''], row) =>
        `<text y="${row * Number(lineHeight)}"${attributes}>${line}</text>`,
    )
    .join('');
}
