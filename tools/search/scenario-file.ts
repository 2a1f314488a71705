import { isAbsolute, relative, resolve, sep } from 'node:path';
import { Document } from 'yaml';
import type { Source } from '../../engine/scenario/source.ts';
import { isBranch } from '../../lib/input/values.ts';

/** These keys name a file, relative to the scenario. An arm's `client` may name an SDK instead. */
const FILE_KEY = /\.trace\.file$|^arms\..+\.client$/;

/** Gives the text of a scenario from `directory` that is to be saved in `dir`. It holds no API key. */
export function scenarioText(raw: Source['raw'], directory: string, dir: string, comments: string[]): string {
  function portable(value: unknown, path: string): unknown {
    if (Array.isArray(value)) return value.map((each) => portable(each, path));
    if (isBranch(value)) {
      const entries = Object.entries(value).filter(([key]) => key !== 'apiKey');
      const inside = (key: string): string => (path === '' || path === 'sweep' ? key : `${path}.${key}`);
      return Object.fromEntries(entries.map(([key, each]) => [key, portable(each, inside(key))]));
    }
    if (typeof value !== 'string' || !FILE_KEY.test(path) || isAbsolute(value)) return value;
    if (path.endsWith('.client') && !/[./\\]/.test(value)) return value;
    return `./${relative(dir, resolve(directory, value)).replaceAll(sep, '/')}`.replace(/^\.\/\.\.\//, '../');
  }
  const document = new Document(portable(raw, ''), { aliasDuplicateObjects: false });
  document.commentBefore = comments.map((line) => ` ${line.replace(/\p{Cc}/gu, ' ')}`).join('\n');
  return document.toString();
}
