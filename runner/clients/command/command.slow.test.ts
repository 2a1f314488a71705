import { ChildProcess } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { scratch, start, tidegauge } from '../../../cli/testing/command.ts';
import { planArm, runArm } from '../testing/arms.ts';
import { expectAllGone } from '../testing/processes.ts';
import { Child } from './child.ts';
import { Processes } from './processes.ts';

/** A shell command that notes its id and that of a grandchild. */
const shell = (script, keys = {}) => ({
  command: ['sh', '-c', `sleep 600 & echo $$ $! >> pids; ${script}`],
  startup: '50ms',
  ...keys,
});

test.concurrent.each([
  ['read job; echo "ValueError: no" >&2; exit 3', {}, /exited with status 3.*ValueError: no/],
  ['exit 0', {}, /exited with status 0 before the run was over/],
  ['read job; echo starting; wait', {}, /printed "starting", which is not an answer.*stderr/],
  [`read job; echo '{"id":7,"text":""}'; wait`, {}, /whose id is of no job/],
  [`read job; echo '{"id":1,"error":"no key"}'; wait`, {}, /sent no request.*no key/],
  [`read job; echo '{"id":1,"text":"from elsewhere"}'; wait`, {}, /sent no request.*from elsewhere/],
  [`read job; echo '{"id":1,"error":""}'; wait`, {}, /sent no request/],
  ['wait', { client: { silence: '200ms' } }, /has hung: for 200 ms/],
  ['wait', { timeout: { total: '50ms' } }, /answered none of its jobs/],
])('%s with %j ends the run, and leaves no process', async (script, { client, ...arm }, message) => {
  const directory = scratch();
  await expect(
    runArm({ client: shell(script, client), ...arm }, { clock: 'real', directory }),
  ).rejects.toThrow(message);
  await expectAllGone(join(directory, 'pids'));
});

const APP = `
import { appendFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
const { OPENAI_BASE_URL, OPENAI_API_KEY, TIDEGAUGE_PROVIDERS } = process.env;
appendFileSync('pids', process.pid + '\\n');
const baseURL = JSON.parse(TIDEGAUGE_PROVIDERS)[process.argv[2]]?.baseURL ?? OPENAI_BASE_URL;
createInterface(process.stdin).on('line', async (line) => {
  const { id, messages } = JSON.parse(line);
  const headers = { authorization: 'Bearer ' + OPENAI_API_KEY };
  const response = await fetch(baseURL + '/chat/completions', { method: 'POST', headers, body: JSON.stringify({ messages }) });
  const body = await response.json();
  console.log(JSON.stringify(response.ok ? { id, text: body.choices[0].message.content, error: '' } : { id, error: { status: response.status } }));
});`;

test.concurrent.each([
  ['our route', [], { route: { to: ['main', 'spare'] } }, 8],
  ['its own choice', ['spare'], {}, 4],
])('a command reaches the spare by %s', async (_, words, arm, requests) => {
  const directory = scratch({ 'app.mjs': APP });
  const client = { command: [process.execPath, 'app.mjs', ...words], startup: '0ms' };
  const result = await runArm(
    { client, ...arm },
    {
      clock: 'real',
      // Run 1 deals every job to one client, and the other's process might be ended before it has begun.
      run: 2,
      directory,
      provider: { tokenDelay: '1ms' },
      providers: { main: { faults: [{ status: 503 }] }, spare: {} },
      workload: { herd: 4, clients: 'route' in arm ? 1 : 2 },
    },
  );
  expect(result).toMatchObject({ completed: 4, false_completions: 0, requests });
  await expectAllGone(join(directory, 'pids'));
  expect(Object.keys((await planArm({ client }, {}, directory)).inputs)).toEqual(['app.mjs']);
});

const scenarioWith = (client) =>
  JSON.stringify({ workload: { herd: 1 }, arms: { ours: {}, theirs: { client } } });

test('Ctrl-C ends every process, and the run with 130', async () => {
  const cwd = scratch({ 's.json': scenarioWith(shell('read job; echo > busy; wait')) });
  const { child, done } = start(['run', 's.json', '--clock', 'real', '--runs', '20', '--no-figures'], {
    cwd,
  });
  await vi.waitFor(() => expect(existsSync(join(cwd, 'busy'))).toBe(true), 60_000);
  child.kill('SIGINT');
  expect((await done).status).toBe(130);
  await expectAllGone(join(cwd, 'pids'));
});

test.each(['virtual', 'both'])('--clock %s is refused before anything is written', async (clock) => {
  const cwd = scratch({ 's.json': scenarioWith({ command: ['true'] }) });
  const { status, stderr } = await tidegauge(['run', 's.json', '--clock', clock, '--out', 'out'], { cwd });
  expect([status, existsSync(join(cwd, 'out'))]).toEqual([2, false]);
  expect(stderr).toMatch(/"theirs" is a command.*--clock real/);
});

test.each([
  [{ client: { command: ['no-such-program'] } }, /client\.command: .*no such command/],
  [{ client: { command: ['./package.json/app'] } }, /client\.command: .*no such command/],
  [{ client: { command: ['./package.json'] } }, /not executable.*interpreter/],
  [{ client: { command: ['true'] }, timeout: { idle: '1s' } }, 'cannot hear'],
  [{ client: { command: ['true'] }, idempotencyKey: true }, 'cannot reach'],
  [{ client: { command: ['true'] }, isolate: true }, 'is for a module'],
])('%j is refused at planning', async (arm, message) => {
  await expect(planArm(arm)).rejects.toThrow(message);
});

function spyOn(object, method) {
  const spy = vi.spyOn(object, method);
  onTestFinished(() => spy.mockRestore());
  return spy;
}

test('running out of files is explained', () => {
  // Node then gives up before it has made the pipes.
  spyOn(ChildProcess.prototype, 'spawn').mockReturnValue(-24);
  expect(() => new Child(['cat'], {})).toThrow('ulimit -n');
});

test("a signal is left to the host's own listener, also to one that is called once", async () => {
  process.once('SIGHUP', () => {});
  const child = new Child(['cat'], {});
  const kill = spyOn(process, 'kill').mockReturnValue(true);
  process.emit('SIGHUP', 'SIGHUP');
  const signalled = kill.mock.calls.map(([pid]) => pid);
  child.stdin.end();
  await child.ended;
  expect(signalled).toEqual([]);
});

test('a worker that restarts as a failed run is cleared up gets no new process', async () => {
  const spawn = spyOn(ChildProcess.prototype, 'spawn');
  const run = { command: { command: ['cat'], startup: 0 }, clock: { cancel() {} } };
  const processes = new Processes(run, new Map([['only', process.env]]));
  await processes.around(async () => void processes.transport('only'));
  processes.transport('only');
  expect(spawn).toHaveBeenCalledOnce();
});
