// The compiler's own declarations would lead a user's project through our insides and zod's. So the types of
// public-types.ts are spelled out, and index.ts's own exports are copied, into one file that imports nothing.

import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { API, SymbolFlags, type Symbol as TsSymbol } from 'typescript/sync';
import { Speller } from './speller.ts';

const HEADER = '// Written by `npm run types` from index.ts. Do not edit.';
const pathOf = (name: string): string => fileURLToPath(new URL(`../../${name}`, import.meta.url));

/** What index.d.ts should hold. */
export function declarations(): string {
  const api = new API({ cwd: pathOf('') });
  try {
    const [project] = api.createSnapshot({ openProjects: [pathOf('tsconfig.json')] }).getProjects();
    if (!project) throw new Error('tsconfig.json did not open.');
    const { checker } = project;
    const library = checker.getSymbolOfSourceFile(pathOf('public-types.ts')) as TsSymbol;
    const exported = checker
      .getExportsOfModule(library)
      .map((symbol) => (symbol.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol))
      .sort((a, b) => (a.name < b.name ? -1 : 1));
    const speller = new Speller(checker, exported);
    return formatted(
      [HEADER, ...ownExports(), ...exported.map((symbol) => speller.declaration(symbol))].join('\n\n'),
    );
  } finally {
    api.close();
  }
}

/** Each has a comment and uses only public names. A function is cut where its body opens. */
function ownExports(): string[] {
  const source = readFileSync(pathOf('index.ts'), 'utf8').replaceAll('Public.', '').replaceAll('async ', '');
  return source.match(/^\/\*\*.*?^export (function .*?(?= \{$)|type .*?;(?=\n\n))/gms) ?? [];
}

function formatted(input: string): string {
  const biome = [pathOf('node_modules/@biomejs/biome/bin/biome'), 'format', '--stdin-file-path=index.d.ts'];
  return execFileSync(process.execPath, biome, { cwd: pathOf(''), input, encoding: 'utf8' });
}
