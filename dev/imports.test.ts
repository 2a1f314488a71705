import { readdirSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, join } from 'node:path';
import { transform } from 'esbuild';
import { expect, test } from 'vitest';
import { ROOT } from '../cli/testing/command.ts';

/** From the top down. A folder imports only from those after it. */
const LAYERS = ['dev', 'cli', 'tools', 'report', 'runner', 'experiments', 'engine', 'mock-provider', 'lib'];
const PURE = /^(report\/(figures|wording|text)|experiments|engine|lib|mock-provider(?!\/http\/))\//;

const files = LAYERS.flatMap((folder) =>
  readdirSync(join(ROOT, folder), { recursive: true })
    .filter((name) => /\.[jt]s$/.test(name) && !/\.test\.ts$|testing\//.test(name))
    .map((name) => join(folder, name)),
);
const sources = new Map(files.map((file) => [file, readFileSync(join(ROOT, file), 'utf8')]));
const specifiersIn = (file) =>
  [...sources.get(file).matchAll(/(?:^|[\s(])(?:from |import ?\(?)'([^'\s]+)'/g)].map(([, name]) => name);
/** Imports of types count too. */
const importsOf = (file) =>
  specifiersIn(file)
    .filter((name) => name.startsWith('.'))
    .map((name) => join(dirname(file), name))
    .filter((target) => sources.has(target));
const layerOf = (file) => LAYERS.indexOf(file.split('/')[0]);

test('every folder of code has its place in the order', () => {
  const folders = readdirSync(ROOT, { withFileTypes: true })
    .filter(
      (entry) => entry.isDirectory() && !/^(\.|node_modules$|results$|docs$|examples$)/.test(entry.name),
    )
    .map(({ name }) => name);
  expect(folders.toSorted()).toEqual(LAYERS.toSorted());
});

test('a folder imports only from those below it', () => {
  const imports = files.flatMap((file) => importsOf(file).map((target) => [file, target]));
  expect(imports.length).toBeGreaterThan(files.length);
  expect(imports.filter(([file, target]) => layerOf(target) < layerOf(file))).toEqual([]);
});

test('no two folders of tools import each other', () => {
  const toolOf = (file) => file.match(/^tools\/([^/]+)\//)?.[1];
  const pairs = files
    .flatMap((file) => importsOf(file).map((target) => [toolOf(file), toolOf(target)]))
    .filter(([from, to]) => from && to && from !== to);
  expect(pairs).toContainEqual(['tune', 'stress']);
  expect(pairs.filter(([from, to]) => pairs.some(([a, b]) => a === to && b === from))).toEqual([]);
});

test('the wording imports no chart code', () => {
  const imports = files.filter((file) => /^report\/(wording|text)\//.test(file)).flatMap(importsOf);
  expect(imports).toContain('report/text/wrap.ts');
  expect(imports.filter((target) => /^report\/(?!wording|text)/.test(target))).toEqual([]);
});

test("an exported type's name has one meaning", () => {
  const names = files
    .flatMap((file) => [
      ...sources.get(file).matchAll(/^export (?:abstract )?(?:type|interface|class) (\w+)/gm),
    ])
    .map(([, name]) => name);
  expect(names).toContain('Plan');
  expect(names.filter((name, index) => names.indexOf(name) < index)).toEqual([]);
});

test('no file imports itself, by any way round', () => {
  const cleared = new Set();
  const circles = [];
  function visit(file, path) {
    if (path.includes(file)) circles.push([...path.slice(path.indexOf(file)), file].join(' > '));
    else if (!cleared.has(file)) {
      for (const target of importsOf(file)) visit(target, [...path, file]);
      cleared.add(file);
    }
  }
  for (const file of files) visit(file, []);
  expect(circles).toEqual([]);
});

test('the pure folders import neither Node nor a file that may', () => {
  const impure = files
    .filter((file) => PURE.test(file))
    .flatMap((file) =>
      [
        ...specifiersIn(file).filter(isBuiltin),
        ...importsOf(file).filter((target) => !PURE.test(target)),
      ].map((target) => `${file} imports ${target}`),
    );
  expect(impure).toEqual([]);
});

test("the pure folders use none of Node's globals", async () => {
  // The compiler tells a global from a comment or a local name.
  const define = { process: 'NODE_GLOBAL', Buffer: 'NODE_GLOBAL', 'globalThis.process': 'NODE_GLOBAL' };
  const usesNode = async (text) =>
    (await transform(text, { loader: 'ts', define })).code.includes('NODE_GLOBAL');
  expect(await usesNode('process.cwd()')).toBe(true);
  const users = await Promise.all(
    files
      .filter((file) => PURE.test(file))
      .map(async (file) => ((await usesNode(sources.get(file))) ? file : [])),
  );
  expect(users.flat()).toEqual([]);
});
