import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, scratch } from '../testing/command.ts';

test("editors are pointed at the schema by a relative path, if the package is in the user's project", () => {
  const cwd = scratch();
  const installed = join(cwd, 'node_modules/tidegauge');
  const { files } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  const shipped = files.filter((part) => existsSync(join(ROOT, part)));
  for (const part of ['package.json', 'docs/scenario.schema.json', ...shipped])
    cpSync(join(ROOT, part), join(installed, part), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(installed, 'node_modules'));
  execFileSync(process.execPath, [join(installed, 'cli/tidegauge.js'), 'init', 'load/s.yaml'], { cwd });
  const [, path] = /^# yaml-language-server: \$schema=(\S+)\n/.exec(
    readFileSync(join(cwd, 'load/s.yaml'), 'utf8'),
  );
  expect(path).toBe('../node_modules/tidegauge/docs/scenario.schema.json');
  expect(existsSync(join(cwd, 'load', path))).toBe(true);
});
