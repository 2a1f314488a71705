/** Drops what XML forbids or what would reorder its neighbours, and collapses spaces as SVG does. */
export function printable(text: string): string {
  return text
    .replace(/[\t\n\r\u2028\u2029]/g, ' ')
    .replace(/[\p{Cc}\p{Cs}\ufffe\uffff\u202a-\u202e\u2068]/gu, '')
    .replace(/ +/g, ' ');
}

const ENTITIES = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** Safe as an element's text and inside a double-quoted attribute. */
export function escapeHtml(text: string): string {
  return text.replace(/[&<>"]/g, (character) => ENTITIES[character as keyof typeof ENTITIES]);
}

export function escapeXml(text: string): string {
  return escapeHtml(printable(text));
}

/** Undoes Vega's escaping of an element's text. */
export function unescapeXml(markup: string): string {
  return markup.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&');
}
