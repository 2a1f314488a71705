import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { scratch, spawned } from '../../cli/testing/command.ts';

const SCENARIO = { workload: { herd: 4 }, arms: { careful: { retry: { attempts: 3 } } } };
const JSON_TEXT = JSON.stringify(SCENARIO, null, 2);

test('YAML, and modules inside and outside an ES module package, give the same runs', async () => {
  const typed = `const herd: number = 4;\nexport default ${JSON_TEXT.replace('"herd": 4', 'herd')};`;
  const files = {
    'yaml.yaml': stringify(SCENARIO),
    'ts.ts': typed,
    'mts.mts': typed,
    'js.js': `export default ${JSON_TEXT};`,
    'mjs.mjs': `export default ${JSON_TEXT};`,
    'cjs.cjs': `module.exports = ${JSON_TEXT};`,
  };
  const cwd = scratch(files);
  const flags = ['--runs', '2', '--workers', '1', '--no-figures', '--out', 'out'];
  expect(await spawned(['run', ...Object.keys(files), ...flags], { cwd })).toMatchObject({ status: 0 });
  const rows = Object.keys(files).map((file) =>
    readFileSync(join(cwd, 'out', file.split('.')[0], 'runs.csv'), 'utf8').replace(/^\w+,/gm, ''),
  );
  expect(rows[0]).toMatch(/^careful,virtual,2,1,4,/m);
  expect(new Set(rows).size).toBe(1);
});
