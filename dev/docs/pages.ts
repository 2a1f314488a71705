// A page of the manual marks each table that is made from the source:
//
//   <!-- generated: KIND WORDS… -->
//   <!-- end -->

import { readdirSync, readFileSync } from 'node:fs';

export const DOCS = new URL('../../docs/', import.meta.url);

/** The first row is the heading. */
export type Rows = string[][];
/** For each kind of table, what makes its rows from the further words of the mark. */
export type Generators = Record<string, (words: string[]) => Rows | Promise<Rows>>;

export interface FilledPage {
  name: string;
  text: string;
  /** The text with fresh tables. */
  filled: string;
}

const MARKED = /^(<!-- generated: (\w+) ?(.*?) -->\n)[\s\S]*?^(?=<!-- end -->)/gm;

/** Gives the pages that have a table of one of these kinds. Tables of other kinds are left as they are. */
export async function fillPages(generators: Generators): Promise<FilledPage[]> {
  const pages: FilledPage[] = [];
  for (const name of readdirSync(DOCS).filter((file) => file.endsWith('.md'))) {
    const text = readFileSync(new URL(name, DOCS), 'utf8');
    const tables = new Map<string, string>();
    for (const [, mark = '', kind = '', words = ''] of text.matchAll(MARKED)) {
      const rows = await generators[kind]?.(words.split(' '));
      if (rows) tables.set(mark, mark + markdownTable(rows));
    }
    if (tables.size)
      pages.push({ name, text, filled: text.replace(MARKED, (old, mark) => tables.get(mark) ?? old) });
  }
  return pages;
}

function markdownTable([heading = [], ...rows]: Rows): string {
  return [heading, heading.map(() => '---'), ...rows]
    .map((row) => `| ${row.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |\n`)
    .join('');
}
