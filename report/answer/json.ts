import { type CommandAnswer, plainText, renderBlock } from './answer.ts';

export interface AnswerJson extends Required<Pick<CommandAnswer, 'restsOn' | 'warnings'>> {
  verdict?: string;
  statements: string[];
  tables: { title: string; head: string[]; rows: string[][] }[];
}

/** What `--json` has under `answer`. A table takes the heading before it as its title. */
export function toJson({ blocks, verdict, restsOn = [], warnings = [] }: CommandAnswer): AnswerJson {
  const tables: AnswerJson['tables'] = [];
  let title = '';
  const statements = renderBlock<string[]>(blocks.flat(), {
    line: (text) => [plainText(text)],
    note: (text) => [plainText(text)],
    items: (items) => items.map(plainText),
    heading(text) {
      title = plainText(text);
      return [];
    },
    table({ head, rows }) {
      tables.push({ title, head, rows: rows.map((cells) => cells.map(plainText)) });
      return [];
    },
  }).flat();
  return { verdict: plainText(verdict) || undefined, statements, tables, restsOn, warnings };
}
