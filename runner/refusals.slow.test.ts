import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scratch, tidegauge } from '../cli/testing/command.ts';
import { refusal as messageOf, planWith } from '../engine/scenario/testing/scenarios.ts';
import { readSource } from './scenario/read.ts';
import { planOfText, saved, savedFolder } from './testing/scenario-files.ts';

const [WORKLOAD, ARMS] = ['workload: { herd: 2 }\n', 'arms: { a: {} }\n'];
const VALID = WORKLOAD + ARMS;
const times = (n, make) => Array.from({ length: n }, (_, index) => make(index));

/** As if the command had been run in the scenario's folder. */
async function refusal(work) {
  return (await messageOf(work)).replaceAll(`${savedFolder()}/`, '');
}

describe('bad input is refused with the file, the place and the cause', () => {
  test.each([
    ['', 's.yaml: is empty'],
    ['- a', 's.yaml: is not a scenario'],
    [WORKLOAD, 's.yaml: arms: is missing'],
    [`${WORKLOAD}arms: {}`, 's.yaml:2:1: arms: needs at least one arm'],
    [
      `${WORKLOAD}arms:\n  a:\n    retry: { atempts: 3 }`,
      's.yaml:4:14: arms.a.retry.atempts: unknown key "atempts". Did you mean "attempts"?',
    ],
    [`${WORKLOAD}arms: { a: { retry: { backoff: full_jitter } } }`, 'Did you mean "full-jitter"?'],
    [
      `${WORKLOAD}arms: { a: { provider: { concurency: 1 } } }`,
      's.yaml:2:26: arms.a.provider.concurency: unknown key',
    ],
    [`${WORKLOAD}arms: { 3: {} }`, 's.yaml:2:9: arms.3: a name cannot be digits alone'],
    [`${WORKLOAD}arms: { __proto__: {} }`, '"__proto__" cannot be a name'],
    [
      `${ARMS}workload: { poisson: { perSecond: -1, for: 1s } }`,
      's.yaml:2:24: workload.poisson.perSecond: must be at least 0, not -1',
    ],
    [`${ARMS}workload: { poisson: { perSecond: 0, for: 1s } }`, 's.yaml:2:1: workload: has no jobs'],
    [
      `${ARMS}workload: { herd: 1, poisson: { perSecond: 1, for: 1s } }`,
      'needs exactly one of herd, poisson',
    ],
    [
      `${ARMS}workload: { trace: { file: none.csv } }`,
      's.yaml:2:13: workload.trace: none.csv: the trace file does not exist',
    ],
    [`${ARMS}workload: {herd:2}`, 's.yaml:2:12: "herd" needs a space after its colon'],
    [`${ARMS}workload:\n\therd: 2`, 's.yaml:3:1: Tabs are not allowed'],
    [`${ARMS}workload:\n\u00a0\u00a0herd: 2`, 's.yaml:3:1: this line has no-break spaces'],
    [`runs:\u00a03\n${VALID}`, 's.yaml:1:1: this line has no-break spaces'],
    [`\`\`\`yaml\n${VALID}\`\`\``, 's.yaml:1:1: remove the ``` lines'],
    ['// why\n{\n"runs": 1 }', 's.yaml:1:1: a comment starts with #'],
    ['{\n// why\n"runs": 1 }', 's.yaml:2:1: a comment starts with #'],
    [Buffer.from(`\ufeff${VALID}`, 'utf16le'), 's.yaml is not UTF-8 text'],
  ])('%j', async (text, message) => {
    expect(await refusal(planOfText(text))).toContain(message);
  });

  test.each([
    ['provdier: {}', 's.yaml:3:1: provdier: unknown key "provdier". Did you mean "provider"?'],
    ['provider: { tokenDelay: 60 }', 's.yaml:3:13: provider.tokenDelay: 60 has no unit: write 60ms or 60s'],
    [
      'provider: { faults: [{ status: 503, rate: -0.2 }] }',
      'provider.faults.0.rate: must be at least 0, not -0.2',
    ],
    ['provider: { faults: [{ status: 503, rate: 0,2 }] }', 's.yaml:3:45: the comma before 2 ends a value'],
    ['provider: { limits: { tpm: 200,000 } }', 'the comma before 000 ends a value'],
    [WORKLOAD, 's.yaml:3:1: the key "workload" is given twice'],
    ['service: versioned-row\nprovider: { concurrency: 1 }', 'the versioned row takes no provider keys'],
    ['figures: [{ name: x, form: cost }, { name: x, form: load }]', 'figures.1.name: an earlier figure'],
    ['claims: [&c { id: x, text: t, arm: a, metric: jobs, min: 1 }, *c]', 'an earlier claim also has the id'],
    ['figures: [{ name: x, form: load, at: { horizon: 1s } }]', 'there is no swept path "horizon"'],
    ['---\nruns: 1', 's.yaml:3:1: a file holds one scenario'],
    [
      'sweep: { workload.hred: [1] }',
      's.yaml:3:10: sweep.workload.hred: unknown key "hred". Did you mean "herd"?',
    ],
    ['sweep: { workload.herd: [1, -2] }', 's.yaml:3:10: sweep.workload.herd: must be at least 1, not -2'],
    ['sweep: { workload.herd: [] }', 'sweep.workload.herd: must not be empty'],
    ['sweep: { arms.b.gate: [1] }', 'sweep.arms.b.gate: arms has no "b". Did you mean "a"?'],
    ['sweep: { seed: [1, 2] }', 'sweep.seed: this cannot be swept'],
    ['sweep: { horizon: [1s, 1000ms] }', 'sweep.horizon: has the same value twice'],
    [
      'expect: [{ arm: b, metric: failed, max: 0 }]',
      's.yaml:3:12: expect.0.arm: there is no arm "b". Did you mean "a"?',
    ],
    ['expect: [{ metric: faild, max: 0 }]', 'expect.0.metric: unknown value "faild". Did you mean "failed"?'],
    ['expect: [{ metric: failed }]', 'expect.0: needs min, max or both'],
    ['expect: [{ metric: failed, max: 1s }]', 'expect.0.max: must be a number, not "1s"'],
    ['expect: [{ metric: wall_ms, min: 2s, max: 900 }]', 'expect.0.min: is above max'],
    ['expect: [{ metric: failed, max: 0, class: x }]', 'expect.0.class: there is no class "x"'],
    ['expect: [{ metric: failed, max: 0, at: { horizon: 1s } }]', 'there is no swept path "horizon"'],
    [
      'sweep: { horizon: [1s] }\nexpect: [{ metric: failed, max: 0, at: { horizon: 2s } }]',
      '2s is not among the values swept: 1s',
    ],
  ])('%j', async (line, message) => {
    expect(await refusal(planOfText(VALID + line))).toContain(message);
  });

  test.each([
    ['workload.herd', '--set workload.herd: write PATH=VALUE'],
    ['workload.herd=[1', '--set workload.herd=[1: '],
    ['workload.hred=3', '--set workload.hred: unknown key "hred". Did you mean "herd"?'],
    ['herd=3', '--set herd=3: unknown key "herd". Did you mean "workload.herd"?'],
    ['provider.tokenDelay=20', '--set provider.tokenDelay: 20 has no unit'],
    ['provider.tokenDelay=[1s, 20]', '--set provider.tokenDelay: 20 has no unit'],
    ['arms.b.gate=3', '--set arms.b.gate=3: arms has no "b". Did you mean "a"?'],
    ['provider.faults.1.rate=0.1', 'faults has no entry "1"; it is a list of 0'],
    ['provider.__proto__.x=1', 'is not a path'],
    ['workload.hred=null', '--set workload.hred=null: workload has no "hred". Did you mean "herd"?'],
  ])('--set %s', async (setting, message) => {
    expect(await refusal(planWith({}, setting))).toContain(message);
  });

  test.each(['', 'Timestamp,Request tokens,Response tokens\n'])('the empty trace %j', async (content) => {
    saved('empty.csv', content);
    expect(await refusal(planOfText(`${ARMS}workload: { trace: { file: empty.csv } }`))).toMatch(
      /^s.yaml:2:13: workload.trace: empty.csv: .*(is empty|no rows)/,
    );
  });

  test.each([
    ['throws.mjs', 'throw new Error("oops")', 'throws.mjs cannot be loaded: oops'],
    ['named.mjs', 'export const scenario = {}', 'named.mjs has no default export.'],
    [
      'code.mjs',
      'export default { arms: { a: { gate() {} } } }',
      'code.mjs: arms.a.gate: a scenario is data',
    ],
    ['cycle.mjs', 'const a = {}; a.a = a; export default a', 'nests more than 20 deep'],
  ])('the module %s', async (name, text, message) => {
    expect(await refusal(planOfText(text, name))).toContain(message);
  });

  test('a missing file, and a folder', async () => {
    expect(await refusal(readSource('none.yaml'))).toBe('none.yaml: no such file.');
    expect(await refusal(readSource('.'))).toBe('. is not a file.');
  });
});

