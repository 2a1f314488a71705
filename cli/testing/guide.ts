// Follows a page of the docs as its reader would, in an empty folder. What a fence's first line says decides
// what is done with the block:
//
//   ```yaml title=FILE   is saved as FILE, whatever its language
//   ```sh                has each line run by the shell. It must exit 0, or N if it ends in `# exits N`
//   ```text output       holds lines that the last `sh` block printed, in order. `…` stands for any text
//
// Any other block, such as ```sh not-run, is left alone.

import { spawnSync } from 'node:child_process';
import { chmodSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { expect } from 'vitest';
import { ROOT, scratch, tidegauge } from './command.ts';

/** The fenced blocks of a page, which is named from the project's root. */
export function blocksOf(page) {
  const text = readFileSync(join(ROOT, page), 'utf8');
  return [...text.matchAll(/^```(.*)\n([\s\S]*?)^```$/gm)].map(([, info, body]) => ({ info, body }));
}

/** Gives the folder, each command with its status, stdout and stderr, and a `shell` that runs one more. */
export async function followGuide(page) {
  const folder = scratch();
  const env = { ...process.env, PATH: `${folderWithCommand()}${delimiter}${process.env.PATH}` };
  const shell = (line) => runLine(line, folder, env);
  const commands = [];
  let printed = '';
  for (const { info, body } of blocksOf(page)) {
    const file = /\btitle=(\S+)/.exec(info)?.[1];
    if (file) {
      mkdirSync(dirname(join(folder, file)), { recursive: true });
      writeFileSync(join(folder, file), body);
    } else if (info === 'sh') {
      const results = [];
      for (const line of body.replaceAll('\\\n', '').split('\n').filter(Boolean))
        results.push(await shell(line));
      commands.push(...results);
      printed = results.map(({ stdout, stderr }) => stderr + stdout).join('');
    } else if (info === 'text output') expectLines(printed, body);
  }
  expect(commands, `${page} has no commands`).not.toHaveLength(0);
  return { folder, commands, shell };
}

function folderWithCommand() {
  const folder = scratch({
    tidegauge: `#!/bin/sh\nexec '${process.execPath}' '${join(ROOT, 'cli/tidegauge.js')}' "$@"\n`,
  });
  chmodSync(join(folder, 'tidegauge'), 0o755);
  return folder;
}

/** Our command with words that are plain or in single quotes, which needs no shell and no process. */
const PLAIN_COMMAND = /^tidegauge((?: +(?:[\w.,/=:%-]+|'[^']*'))+)(?: +#.*)?$/;

async function runLine(command, cwd, env) {
  const args = PLAIN_COMMAND.exec(command)?.[1]
    .match(/'[^']*'|\S+/g)
    .map((word) => word.replaceAll("'", ''));
  const { status, stdout, stderr } = args
    ? await tidegauge(args, { cwd })
    : spawnSync('sh', ['-c', command], { cwd, env, encoding: 'utf8' });
  expect(status, `${command}\n${stderr}${stdout}`).toBe(Number(/# exits (\d+)/.exec(command)?.[1] ?? 0));
  return { command, status, stdout, stderr };
}

/** Without empty lines, and with each run of spaces as one, so that a table's widths do not matter. */
function linesOf(text) {
  return text
    .split('\n')
    .map((line) => line.trim().replace(/ {2,}/g, ' '))
    .filter(Boolean);
}

function expectLines(printed, shown) {
  let rest = linesOf(printed).join('\n');
  for (const line of linesOf(shown)) {
    const parts = line.split('…').map((part) => part.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
    const found = new RegExp(`^${parts.join('.*')}$`, 'm').exec(rest);
    expect(found, `The page shows\n${line}\nbut the commands printed\n${printed}`).not.toBeNull();
    rest = rest.slice(found.index + found[0].length);
  }
}
