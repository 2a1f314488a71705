import { chmodSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scratch } from '../testing/command.ts';
import { run } from '../testing/runs.ts';

const SHOP = `runs: 5
provider: { concurrency: 4, price: { output: 10 } }
workload: { herd: 10 }
arms: { bare: {}, gated: { gate: 4 }, short: { gate: 4, maxTokens: 3 } }
expect: [{ arm: gated, metric: error_rate, max: 1%, over: worst }]`;
const TRACED = 'runs: 5\nworkload: { trace: { file: t.csv } }\narms: { a: {} }';
const FILES = {
  'shop.yaml': SHOP,
  'traced.yaml': TRACED,
  't.csv':
    'timestamp,input_tokens,output_tokens\n2024-01-01T00:00:00Z,5,7\n2024-01-01T00:00:01Z,,\n2024-01-01T00:00:02Z,5,7\n',
};

test('the terminal, Markdown and JSON show one answer, and --verbose adds the differences', async () => {
  const cwd = scratch(FILES);
  const show = async (...flags) => (await run(cwd, 'shop.yaml', ...flags)).stdout;
  const [text, markdown, { answer, experiments }] = [
    await show(),
    await show('--markdown'),
    JSON.parse(await show('--json')),
  ];
  expect(text).toMatch(/\n {2}short +0% +100% /);
  expect(text).not.toContain('Differences');
  expect(answer.statements.join(' ')).toContain(experiments[0].finding);
  expect(answer.tables[0].head).toContain('cost per 1,000 jobs');
  for (const statement of answer.statements) {
    expect(text.replaceAll('\n  ', ' ')).toContain(statement);
    expect(markdown).toContain(statement);
  }
  expect(markdown).toContain(`| ${answer.tables[0].rows[1].join(' | ')} |`);
  expect(await show('--verbose')).toMatch(/Differences from "bare"[\s\S]*\n {2}gated +-60 points better/);
});

test('a warning is said once', async () => {
  const cwd = scratch({
    's.yaml':
      'runs: 5\nprovider: { limits: { rpm: 30 } }\nworkload: { poisson: { perSecond: 2, for: 2m } }\narms: { a: {} }',
  });
  const { stdout, stderr } = await run(cwd, 's.yaml');
  expect((stderr + stdout).match(/offered load exceeds/g)).toHaveLength(1);
  expect((await run(cwd, 's.yaml', '--markdown')).stdout.match(/offered load exceeds/g)).toHaveLength(1);
});

test('several experiments fit one screen, and --verbose gives their tables', async () => {
  const cwd = scratch(FILES);
  const names = ['shop.yaml', 'traced.yaml', 'streaming'];
  const { stdout, stderr } = await run(cwd, ...names);
  const lines = (stderr + stdout).split('\n');
  expect(lines.length).toBeLessThanOrEqual(27);
  expect(lines.filter(({ length }) => length > 80)).toEqual([]);
  expect(lines).toContain('  shop        60% not completed with "bare"; at best 0%');
  expect(stdout.replace(/\s+/g, ' ')).toContain(
    'Read 3 requests over 2 s from t.csv. For want of token counts, 1 row got the median: 5 input tokens, 7 output tokens.',
  );
  expect((await run(cwd, ...names, '--verbose')).stdout.match(/^Medians/gm)).toHaveLength(3);
});

test.each([
  ['// ours\n{ "workload": { "herd": 1 }, "arms": { "a": {} } }', '1:1'],
  ['{ "question": "http://x /* y",\n"workload": { "herd": 1 /* one */ }, "arms": { "a": {} } }', '2:25'],
])('a comment in a JSON scenario is named as the cause', async (text, place) => {
  const { stderr } = await run(scratch({ 's.json': text }), 's.json');
  expect(stderr).toContain(`s.json:${place}: a comment starts with #, and JSON has none`);
});

test.skipIf(!process.geteuid)('a read-only folder is called that', async () => {
  const cwd = scratch();
  const { newFolder } = await import('../../runner/folder/open.ts');
  chmodSync(cwd, 0o555);
  // Root may write anywhere.
  const user = process.geteuid();
  process.seteuid(user || 65_534);
  try {
    await expect(newFolder(`${cwd}/results`, new Date())).rejects.toThrow(/is read-only \(EACCES\)/);
  } finally {
    process.seteuid(user);
    chmodSync(cwd, 0o755);
  }
});