test.each(['../x', '..', '/tmp/x', 'a/b', 'a\\b', 'C:x', '', 'manifest.json'])(
  'the name %j cannot lead outside its subfolder',
  async (name) => {
    expect(await refusal(planWith({ name }))).toMatch(/^s: name: /);
  },
);

describe('input past a limit is refused', () => {
  const list = (n) => `[${times(n, (index) => index + 1)}]`;
  const bomb = times(12, (level) => `a${level + 1}: &a${level + 1} [${times(9, () => `*a${level}`)}]\n`);
  test.each([
    ['file size', `${VALID}#${' '.repeat(256 * 1024)}`, 'a scenario may have 262,144'],
    ['nesting', `a: ${'['.repeat(21)}${']'.repeat(21)}`, 'nests more than 20 deep'],
    ['nesting that would overflow the stack', '['.repeat(20_000), 'nests more than 20 deep'],
    ['aliases', `a: &a 1\nb: [${'*a,'.repeat(1001)}]`, 'more than 1,000 aliases'],
    ['aliases of aliases', `a0: &a0 [1]\n${bomb.join('')}`, 'alias'],
    ['a herd', `${ARMS}workload: { herd: 5000001 }`, 'must be at most 5,000,000'],
    ['a rate', `${ARMS}workload: { poisson: { perSecond: 1e9, for: 1h } }`, 'the limit is 5,000,000'],
    ['tokens', `${ARMS}workload: { herd: 1, inputTokens: 10000001 }`, 'must be at most 10,000,000'],
    ['runs', `${VALID}runs: 10001`, 'must be at most 10,000'],
    ['arms', `${WORKLOAD}arms: { ${times(101, (index) => `a${index}: {}`)} }`, 'at most 100 arms'],
    ['a name', `${WORKLOAD}arms: { "${'a'.repeat(200_000)}\\n": {} }`, 'at most 100 characters'],
    [
      'sweep points',
      `${VALID}sweep: { workload.herd: ${list(77)}, workload.clients: ${list(13)} }`,
      '1,001 sweep points; the limit is 1,000',
    ],
    [
      'runs in all',
      `${VALID}runs: 10000\nsweep: { workload.herd: ${list(21)} }`,
      'is 210,000; the limit is 200,000',
    ],
  ])('%s', async (_, text, message) => {
    expect(await refusal(planOfText(text))).toContain(message);
  });

  test('but not at it', async () => {
    const text = `${ARMS}workload: { herd: 5000000 }\nruns: 200\nsweep: { workload.clients: ${list(1000)} }`;
    expect((await planOfText(text)).cells).toHaveLength(1000);
  });
});

test('the command exits 2 before it writes anything, even for the last of several files', async () => {
  const cwd = scratch({ 'good.yaml': VALID, 'bad.yaml': `${VALID}horizon: 60` });
  const { status, stderr } = await tidegauge(['run', 'good.yaml', 'bad.yaml', '--out', 'out'], { cwd });
  expect([status, stderr]).toEqual([2, 'error: bad.yaml:3:1: horizon: 60 has no unit: write 60ms or 60s\n']);
  expect(existsSync(join(cwd, 'out'))).toBe(false);
});
