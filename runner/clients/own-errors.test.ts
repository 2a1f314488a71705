import { expect, test } from 'vitest';
import { scratch } from '../../cli/testing/command.ts';
import { evaluate } from '../../engine/evaluate.ts';
import { serialExecutor } from '../../engine/executor.ts';
import { foreignStage } from '../stages/foreign.ts';
import { moduleWith, planArm, runArm } from './testing/arms.ts';

async function warningsOf(call, { retry, ...scenario } = {}) {
  const directory = scratch({ 'client.mjs': moduleWith(call, 'let calls = 0;') });
  return ownWarningsOf(await planArm({ client: './client.mjs', retry }, { runs: 1, ...scenario }, directory));
}

async function ownWarningsOf(plan) {
  const { warnings } = await evaluate(plan, serialExecutor(foreignStage));
  return warnings.filter(({ kind }) => kind === 'own-errors');
}

test.each([
  ['has a bug', 'return options.model.name;', /Cannot read properties of undefined/],
  ['expects JSON', 'return JSON.parse(await whole());', /not valid JSON/],
  ['stumbles in a stream', '(await post({ stream: true })).pieces();', /pieces is not a function/],
  ['sends no key', 'delete headers.authorization; return whole();', /refused/],
  ['throws much', 'throw new Error("a\\n\\x1b\\u202eb" + "c".repeat(999));', /: a bc{297}…$/],
])('a module that %s gets a warning with its message', async (_, call, message) => {
  expect(await warningsOf(call)).toMatchObject([{ text: expect.stringMatching(message) }]);
});

test('an arm has one warning, with the first message and the calls of one sweep point', async () => {
  const scenario = { runs: 2, retry: { attempts: 2 }, sweep: { 'workload.herd': [3, 4] } };
  expect(await warningsOf('throw new Error("full " + ++calls);', scenario)).toMatchObject([
    { values: { point: { 'workload.herd': 3 }, calls: 6, message: 'full 1' } },
  ]);
});

test.each([
  ['a refusal', 'await post(); throw new Error("failed");', { provider: { faults: [{ status: 500 }] } }],
  [
    'a broken stream',
    'await (await post({ stream: true })).text(); throw new Error("no ending");',
    { provider: { faults: [{ stream: 'close' }] } },
  ],
  [
    'an error that a retry mends',
    'if (++calls === 1) throw new Error("once"); return whole();',
    { retry: {} },
  ],
])('%s gets no such warning', async (_, call, scenario) => {
  expect(await warningsOf(call, scenario)).toEqual([]);
});

test('an SDK that refuses its options gets the warning too', async () => {
  const plan = await planArm({ client: 'anthropic', stream: false, maxTokens: 30_000 }, { runs: 1 });
  expect(await ownWarningsOf(plan)).toMatchObject([{ text: expect.stringMatching(/Streaming is required/) }]);
});

test('a call that sent nothing names no provider in its row', async () => {
  const call = 'if (++calls === 1) throw new Error("open"); return whole();';
  const directory = scratch({ 'client.mjs': moduleWith(call, 'let calls = 0;') });
  const scenario = { directory, providers: { main: {} }, workload: { herd: 2 } };
  const { attempts } = await runArm({ client: './client.mjs' }, scenario);
  expect(attempts.map(({ provider }) => provider)).toEqual([undefined, 'main']);
});
