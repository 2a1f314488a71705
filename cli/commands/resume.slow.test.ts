import { execFile } from 'node:child_process';
import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { beforeAll, describe, expect, test } from 'vitest';
import { ROOT, scratch, spawned, start, tidegauge } from '../testing/command.ts';
import { csv, csvFiles, manifestIn, until } from '../testing/folders.ts';

// The client holds its worker still while the file `hold` exists, which stops a run at a known place.
const FILES = {
  'client.mjs': `
    import { existsSync, writeFileSync } from 'node:fs';
    export default ({ fetch, baseURL, apiKey }) => async ({ messages }) => {
      if (existsSync('die')) process.exit(3);
      if (existsSync('hold')) writeFileSync('held', '');
      while (existsSync('hold')) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
      const headers = { authorization: 'Bearer ' + apiKey };
      const body = JSON.stringify({ model: 'm', messages });
      const response = await fetch(baseURL + '/chat/completions', { method: 'POST', headers, body });
      return (await response.json()).choices[0].message.content;
    };`,
  'trace.csv':
    'TIMESTAMP,ContextTokens,GeneratedTokens\n2023-11-16 18:15:46,10,5\n2023-11-16 18:15:47,20,7\n',
  's.yaml': `
runs: 5
provider: { faults: [{ status: 500, rate: 0.5 }] }
workload: { trace: { file: trace.csv } }
arms: { ours: { retry: {} }, theirs: { client: ./client.mjs } }`,
};
const COMMAND = [
  'run',
  'streaming',
  'gate',
  's.yaml',
  '--runs',
  '5',
  '--workers',
  '1',
  '--no-figures',
  '--out',
  'o',
];

const RUNS = 40;

let unbroken = {};
beforeAll(async () => {
  const cwd = scratch(FILES);
  await tidegauge(COMMAND, { cwd });
  unbroken = csvFiles(join(cwd, 'o'));
  expect(Object.keys(unbroken)).toHaveLength(13);
});

async function heldRun() {
  const cwd = scratch({ ...FILES, hold: '' });
  const running = start(COMMAND, { cwd });
  await until(
    () => existsSync(join(cwd, 'held')) && manifestIn(join(cwd, 'o')).experiments[0].status === 'finished',
  );
  return { cwd, ...running };
}

/** A torn line counts for nothing, and a replayed run has two lines. */
function savedRuns(cwd) {
  const lines = readFileSync(join(cwd, 'o/.tidegauge/runs/journal.jsonl'), 'utf8').split('\n');
  return new Set(lines.filter((line) => line.endsWith('}]')).map((line) => JSON.parse(line)[0])).size;
}

async function resumeToSameBytes(cwd) {
  const saved = savedRuns(cwd);
  expect(saved).toBeGreaterThanOrEqual(10);
  rmSync(join(cwd, 'hold'), { force: true });
  const { status, stderr } = await tidegauge([...COMMAND, '--resume'], { cwd });
  expect(status, stderr).toBe(0);
  expect(csvFiles(join(cwd, 'o'))).toEqual(unbroken);
  expect(readdirSync(join(cwd, 'o')).sort()).toEqual([
    'claims.csv',
    'gate',
    'manifest.json',
    's',
    'streaming',
  ]);
  expect(stderr).toContain(`Making ${RUNS - saved} run`);
}

describe('a run that is cut short', () => {
  test('by Ctrl-C keeps what had finished, and resumes with only the missing runs', async () => {
    const { cwd, child, done } = await heldRun();
    child.kill('SIGINT');
    expect(await done).toMatchObject({ status: 130, stderr: expect.stringContaining('--resume') });
    expect(csv(cwd, 'o/streaming/runs.csv')).toHaveLength(10);
    expect(manifestIn(join(cwd, 'o')).finished).toBe(false);
    await resumeToSameBytes(cwd);
    const again = await tidegauge([...COMMAND, '--resume'], { cwd });
    expect(again).toMatchObject({ status: 0, stderr: expect.not.stringContaining('Making') });
  });

  test('by kill -9, in the middle of a line, resumes; a second process is refused meanwhile', async () => {
    const { cwd, child, done } = await heldRun();
    const second = await tidegauge([...COMMAND, '--force'], { cwd });
    expect(second).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(`Another run (process ${child.pid})`),
    });
    child.kill('SIGKILL');
    await done;
    const journal = join(cwd, 'o/.tidegauge/runs/journal.jsonl');
    writeFileSync(journal, readFileSync(journal, 'utf8').slice(0, -20));
    await resumeToSameBytes(cwd);
  });

  test('by a full disk says so, leaves no half table, and resumes', async () => {
    const cwd = scratch(FILES);
    // A limit on the size of files fails a write halfway, as a full disk does.
    const limited = ['-c', 'ulimit -f 40; exec "$@"', 'sh', process.execPath, join(ROOT, 'cli/tidegauge.js')];
    const { code, stderr } = await promisify(execFile)('sh', [...limited, ...COMMAND], { cwd }).catch(
      (error) => error,
    );
    expect(code).toBe(2);
    expect(stderr).toMatch(/error: .*EFBIG/);
    expect(manifestIn(join(cwd, 'o')).finished).toBe(false);
    for (const [name, text] of Object.entries(csvFiles(join(cwd, 'o'))))
      expect(unbroken[name].startsWith(text)).toBe(true);
    await resumeToSameBytes(cwd);
  });

  test('by the death of a worker names the run and the seed', async () => {
    const cwd = scratch({ ...FILES, die: '' });
    const { status, stderr } = await spawned(COMMAND, { cwd });
    expect(status).toBe(2);
    expect(stderr).toMatch(/s, arm "theirs", run 1, seed 1: its worker died/);
    rmSync(join(cwd, 'die'));
    await resumeToSameBytes(cwd);
  });

  test('during its real runs closes them, and resumes without repeating the virtual ones', async () => {
    const cwd = scratch();
    const command = ['run', 'timeouts', '--clock', 'both', '--real-runs', '1', '--no-figures', '--out', 'o'];
    command.push('--set', 'arms.first-event=null', '--set', 'arms.cancel=null');
    const { child, output, done } = start(command, { cwd });
    await until(() => readdirSync(join(cwd, 'o/.tidegauge/runs')).length === 4);
    child.kill('SIGINT');
    expect((await done).status, output.stderr).toBe(130);
    expect(manifestIn(join(cwd, 'o')).experiments[0].status).toBe('partial');
    const { stderr } = await tidegauge([...command, '--resume'], { cwd });
    expect(stderr).toMatch(/Making 0 runs on the virtual clock.*Making 1 run on the real clock/s);
    expect(csv(cwd, 'o/timeouts/runs.csv')).toHaveLength(61);
  });

  test('is not resumed with another seed, scenario or trace', async () => {
    const cwd = scratch(FILES);
    await tidegauge(COMMAND, { cwd });
    appendFileSync(join(cwd, 'trace.csv'), '2023-11-16 18:15:48,20,7\n');
    const changes = ['--resume', '--seed', '2', '--set', 'provider.retryAfter=2s'];
    const { status, stderr } = await tidegauge([...COMMAND, ...changes], { cwd });
    expect(status).toBe(2);
    expect(stderr).toContain('streaming: seed: 1 → 2');
    expect(stderr).toContain('gate: provider.retryAfter: 1s → 2s');
    expect(stderr).toContain('s: the content of trace.csv has changed');
    expect(csvFiles(join(cwd, 'o'))).toEqual(unbroken);
  });
});
