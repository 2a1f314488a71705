import { isolate } from '../text/direction.ts';
import { ARABIC_BUILT_INS } from './ar-built-ins.ts';

/** A placeholder, or a stretch of Latin letters and digits such as `50 ms` or `Retry-After`. */
const FOREIGN = /\{[^}]*\}|\w+(?:(?: × |[ .,-])\w+)*[%×]?/g;

const patterns = Object.entries(ARABIC_BUILT_INS).map(([english, arabic]) => {
  const literal = english.replace(/[.?*+()[\]^$|\\]/g, '\\$&');
  return { english: new RegExp(`^${literal.replace(/\{(\w+)\}/g, '(?<$1>[\\w.-]+)')}$`), arabic };
});

/** Keeps each Latin stretch of an Arabic text in its own direction. */
export function isolateLatin(arabic: string): string {
  return arabic.replace(FOREIGN, (stretch) => (stretch.startsWith('{') ? stretch : isolate(stretch)));
}

/** The Arabic of a built-in experiment's question, claim or caveat. */
export function builtInArabic(text: string): string | undefined {
  for (const { english, arabic } of patterns) {
    const match = english.exec(text);
    if (match) return isolateLatin(arabic.replace(/\{(\w+)\}/g, (_, key) => match.groups?.[key] as string));
  }
  return undefined;
}
