import { readFile, stat } from 'node:fs/promises';
import { basename, dirname, extname, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument, visit } from 'yaml';
import { dotted, type Locate, type Path } from '../../../lib/input/check.ts';
import { InputError, messageOf } from '../../../lib/input/errors.ts';
import { count, LIMITS } from './limits.ts';

const MODULE_EXTENSIONS = ['.ts', '.mts', '.cts', '.js', '.mjs', '.cjs'];
const MOST_VALUES = 200_000;

/** A scenario as it was written, not yet checked. */
export interface Source {
  raw: Record<string, unknown>;
  defaultName: string;
  /** What its traces and client modules are relative to. */
  directory: string;
  /** As the user named it. Built-in experiments have none. */
  file?: string;
  locate: Locate;
}

export function sourceOf(value: unknown, defaultName: string, directory = process.cwd()): Source {
  const locate: Locate = (path) => [defaultName, dotted(path)].filter(Boolean).join(': ');
  return { raw: plainCopy(value, locate), defaultName, directory, locate };
}

export async function readSource(file: string): Promise<Source> {
  const extension = extname(file);
  const stats = await stat(file).catch((error: NodeJS.ErrnoException) => {
    throw new InputError(error.code === 'ENOENT' ? `${file}: no such file.` : `${file}: ${error.message}`);
  });
  if (!stats.isFile()) throw new InputError(`${file} is not a file.`);
  if (stats.size > LIMITS.fileBytes) {
    throw new InputError(
      `${file} has ${count(stats.size)} bytes; a scenario may have ${count(LIMITS.fileBytes)}.`,
    );
  }
  const { value, locate } = MODULE_EXTENSIONS.includes(extension.toLowerCase())
    ? await importModule(file)
    : parseText(file, await readFile(file, 'utf8'));
  return {
    raw: plainCopy(value, locate),
    defaultName: basename(file, extension),
    directory: dirname(resolve(file)),
    file,
    locate,
  };
}

async function importModule(file: string): Promise<{ value: unknown; locate: Locate }> {
  const module = await import(pathToFileURL(file).href).catch((error) => {
    throw new InputError(`${file} cannot be loaded: ${messageOf(error)}`);
  });
  // Outside an ES module package, a TypeScript file becomes CommonJS, which nests its default export.
  const value = module.default?.__esModule ? module.default.default : module.default;
  if (value === undefined) throw new InputError(`${file} has no default export.`);
  return { value, locate: (path) => [file, dotted(path)].filter(Boolean).join(': ') };
}

/** JSON is read as YAML, which gives both the same line numbers. */
function parseText(file: string, text: string): { value: unknown; locate: Locate } {
  if (text.includes('\0')) throw new InputError(`${file} is not UTF-8 text. Save it as UTF-8.`);
  const lineCounter = new LineCounter();
  const at = (offset: number | undefined): string => {
    if (offset === undefined) return file;
    const { line, col } = lineCounter.linePos(offset);
    return `${file}:${line}:${col}`;
  };
  const locateIn =
    (document: Document): Locate =>
    (path) =>
      [at(offsetOf(document, path)), dotted(path)].filter(Boolean).join(': ');
  try {
    // The library's own check for repeated keys takes quadratic time.
    const document = parseDocument(text, {
      lineCounter,
      merge: true,
      prettyErrors: false,
      uniqueKeys: false,
      logLevel: 'error',
    });
    const [problem] = document.errors;
    if (problem?.code === 'RESOURCE_EXHAUSTION') throw new RangeError();
    if (problem) throw new InputError(`${at(problem.pos[0])}: ${problem.message}`);
    refuseOddKeys(document, at);
    return { value: document.toJS(), locate: locateIn(document) };
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(
      `${file}: ${error instanceof RangeError ? `nests more than ${LIMITS.nesting} deep` : messageOf(error)}`,
    );
  }
}

function refuseOddKeys(document: Document, at: (offset: number | undefined) => string): void {
  visit(document, {
    Map(_, map) {
      const seen = new Set<unknown>();
      for (const { key } of map.items) {
        const place = (): string => at(isNode(key) ? key.range?.[0] : map.range?.[0]);
        if (!isScalar(key)) throw new InputError(`${place()}: a key must be a plain name`);
        if (seen.has(key.value))
          throw new InputError(`${place()}: the key "${String(key.value)}" is given twice`);
        seen.add(key.value);
      }
    },
  });
}

/** Of the deepest part of `path` that the document has. */
function offsetOf(document: Document, path: Path): number | undefined {
  if (path.length === 0) return undefined;
  const parent = path.length === 1 ? document.contents : document.getIn(path.slice(0, -1), true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === String(path.at(-1)))?.key
    : document.getIn(path, true);
  return (isNode(node) ? node.range?.[0] : undefined) ?? offsetOf(document, path.slice(0, -1));
}

/** A copy that shares nothing, so that changing one arm cannot change another that YAML aliased to it. */
function plainCopy(root: unknown, locate: Locate): Record<string, unknown> {
  let values = 0;
  function copy(value: unknown, path: Path): unknown {
    if (++values > MOST_VALUES)
      throw new InputError(`${locate([])}: has more than ${count(MOST_VALUES)} values`);
    if (typeof value === 'function' || typeof value === 'bigint' || typeof value === 'symbol') {
      throw new InputError(`${locate(path)}: a scenario is data, and cannot hold a ${typeof value}`);
    }
    if (typeof value !== 'object' || value === null) return value;
    if (path.length >= LIMITS.nesting)
      throw new InputError(`${locate(path.slice(0, 3))}: nests more than ${LIMITS.nesting} deep`);
    if (Array.isArray(value)) return value.map((inner, index) => copy(inner, [...path, index]));
    if (Object.hasOwn(value, '__proto__'))
      throw new InputError(`${locate(path)}: "__proto__" cannot be a name`);
    return Object.fromEntries(
      Object.entries(value).map(([key, inner]) => [key, copy(inner, [...path, key])]),
    );
  }
  if (typeof root !== 'object' || root === null || Array.isArray(root)) {
    throw new InputError(
      `${locate([])}: ${root == null ? 'is empty' : 'is not a scenario'}; a scenario has the keys workload and arms`,
    );
  }
  return copy(root, []) as Record<string, unknown>;
}
