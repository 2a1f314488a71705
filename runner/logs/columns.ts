// Finds a file's header, its format, and where each wanted column stands.

import { InputError, suggest } from '../../lib/input/errors.ts';
import { FORMATS, type Format } from './formats.ts';
import { PLAIN } from './plain.ts';
import { IMPLIED_ROLES, type Role } from './roles.ts';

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
  columns: (Place & { role: Role })[];
}

interface Place {
  name: string;
  index: number;
  /** The keys that lead to the value, where the cell is JSON text. */
  path?: string[];
}

/** Obvious names for other roles need not mean the same thing or have the same unit, so only the first is read. */
const READ_TOGETHER: Role[] = ['status', 'error', 'job', 'target'];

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
  const known = [...FORMATS, PLAIN].flatMap(({ columns, leavesOut = {}, jsonColumn = [] }) =>
    [Object.values(columns), Object.values(leavesOut), jsonColumn].flat(2),
  );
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
    /tokens|token.?count/i.test(cell) && !layout.columns.some(({ name }) => name === cell);
  const unread =
    layout.format === PLAIN && Object.keys(wanted.named).length === 0 && shown.find(isUnreadCount);
  if (uncounted && unread) {
    throw new InputError(
      `${place}: it is not clear what "${unread}" counts. Name the columns to read, as with ${wanted.setting(`columns.${uncounted}`)}.`,
    );
  }
  const repeated = layout.columns.find(
    ({ role, name }) =>
      role !== 'job' &&
      role !== 'target' &&
      header.cells.filter((cell) => bareName(cell) === bareName(name)).length > 1,
  );
  if (repeated) throw new InputError(`${place}: two columns are named "${repeated.name}". Rename one.`);
  return best;
}

function layoutOf(header: string[], { roles, named }: Wanted): Layout {
  const indices = new Map(header.map((name, index) => [bareName(name), index] as const).reverse());
  const has = (name: string): boolean => indices.has(bareName(name));
  const format =
    FORMATS.find(({ marks, columns }) => marks.every((role) => columns[role]?.some(has))) ?? PLAIN;
  const jsonIndex = format.jsonColumn === undefined ? undefined : indices.get(bareName(format.jsonColumn));
  const find = (names: string[] = []): Place[] =>
    names.flatMap((name) => {
      const index = indices.get(bareName(name));
      const [parent, ...path] = name.split('.');
      return [
        ...(index === undefined ? [] : [{ name: header[index] as string, index }]),
        ...(jsonIndex !== undefined && parent === format.jsonColumn
          ? [{ name, index: jsonIndex, path }]
          : []),
      ];
    });

  const columns = [...roles, ...IMPLIED_ROLES].flatMap((role): Layout['columns'] => {
    const name = named[role];
    const usual = find(format.columns[role]).slice(
      0,
      format !== PLAIN || READ_TOGETHER.includes(role) ? undefined : 1,
    );
    const chosen = name === undefined ? usual : find([name, `attributes.${name}`]).slice(0, 1);
    // To name the format's own column is to keep its other spellings, which some rows may use.
    const found = chosen[0]?.name === usual[0]?.name && role !== 'job' ? usual : chosen;
    const more = role === 'inputTokens' ? 'moreInput' : 'moreOutput';
    const [, leftOut] =
      Object.entries(format.leavesOut ?? {}).find(
        ([count]) => bareName(count) === bareName(found[0]?.name ?? ''),
      ) ?? [];
    return [
      ...found.map((place) => ({ ...place, role })),
      ...find(role === 'inputTokens' || role === 'outputTokens' ? leftOut : []).map(
        (place) => ({ ...place, role: more }) as const,
      ),
    ];
  });
  return { format, columns };
}

export function isNumberOrDate(text: string): boolean {
  return /^-?\d[\d\s.,:/TZE+-]{0,40}(?:[AP]M|[mun]?s)?$/i.test(text);
}
