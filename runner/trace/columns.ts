import type { TraceOptions } from '../../engine/scenario/trace.ts';
import { InputError, suggest } from '../../lib/input/errors.ts';

type Names = NonNullable<TraceOptions['columns']>;
export type Role = keyof Names;

/** Where the wanted columns stand in a header. */
export interface Layout {
  columns: { role: Role; name: string; index: number }[];
  /** The unit of a known format's times. */
  timeUnit?: TraceOptions['timeUnit'];
}

/** Letter case may change, so only the token columns tell Mooncake's milliseconds from BurstGPT's seconds. */
const FORMATS: { names: Names; timeUnit?: TraceOptions['timeUnit'] }[] = [
  { names: { time: 'TIMESTAMP', inputTokens: 'ContextTokens', outputTokens: 'GeneratedTokens' } },
  {
    names: { time: 'timestamp', inputTokens: 'input_length', outputTokens: 'output_length' },
    timeUnit: 'ms',
  },
  {
    names: { time: 'Timestamp', inputTokens: 'Request tokens', outputTokens: 'Response tokens' },
    timeUnit: 's',
  },
];

/** A name without its letter case, padding and word separators. */
export function keyOf(name: string): string {
  return name.toLowerCase().replace(/[\s_]/g, '');
}

/** Which of several rows is the header, and its layout. If none is, the error is about the nearest miss. */
export function findHeader<Row extends { line: number; cells: string[] }>(
  file: string,
  rows: Row[],
  named: Names | undefined,
): { header: Row; layout: Layout } {
  const matches = rows.flatMap((header) =>
    (named ? [named] : FORMATS.map(({ names }) => names)).map((names) => {
      const columns = locate(names, header.cells);
      return { header, columns, found: columns.filter(({ index }) => index >= 0).length };
    }),
  );
  const [best] = matches.sort((a, b) => b.found - a.found || b.header.cells.length - a.header.cells.length);
  if (!best) throw new InputError(`${file}: the trace has no header row that names its columns.`);

  const { header, columns, found } = best;
  const place = `${file}, line ${header.line}`;
  const missing = columns.find(({ index }) => index < 0);
  const shown = header.cells
    .filter(Boolean)
    .slice(0, 30)
    .map((cell) => cell.slice(0, 40));
  if (missing && named) {
    throw new InputError(
      `${place}: no column "${missing.name}" for workload.trace.columns.${missing.role}.${suggest(missing.name, shown)}`,
    );
  }
  if (missing) {
    throw new InputError(
      `${place}: the columns (${shown.join(', ')}) are not those of an Azure, Mooncake or BurstGPT trace` +
        `${found > 1 ? `: "${missing.name}" is missing` : ''}. ` +
        'Name them in workload.trace.columns: time, and optionally inputTokens and outputTokens.',
    );
  }
  const repeated = columns.find(
    ({ name }) => header.cells.filter((cell) => keyOf(cell) === keyOf(name)).length > 1,
  );
  if (repeated) throw new InputError(`${place}: two columns are named "${repeated.name}". Rename one.`);
  return { header, layout: { columns, timeUnit: knownUnit(header.cells, columns) } };
}

function locate(names: Names, header: string[]): Layout['columns'] {
  const keys = header.map(keyOf);
  return (['time', 'inputTokens', 'outputTokens'] as const).flatMap((role) => {
    const name = names[role];
    if (name === undefined) return [];
    const index = keys.indexOf(keyOf(name));
    return [{ role, name: header[index] ?? name, index }];
  });
}

function knownUnit(header: string[], [time]: Layout['columns']): Layout['timeUnit'] {
  return FORMATS.find(({ names }) => {
    const columns = locate(names, header);
    return columns[0]?.index === time?.index && columns.every(({ index }) => index >= 0);
  })?.timeUnit;
}
