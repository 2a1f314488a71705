// Finds a file's header, its format, and where each wanted column stands.

import { InputError, suggest } from '../../lib/input/errors.ts';
import { FORMATS, type Format, PLAIN, type Role } from './formats.ts';

/** What the caller wants of a file. */
export interface Wanted {
  roles: readonly Role[];
  /** The file must have a column for one of these. */
  oneOf: Role[];
  /** Columns that the user has named. */
  named: Partial<Record<Role, string>>;
  /** Ends the message for a file that lacks `oneOf`. */
  lack: string;
  /** How the user spells a setting, such as `timeUnit` or `columns.time`, for a message to name. */
  setting(key: string): string;
}

export interface Layout {
  format: Format;
  /** A role can have several, in order of preference. */
  columns: { role: Role; name: string; index: number }[];
}

interface Row {
  line: number;
  cells: string[];
}

/** A name without its letter case, padding, brackets and word separators. */
export function bareName(name: string): string {
  return name.toLowerCase().replace(/[\s_()-]/g, '');
}

/** Whether a column could be read, whatever the file's format turns out to be. */
export function mayBeWanted({ named }: Wanted): (name: string) => boolean {
  const known = [...FORMATS, PLAIN].flatMap(({ columns }) => Object.values(columns).flat());
  const keys = new Set([...known, ...Object.values(named)].map(bareName));
  return (name) => keys.has(bareName(name)) || keys.has(bareName(name.replace(/^attributes\./, '')));
}

/** Which of several rows is the header, and its layout. If none is, the error is about the nearest miss. */
export function findHeader<Candidate extends Row>(
  file: string,
  rows: Candidate[],
  wanted: Wanted,
): { header: Candidate; layout: Layout } {
  const matches = rows.map((header) => ({ header, layout: layoutOf(header.cells, wanted) }));
  const [best] = matches.sort(
    (a, b) =>
      b.layout.columns.length - a.layout.columns.length || b.header.cells.length - a.header.cells.length,
  );
  if (!best) throw new InputError(`${file}: the file has no header row that names its columns.`);

  const { header, layout } = best;
  const place = `${file}, line ${header.line}`;
  const has = (role: string): boolean => layout.columns.some((column) => column.role === role);
  // In a file with no header, this row would be somebody's request.
  const mayBeData = rows.some(({ line, cells }) => line <= header.line && cells.some(isNumberOrDate));
  const shown = mayBeData ? [] : header.cells.filter((cell) => /^.{1,40}$/.test(cell)).slice(0, 30);
  for (const [role, name] of Object.entries(wanted.named)) {
    if (has(role)) continue;
    throw new InputError(
      `${place}: no column "${name}" for ${wanted.setting(`columns.${role}`)}.${suggest(name, shown)}`,
    );
  }
  if (!wanted.oneOf.some(has)) {
    const subject =
      shown.length > 0 ? `the columns (${shown.join(', ')}) hold` : 'no header row was found, so there are';
    throw new InputError(`${place}: ${subject} ${wanted.lack}`);
  }
  const uncounted = ['inputTokens', 'outputTokens'].find((role) => !has(role));
  const isUnreadCount = (cell: string): boolean =>
    /tokens/i.test(cell) && !layout.columns.some(({ name }) => name === cell);
  const unread =
    layout.format === PLAIN && Object.keys(wanted.named).length === 0 && shown.find(isUnreadCount);
  if (uncounted && unread) {
    throw new InputError(
      `${place}: it is not clear what "${unread}" counts. Name the columns to read, as with ${wanted.setting(`columns.${uncounted}`)}.`,
    );
  }
  const repeated = layout.columns.find(
    ({ name }) => header.cells.filter((cell) => bareName(cell) === bareName(name)).length > 1,
  );
  if (repeated) throw new InputError(`${place}: two columns are named "${repeated.name}". Rename one.`);
  return best;
}

function layoutOf(header: string[], { roles, named }: Wanted): Layout {
  const keys = header.map(bareName);
  const indicesOf = (names: string[] = []): number[] =>
    names.map((name) => keys.indexOf(bareName(name))).filter((index) => index >= 0);
  const format =
    FORMATS.find(({ marks, columns }) => marks.every((role) => indicesOf(columns[role]).length > 0)) ?? PLAIN;
  const columns = roles.flatMap((role) => {
    const name = named[role];
    // Obvious names need not mean the same thing, or have the same unit.
    const usual = indicesOf(format.columns[role]).slice(
      0,
      format === PLAIN && role !== 'error' && role !== 'job' ? 1 : undefined,
    );
    const chosen = name === undefined ? usual : indicesOf([name, `attributes.${name}`]).slice(0, 1);
    // To name the format's own column is to keep its other spellings, which some rows may use.
    const found = chosen[0] === usual[0] && !(name && role === 'job') ? usual : chosen;
    return found.map((index) => ({ role, name: header[index] as string, index }));
  });
  return { format, columns };
}

export function isNumberOrDate(text: string): boolean {
  return /^-?\d[\d\s.,:/TZE+-]{0,40}(?:[AP]M|[mun]?s)?$/i.test(text);
}
