import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { scratch } from '../../cli/testing/command.ts';
import { moduleWith, planArm, runArm } from './testing/arms.ts';

const client = './client.mjs';
const run = (source, arm = {}, scenario = {}) =>
  runArm({ client, ...arm }, { ...scenario, directory: scratch({ 'client.mjs': source }) });

test('a module gets its options, and its hash is among the inputs', async () => {
  const source = moduleWith('await new Promise((go) => setTimeout(go, options.pause)); return whole();');
  expect(await run(source, { clientOptions: { pause: 220 } })).toMatchObject({ completed: 1, wall_ms: 1000 });
  const { inputs } = await planArm({ client }, {}, scratch({ 'client.mjs': source }));
  expect(inputs).toEqual({ [client]: createHash('sha256').update(source).digest('hex') });
});

test.each([
  ['invents its answer', 'return "A tide gauge is a device that measures sea level over time .";', 1],
  ['drops the end', 'return (await whole()).slice(0, 12);', 1],
  ['ignores a cut by max_tokens', 'return whole({ max_tokens: 3 });', 1],
  ['rewrites a whole answer', 'return (await whole()).toUpperCase();', 0],
])('false completions of a module that %s', async (_, call, count) => {
  expect(await run(moduleWith(call))).toMatchObject({ completed: 1, false_completions: count });
});

test.each([
  [
    'adds to the prompt',
    'return whole({ messages: [{ role: "system", content: "Be brief." }, ...messages] });',
  ],
  [
    'sends a Request',
    'return read(await fetch(new Request(url, { method: "POST", headers, body: JSON.stringify({ messages }) })));',
  ],
  [
    'sends bytes',
    'return read(await fetch(url, { method: "POST", headers, body: Buffer.from(JSON.stringify({ messages })) }));',
  ],
])('requests keep their job and our key when a module %s', async (_, call) => {
  const arm = { retry: { backoff: 'none' }, timeout: { total: '500ms' }, idempotencyKey: true };
  const result = await run(moduleWith(call), arm, { workload: { herd: 3 } });
  expect(result).toMatchObject({ completed: 3, false_completions: 0, requests: 6, billed: 3 });
  expect(result.attempts.map((row) => row.job)).toEqual([1, 2, 3, 1, 2, 3]);
});

test.each([
  ['export const other = 1;', 'has no default export'],
  ['export default {};', 'exports an object'],
  ['export default async () => () => "";', 'returns a promise'],
  ['export default () => { throw new Error("no config"); };', 'threw while making its client: no config'],
  ['throw new Error("at the top");', 'cannot be loaded: at the top'],
])('%s is refused at planning', async (source, message) => {
  await expect(planArm({ client }, {}, scratch({ 'client.mjs': source }))).rejects.toThrow(message);
});

test.each([
  ['return post();', 'answered with an object, not text'],
  ['return whole({ messages: [{ role: "user", content: "Hello" }] });', 'does not send the messages'],
  [
    'return read(await globalThis.fetch(url, { method: "POST", headers, body: JSON.stringify({ messages }) }));',
    'does not use the fetch',
  ],
])('%s ends the run with a message', async (call, message) => {
  await expect(run(moduleWith(call), { retry: {}, idempotencyKey: true })).rejects.toThrow(message);
});

const READS_A_FILE = moduleWith(
  'await stat("."); return whole();',
  'import { stat } from "node:fs/promises";',
);

test.each([
  ['reads a file', READS_A_FILE],
  [
    'hashes on the thread pool',
    moduleWith('await crypto.subtle.digest("SHA-256", new Uint8Array(9)); return whole();'),
  ],
  [
    'signs with a key that it imports',
    moduleWith(`const key = await crypto.subtle.importKey('raw', new Uint8Array(9), { name: 'HMAC', hash: 'SHA-256' }, false, ['sign']);
      await crypto.subtle.sign('HMAC', key, new Uint8Array(9)); return whole();`),
  ],
  [
    'derives a key with a callback',
    moduleWith(
      'await derive("a", "b", 1, 8, "sha256"); return whole();',
      'import { pbkdf2 } from "node:crypto"; import { promisify } from "node:util"; const derive = promisify(pbkdf2);',
    ),
  ],
  [
    'compiles WebAssembly',
    moduleWith('await WebAssembly.compile(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0])); return whole();'),
  ],
  [
    'waits on shared memory',
    moduleWith(
      'await Atomics.waitAsync(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1).value; return whole();',
    ),
  ],
  [
    'uses a timer that is not replaced',
    moduleWith(
      'for await (const _ of timers.setInterval(5)) break; return whole();',
      'import timers from "node:timers/promises";',
    ),
  ],
  [
    'blocks the thread',
    moduleWith('Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1); return whole();'),
  ],
  [
    'fetches another address',
    moduleWith('await globalThis.fetch("http://localhost:0/").catch(() => {}); return whole();'),
  ],
])('a module that %s is sent to the real clock, though a timeout would have hidden it', async (_, source) => {
  await expect(run(source, { timeout: { total: '10s' } })).rejects.toThrow(/the client .* Use --clock real/);
});

test('cryptography that needs no other thread takes no time', async () => {
  const source = moduleWith(
    `nodeCrypto.pbkdf2Sync('a', 'b', 1, 8, 'sha256');
    await promisify(nodeCrypto.randomBytes)(8);
    await promisify(nodeCrypto.randomInt)(8);
    await crypto.subtle.importKey('raw', new Uint8Array(9), { name: 'HMAC', hash: 'SHA-256' }, false, ['sign']);
    return whole();`,
    'import nodeCrypto from "node:crypto"; import { promisify } from "node:util";',
  );
  expect(await run(source, { timeout: { total: '10s' } })).toMatchObject({ completed: 1, wall_ms: 780 });
});

test('a module that waits for ever is sent to the real clock', async () => {
  await expect(run(moduleWith('await new Promise(() => {});'))).rejects.toThrow('--clock real');
});

test('real I/O is fine on the real clock, and synchronous work on both', async () => {
  const provider = { tokenDelay: '1ms' };
  expect((await run(READS_A_FILE, {}, { provider, clock: 'real' })).completed).toBe(1);
  const source = moduleWith(
    'statSync("."); crypto.randomUUID(); structuredClone({}); return whole();',
    'import { statSync } from "node:fs";',
  );
  expect(await run(source, {}, { provider })).toMatchObject({ completed: 1, wall_ms: 13 });
});
