import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { followGuide } from './testing/guide.ts';

test('the guide leads from init to a script that stops a regression', async () => {
  const { folder, shell } = await followGuide('docs/guide.md');
  const file = join(folder, 'scenario.yaml');
  const edit = (from, to) => writeFileSync(file, readFileSync(file, 'utf8').replace(from, to));
  edit('runs: 30', 'runs: 6');
  // A tree serves as the base as well as a commit does, and needs no author.
  const base = (await shell('git init -q && git add scenario.yaml && git write-tree')).stdout.trim();
  edit('rpm: 290', 'rpm: 250');
  const { stdout } = await shell(`TMPDIR=$PWD sh guard.sh ${base} # exits 1`);
  expect(stdout).toMatch(
    /^## Failed: [\s\S]*`arms.paced.limiter.rpm: 290 → 250`[\s\S]*latency_p95_ms .* REGRESSION/,
  );
});

test('the examples of the scenario reference run', async () => {
  expect((await followGuide('docs/scenarios.md')).commands.map(({ status }) => status)).toEqual([1, 2]);
});

test.each(['docs/envelope.md', 'docs/commands.md'])('%s works as written', async (page) => {
  await followGuide(page);
});
