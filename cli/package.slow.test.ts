import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, renameSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, scratch } from './testing/command.ts';

// Laid out as npm would install it, with links in place of downloads, so that no network is needed.
test('the packed command runs and draws from inside node_modules, with only its own dependencies', () => {
  const cwd = scratch();
  const run = (file, ...args) => execFileSync(file, args, { cwd, encoding: 'utf8', stdio: 'pipe' });
  run('tar', '-xzf', run('npm', 'pack', ROOT, '--silent', '--offline').trim());
  const installed = join(cwd, 'node_modules/tidegauge');
  mkdirSync(dirname(installed));
  renameSync(join(cwd, 'package'), installed);
  const { bin, dependencies } = JSON.parse(readFileSync(join(installed, 'package.json'), 'utf8'));
  for (const name of Object.keys(dependencies)) {
    mkdirSync(dirname(join(cwd, 'node_modules', name)), { recursive: true });
    symlinkSync(join(ROOT, 'node_modules', name), join(cwd, 'node_modules', name));
  }

  run(process.execPath, join(installed, bin.tidegauge), 'run', 'streaming', '--runs', '5', '--out', 'o');
  expect(readdirSync(join(cwd, 'o/streaming/figures'))).toContain('words.png');
  expect(readFileSync(join(cwd, 'o/index.html'), 'utf8')).toContain('<svg');
  expect(
    readdirSync(installed, { recursive: true }).filter((name) => /\.test\.ts$|^results/.test(name)),
  ).toEqual([]);
});
