// What every HTML file of ours has around its body.

import { createHash } from 'node:crypto';
import type { Language } from '../wording/wording.ts';
import { type Content, Html, html } from './html.ts';

interface Shell {
  language: Language;
  title: string;
  style: string;
  script?: string;
  /** Sources that the page needs beyond its own styles, fonts and script, by Content Security Policy directive. */
  allows?: Record<string, string>;
  bodyAttributes?: Html;
}

/** The browser itself forbids the page every request that it does not allow, and any script but its own. */
export function wholePage(
  { language, title, style, script, allows, bodyAttributes }: Shell,
  body: Content,
): string {
  const sources: Record<string, string> = {
    'default-src': "'none'",
    'img-src': 'data:',
    'font-src': 'data:',
    'style-src': "'unsafe-inline'",
    ...(script && { 'script-src': `'sha256-${createHash('sha256').update(script).digest('base64')}'` }),
  };
  const policy = Object.keys({ ...sources, ...allows })
    .map((name) => [name, sources[name], allows?.[name]].filter(Boolean).join(' '))
    .join('; ');
  return html`<!doctype html>
    <html lang="${language}" dir="${language === 'ar' ? 'rtl' : 'ltr'}"><head><meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <title>${title}</title><link rel="icon" href="data:,">
    <style>${new Html(style)}</style></head>
    <body${bodyAttributes}>${body}
    ${script && html`<script type="module">${new Html(script)}</script>`}</body></html>
  `.markup;
}
