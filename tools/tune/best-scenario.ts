import { isAbsolute, relative, resolve, sep } from 'node:path';
import { Document } from 'yaml';
import { isBranch } from '../../lib/input/values.ts';
import { wordGrounds } from './answer.ts';
import type { Problem } from './problem.ts';
import type { TuneResult } from './result.ts';
import { leadFor } from './words.ts';

/** These keys name a file, relative to the scenario. An arm's `client` may name an SDK instead. */
const FILE_KEY = /\.trace\.file$|^arms\..+\.client$/;

const HEADINGS: Record<TuneResult['status'], string> = {
  confirmed: 'The best settings found, confirmed on fresh seeds.',
  narrow: 'The best settings found.',
  missed: 'NOT FEASIBLE: the nearest settings found, which miss the expectations.',
  unconfirmed: 'UNCONFIRMED: the best settings so far, which too few fresh runs have tried.',
};

/** Writes the text of best.yaml. Its paths are relative to `dir`, where it is saved, and it holds no API key. */
export function bestScenario(problem: Problem, result: TuneResult, dir: string): string {
  const { directory } = problem.own.source;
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
  const document = new Document(portable(problem.rawWith(result.best), ''), { aliasDuplicateObjects: false });
  const { warnings, restsOn } = wordGrounds(result);
  const comments = [
    HEADINGS[result.status],
    ...leadFor(result).sentences,
    ...warnings.map((text) => `Warning: ${text}`),
    ...restsOn.map(({ text, miss }) => `${miss ? 'A known miss' : 'This rests on'}: ${text}`),
  ];
  document.commentBefore = comments.map((line) => ` ${line.replace(/\p{Cc}/gu, ' ')}`).join('\n');
  return document.toString();
}
