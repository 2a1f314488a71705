import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';

// In a process of its own, since it gives Node's `fetch` a limit of 100 ms to stand for its 300 s.
const PROGRAM = `
  import { createClient, startMock } from ${JSON.stringify(new URL('../../index.js', import.meta.url).href)};
  const mock = await startMock({ firstTokenDelay: '3s', tokenDelay: '0ms' });
  await fetch(mock.url).then((response) => response.text());
  for (const version of [1, 2]) {
    const agent = globalThis[Symbol.for('undici.globalDispatcher.' + version)];
    const dispatch = agent?.dispatch.bind(agent);
    if (agent) agent.dispatch = (options, handler) =>
      dispatch({ ...options, headersTimeout: options.headersTimeout ?? 100, bodyTimeout: options.bodyTimeout ?? 100 }, handler);
  }
  const ask = (stream, timeout) =>
    createClient({ baseURL: mock.url + '/v1', apiKey: 'dummy', stream, timeout })({ messages: [{ role: 'user', content: 'Hi' }] });
  const outcomes = await Promise.all([ask(false), ask(false, { total: '20m' }), ask(true, { firstText: '20m' })]);
  console.log(outcomes.map(({ kind, cause }) => cause?.timer ?? kind).join());
  await mock.close();
`;

test("a timeout above the runtime's own limit lifts it, on real sockets", async () => {
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', PROGRAM]);
  expect(stdout.trim()).toBe('runtime,complete,complete');
});
