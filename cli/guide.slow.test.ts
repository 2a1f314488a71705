import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { moduleWith } from '../runner/clients/testing/arms.ts';
import { followGuide } from './testing/guide.ts';

test('the guide leads from a log through fit, tune and stress to a script that stops a regression', async () => {
  const { folder, shell } = await followGuide('docs/guide.md');
  const save = (name, text) => writeFileSync(join(folder, name), text);
  const guard = async (base, scenario, status) => shell(`sh guard.sh ${base} ${scenario} # exits ${status}`);
  // A client module that imports a package, which no commit holds.
  mkdirSync(join(folder, 'node_modules/reader'), { recursive: true });
  save('node_modules/reader/index.js', 'exports.read = (body) => body.choices[0].message.content;');
  save(
    'client.mjs',
    moduleWith('return reader.read(await (await post()).json());', "import reader from 'reader';"),
  );
  save('own.yaml', '{ runs: 5, workload: { herd: 2 }, arms: { own: { client: ./client.mjs } } }');
  // A tree serves as the base as well as a commit does, and needs no author.
  const tree = await shell(
    'git init -q && git add tuned/best.yaml requests.csv client.mjs own.yaml && git write-tree',
  );
  const base = tree.stdout.trim();
  expect((await guard(base, 'own.yaml', 0)).stdout).toMatch(/^## Passed/);
  await guard(base, 'scenario.yaml', 2);

  const best = readFileSync(join(folder, 'tuned/best.yaml'), 'utf8');
  save('tuned/best.yaml', best.replace(/firstText: .*/, 'firstText: 1s').replace(/^expect:\n( .*\n)+/m, ''));
  expect((await guard(base, 'tuned/best.yaml', 1)).stdout).toMatch(
    /^## Failed: [\s\S]*arms.timed.timeout.firstText: .* → 1s[\s\S]*requests .* REGRESSION/,
  );
});

test('the examples of the scenario reference run', async () => {
  const { commands } = await followGuide('docs/scenarios.md');
  expect(commands.map(({ status }) => status)).toEqual([0, 0, 0, 1, 0, 1, 2]);
});

test.each(['docs/commands.md', 'docs/chapter.md'])('%s works as written', async (page) => {
  await followGuide(page);
});
