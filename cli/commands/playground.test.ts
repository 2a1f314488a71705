import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch, tidegauge } from '../testing/command.ts';

const SCENARIO = 'workload: { herd: 2 }\narms: { a: {} }\n';

test('a bad scenario, a repeated name and an --out that is no page are refused', async () => {
  const cwd = scratch();
  writeFileSync(join(cwd, 'gate.yaml'), SCENARIO);
  writeFileSync(join(cwd, 'bad.yaml'), SCENARIO.replace('herd', 'hurd'));
  const refusal = async (...args) => {
    const { status, stderr } = await tidegauge(['playground', ...args], { cwd });
    expect(status).toBe(2);
    return stderr;
  };
  expect(await refusal('bad.yaml')).toMatch(/bad\.yaml:1:.*"herd"/);
  expect(await refusal('gate', 'gate.yaml')).toContain('Two experiments are named "gate"');
  expect(await refusal('--out', 'gate.yaml')).toContain('ends in .html');
  expect(readFileSync(join(cwd, 'gate.yaml'), 'utf8')).toBe(SCENARIO);
});
