import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from './testing/command.ts';

const MAY_IMPORT = {
  report: ['lib'],
  experiments: ['mock-provider', 'lib'],
  'mock-provider': ['lib'],
  lib: ['package.json'],
};

test.each(Object.entries(MAY_IMPORT))('%s imports only from itself and %j', (folder, allowed) => {
  const imports = readdirSync(join(ROOT, folder), { recursive: true })
    .filter((name) => /\.[jt]s$/.test(name) && !/\.test\.ts$|testing/.test(name))
    .map((name) => join(folder, name))
    .flatMap((file) =>
      [...readFileSync(join(ROOT, file), 'utf8').matchAll(/(?:from |import ?\(?)'(\.[^']+)'/g)].map(
        ([, path]) => ({
          file,
          from: join(dirname(file), path).split(sep)[0],
        }),
      ),
    );
  expect(imports.length).toBeGreaterThan(10);
  expect(imports.filter(({ from }) => from !== folder && !allowed.includes(from))).toEqual([]);
});
