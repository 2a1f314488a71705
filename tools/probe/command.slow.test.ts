import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { ROOT, scratch, spawned, start } from '../../cli/testing/command.ts';
import { followGuide } from '../../cli/testing/guide.ts';
import { moduleWith } from '../../runner/clients/testing/arms.ts';
import { expectAllGone } from '../../runner/clients/testing/processes.ts';
import { CASES, probeCommand } from './probe.ts';

const never = new AbortController().signal;
const hasPython = spawnSync('python3', ['--version']).status === 0;
/** Starts a grandchild that ignores SIGTERM, and notes both process ids. */
const FAMILY = ['sh', '-c', '(trap "" TERM; exec sleep 600) & echo $$ $! >> "$0"; [ "$1" = leaves ] || wait'];

test.skipIf(!hasPython)("the client in Python's standard library passes on real sockets", async () => {
  // These are spent waiting for a long timer.
  const slow = ['slow-answer', 'no-headers', 'stream-stall', 'long-reasoning', 'endless-reasoning'];
  const only = CASES.filter(({ caller, name }) => !caller && !slow.includes(name)).map(({ name }) => name);
  const words = ['python3', join(ROOT, 'examples/probe-client.py')];
  const verdicts = await probeCommand(words, never, { only, deadlineMs: 90_000 });
  expect(verdicts).toHaveLength(only.length);
  expect(verdicts.filter(({ passed }) => !passed)).toEqual([]);
});

test('a command that invents its answer, or always fails, passes nothing', async () => {
  for (const words of [['echo', 'A tide gauge measures the sea.'], ['false']])
    expect((await probeCommand(words, never)).filter(({ passed }) => passed)).toEqual([]);
});

test.each(['waits', 'leaves'])('no process is left of a command that %s', async (manner) => {
  const file = join(scratch(), 'pids');
  const [verdict] = await probeCommand([...FAMILY, file, manner], never, {
    only: ['healthy'],
    deadlineMs: manner === 'waits' ? 2000 : 60_000,
  });
  expect(verdict.observed).toContain(manner === 'waits' ? 'still going after' : 'returned ""');
  await expectAllGone(file);
});

test('Ctrl-C ends every process, and the probe with 130', async () => {
  const file = join(scratch({ pids: '' }), 'pids');
  const { child, done } = start(['probe', '--', ...FAMILY, file]);
  await vi.waitFor(() => expect(readFileSync(file, 'utf8').split('\n').length).toBeGreaterThan(2), 60_000);
  child.kill('SIGINT');
  expect(await done).toMatchObject({ status: 130, stdout: '' });
  await expectAllGone(file);
});

test('a command gets its words as typed, our addresses and no real key', async () => {
  const file = join(scratch(), 'seen');
  const secret = 'made-up-secret';
  const keys = ['OPENAI_API_KEY', 'ANTHROPIC_AUTH_TOKEN', 'GROQ_API_KEY', 'OPENAI_CUSTOM_HEADERS'];
  const env = {
    PATH: process.env.PATH,
    MAX_TOKENS: '7',
    ...Object.fromEntries(keys.map((name) => [name, secret])),
  };
  const code = 'fs.writeFileSync(process.argv[1], JSON.stringify([process.argv[2], process.env]))';
  const args = ['probe', '--json', '--case', 'healthy', '--', process.execPath, '-e', code, file, '$PATH; *'];
  const { status, stdout } = await spawned(args, { env });
  expect(status).toBe(1);
  expect(JSON.parse(stdout).cases).toMatchObject([
    { name: 'healthy', passed: false, observed: expect.any(String) },
  ]);

  const [word, seen] = JSON.parse(readFileSync(file, 'utf8'));
  expect(word).toBe('$PATH; *');
  expect(JSON.stringify(seen)).not.toContain(secret);
  expect(seen.ANTHROPIC_BASE_URL).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  expect(seen).toMatchObject({
    MAX_TOKENS: '7',
    OPENAI_BASE_URL: `${seen.ANTHROPIC_BASE_URL}/v1`,
    ANTHROPIC_API_KEY: seen.OPENAI_API_KEY,
  });
});

test('what a module logs stays out of --json, and a stray rejection fails its case', async () => {
  const cwd = scratch({
    'client.ts': moduleWith('console.log("asking"); post().then(read); return whole();'),
  });
  const { status, stdout, stderr } = await spawned(['probe', './client.ts', '--json', '--case', 'outage'], {
    cwd,
  });
  expect([status, stderr.includes('asking')]).toEqual([1, true]);
  expect(JSON.parse(stdout).cases[0].observed).toContain('threw where no caller can catch it');
});

test.each([
  [['no-such-program'], {}, 'no such command'],
  [['python3 app.py'], {}, 'There is no shell'],
  [['true'], { only: ['outtage'] }, 'Did you mean "outage"?'],
  [['true'], { only: ['herd'] }, 'needs a module'],
])('%j with %j is refused', async (words, options, message) => {
  await expect(probeCommand(words, never, options)).rejects.toThrow(message);
});

test('docs/own-client.md works as written', async () => {
  await followGuide('docs/own-client.md');
});
