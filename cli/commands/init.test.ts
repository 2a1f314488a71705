import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { BUILT_IN_NAMES, findSource } from '../../runner/scenario/find.ts';
import { loadPlan } from '../../runner/scenario/load.ts';
import { readSource } from '../../runner/scenario/read.ts';
import { writeStarter } from '../../runner/scenario/starter.ts';
import { planOfText } from '../../runner/testing/scenario-files.ts';
import { ROOT, scratch, tidegauge } from '../testing/command.ts';

// That the starter runs as it is, is the first step of cli/guide.slow.test.ts.

const schemaOf = (file) => /^# yaml-language-server: \$schema=(\S+)\n/.exec(readFileSync(file, 'utf8'))[1];

test('init never overwrites', async () => {
  const cwd = scratch({ 'scenario.yaml': 'mine' });
  const { status, stderr } = await tidegauge(['init'], { cwd });
  expect([status, stderr]).toEqual([2, 'error: scenario.yaml already exists. Name another file.\n']);
  expect(readFileSync(join(cwd, 'scenario.yaml'), 'utf8')).toBe('mine');
});

test('the starter is the same scenario in each format, in a folder that is made for it', async () => {
  const resolved = [];
  for (const name of ['s', 's.yml', 's.json', 's.mjs']) {
    const file = await writeStarter(join(scratch(), 'new', name));
    resolved.push((await loadPlan(await readSource(file))).resolved);
  }
  expect(resolved[0]).toMatchObject({ name: 's', arms: { paced: {} } });
  expect(resolved).toEqual(resolved.map(() => resolved[0]));
});

test('its commented keys work when they are uncommented', async () => {
  const starter = readFileSync(await writeStarter(join(scratch(), 's')), 'utf8');
  const { cells } = await planOfText(starter.replace(/# (gate:|deadline:|sweep:| {2}provider\.)/g, '$1'));
  expect(cells).toHaveLength(4);
  expect(cells[3]).toMatchObject({
    arm: { gate: 20, deadline: 120_000 },
    provider: { limits: { rpm: 600 } },
  });
});

test('a name that could not be run is refused', async () => {
  await expect(writeStarter(join(scratch(), '.hidden.yaml'))).rejects.toThrow('names a results subfolder');
});

test('editors are pointed at the schema of a package that is installed elsewhere', async () => {
  const cwd = scratch();
  expect(JSON.parse((await tidegauge(['init', '--json'], { cwd })).stdout)).toEqual({
    file: 'scenario.yaml',
  });
  expect(fileURLToPath(schemaOf(join(cwd, 'scenario.yaml')))).toBe(join(ROOT, 'docs/scenario.schema.json'));
});

test('--from writes each built-in as a scenario that runs the same cells, with no claim or title', async () => {
  const cellsOf = ({ cells }) => cells.map((cell) => ({ ...cell, directory: '' }));
  for (const name of BUILT_IN_NAMES) {
    const copy = await loadPlan(await readSource(await writeStarter(join(scratch(), name), name)));
    expect(cellsOf(copy)).toEqual(cellsOf(await loadPlan(await findSource(name))));
    expect([copy.scenario.claims, copy.scenario.figures.filter(({ title }) => title)]).toEqual([[], []]);
  }
});

test('--from suggests the nearest name', async () => {
  const { status, stderr } = await tidegauge(['init', '--from', 'gat'], { cwd: scratch() });
  expect([status, stderr]).toEqual([2, expect.stringContaining('Did you mean "gate"?')]);
});
