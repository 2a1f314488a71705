import { escapeHtml } from '../text/markup.ts';

/** Markup that is safe as it stands. Anything else that enters `html` is escaped. */
export class Html {
  constructor(readonly markup: string) {}
}

export type Content = Html | string | number | false | undefined | Content[];

export function html(parts: TemplateStringsArray, ...contents: Content[]): Html {
  return new Html(
    parts.map((part, index) => part.replace(/\n +/g, '\n') + markupOf(contents[index])).join(''),
  );
}

function markupOf(content: Content): string {
  if (content instanceof Html) return content.markup;
  if (Array.isArray(content)) return content.map(markupOf).join('');
  return content === false || content === undefined ? '' : escapeHtml(String(content));
}

/** A number with its unit, a short name in quotes, or one with hyphens such as `no-jitter`. */
const WHOLE =
  /(\d[\d.,]* (?:m?s|min|h)\b|[“«][^”»]{1,26}[”»]|(?<![\w-])(?=[\w-]{1,30}(?![\w-]))\w*(?:-+\w+)+)/;

/** Text in which no line breaks inside a name, or between a number and its unit. */
export function prose(text: string | undefined): Content {
  return text
    ?.split(WHOLE)
    .map((part, index) => (index % 2 ? html`<span class="whole">${part}</span>` : part));
}

/** Scrolls sideways on a narrow screen, by keyboard too. Each row's first cell heads it. */
export function table(label: string, head: string[], rows: Content[][]): Html {
  const body = rows.map(
    ([first, ...cells]) =>
      html`<tr><th scope="row">${first}</th>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`,
  );
  return html`<div class="scrolls" tabindex="0" role="group" aria-label="${label}"><table>
    <thead><tr>${head.map((title) => html`<th scope="col">${prose(title)}</th>`)}</tr></thead>
    <tbody>${body}</tbody></table></div>`;
}
