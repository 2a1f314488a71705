import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { csv, EXPORTS, PRIVATE } from '../../runner/logs/testing/exports.ts';
import { read } from '../../runner/logs/testing/files.ts';
import { loadPlan } from '../../runner/scenario/load.ts';
import { readSource } from '../../runner/scenario/read.ts';
import { happen, LIMIT_KINDS, storm, toCsv } from '../../tools/fit/testing/incidents.ts';
import { requestsOf } from '../../tools/fit/testing/logs.ts';
import { scratch, tidegauge } from '../testing/command.ts';
import { followGuide } from '../testing/guide.ts';

const requests = requestsOf(60, 1, ({ index }) => ({ status: index === 0 ? 503 : 200 }));
const planIn = async (cwd, file) => loadPlan(await readSource(join(cwd, file)));

test.each([
  ['OpenTelemetry', 'inputTokens=gen_ai.usage.input_tokens'],
  ['Langfuse', 'time=start_time'],
])('with a column of a %s file named, the scenario still replays only its calls', async (format, column) => {
  const log = EXPORTS[format](requests.slice(0, 2));
  const cwd = scratch({ 'log.json': log });
  await tidegauge(['fit', 'log.json', '--column', column], { cwd });
  const [{ recorded }] = (await planIn(cwd, 'fitted.yaml')).cells[0].classes;
  expect(recorded).toEqual(await read(log));
  expect(recorded.timesMs).toHaveLength(2);
});

test('a scenario in another folder finds its log, and no output holds private text', async () => {
  const cwd = scratch({ 'log.csv': EXPORTS.plain(requests) });
  const { status, stdout, stderr } = await tidegauge(
    ['fit', 'log.csv', '--by', 'user', '--out', 'a/b/mine.json', '--json'],
    { cwd },
  );
  expect(status).toBe(0);
  expect(JSON.parse(stdout).providers).toMatchObject([{ name: 'group-1', check: { heldOut: 30 } }]);
  const written = ['mine.json', 'mine.fit.svg'].map((name) => readFileSync(join(cwd, 'a/b', name), 'utf8'));
  expect([stdout, stderr, ...written].join()).not.toContain(PRIVATE);
  const [cell] = (await planIn(cwd, 'a/b/mine.json')).cells;
  expect(cell.classes[0].recorded.timesMs).toHaveLength(60);
  expect(cell.provider.faults).toMatchObject([{ status: 503, rate: 0.0167 }]);
});

test('a log with no timestamps and its own names gives a provider for each model', async () => {
  const rows = requests
    .slice(1)
    .map(({ latencyMs }, row) => ({ took: latencyMs, model: row % 3 ? 'faults' : 'x: #1\n' }));
  const cwd = scratch({ 'log.csv': csv(rows) });
  const flags = ['--by', 'model', '--column', 'latency=took', '--duration-unit', 'ms'];
  const { stderr } = await tidegauge(['fit', 'log.csv', ...flags], { cwd });
  expect(stderr).toMatch(/no time to the first token/);
  const { scenario } = await planIn(cwd, 'fitted.yaml');
  expect(Object.keys(scenario.providers)).toEqual(['faults', 'x-1']);
  expect(scenario.workload.poisson).toBeDefined();
});

test.each([
  [['log.json', '--out', 'kept.yaml'], /kept.yaml already exists/],
  [['log.json', '--out', 'log.json', '--force'], /is the log itself/],
  [['log.json', '--out', 'new/mine.txt'], /must end in .yaml or .json/],
  [['log.json', '--out', 'new/mine.yaml'], /line 1, column "latency".*--duration-unit/],
])('%j is refused, and nothing is written', async (args, message) => {
  const cwd = scratch({ 'log.json': '[{"latency": 300}]', 'kept.yaml': 'mine' });
  expect(await tidegauge(['fit', ...args], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(message),
  });
  expect(readdirSync(cwd).toSorted()).toEqual(['kept.yaml', 'log.json']);
  expect(readFileSync(join(cwd, 'kept.yaml'), 'utf8')).toBe('mine');
});

test('asks what became of many 429s with no ids, and the scenario keeps the answer', async () => {
  const rows = happen({
    ...storm(LIMIT_KINDS[1], 1),
    seconds: 300,
    attempts: 1000,
    wait: (_, luck, untilRefill) => untilRefill + luck,
    failing: () => 0,
  });
  const cwd = scratch({ 'log.csv': toCsv(rows, { hasIds: false }) });
  expect(await tidegauge(['fit', 'log.csv'], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/--refused retried or --refused dropped/),
  });
  const { stdout } = await tidegauge(['fit', 'log.csv', '--refused', 'retried'], { cwd });
  const lines = stdout.trimEnd().split('\n');
  expect(lines.length).toBeLessThanOrEqual(27);
  expect(lines.filter((line) => line.length > 80)).toEqual([]);
  const { cells, scenario } = await planIn(cwd, 'fitted.yaml');
  expect(cells[0].classes[0].recorded.timesMs).toHaveLength(
    rows.filter(({ attempt }) => attempt === 1).length,
  );
  expect(Object.keys(scenario.arms)).toEqual(['patient', 'timed']);
});

test('a miss travels with the scenario, and so does what a token quota assumes', async () => {
  // Every answer ends 20 s after its request, however long it is.
  const cwd = scratch({
    'log.csv': EXPORTS.plain(requestsOf(600, 1).map((each) => ({ ...each, latencyMs: 20_000 }))),
  });
  const answerOf = async (...args) =>
    JSON.parse((await tidegauge([...args, '--json'], { cwd })).stdout).answer;
  const { restsOn: misses } = await answerOf('fit', 'log.csv');
  expect(misses).toEqual([{ text: expect.stringMatching(/mislead about timeouts/), miss: true }]);
  const textsOf = async () =>
    (await loadPlan(await readSource(join(cwd, 'fitted.yaml')))).restsOn
      .map(({ text }) => text.en ?? text)
      .join(' ');
  expect(await textsOf()).toMatch(/600 requests over 9.98 min/);
  const { restsOn } = await answerOf('run', 'fitted.yaml', '--runs', '1', '--workers', '1', '--no-figures');
  expect(JSON.stringify(restsOn).match(/over 9.98 min/g)).toHaveLength(1);
  expect(await textsOf()).toContain(misses[0].text);
  expect(await textsOf()).not.toContain('maxTokens');
  const file = join(cwd, 'fitted.yaml');
  writeFileSync(file, readFileSync(file, 'utf8').replace(/^provider:/m, '$&\n  limits: { tpm: 500000 }'));
  expect(await textsOf()).toContain('no maxTokens is sent');
});

test('the guides lead from a 429 storm and from a slow server to their cures', async () => {
  await followGuide('docs/incident.md');
});
