// How a module is scored when it asks for more than one plain answer.

import { expect, test } from 'vitest';
import { scratch } from '../../cli/testing/command.ts';
import { evaluate } from '../../engine/evaluate.ts';
import { serialExecutor } from '../../engine/executor.ts';
import { foreignStage } from '../stages/foreign.ts';
import { moduleWith, planArm, runArm } from './testing/arms.ts';

const TOP = `const typed = (body) => ({ type: 'json_schema', json_schema: { schema: {
  type: 'object', properties: { grade: { enum: ['A'] }, body: { type: 'string', ...body } } } } });`;
const EMBED = `const embed = async (input) => {
  const { ok, status } = await fetch(baseURL + '/embeddings', { method: 'POST', headers, body: JSON.stringify({ input }) });
  if (!ok) throw Object.assign(new Error('no vector'), { status });
};`;
const folderWith = (call) => scratch({ 'client.mjs': moduleWith(EMBED + call, TOP) });
const run = (call, provider = {}) =>
  runArm(
    { client: './client.mjs' },
    { provider, workload: { herd: 1, inputTokens: 100 }, directory: folderWith(call) },
  );

async function warningsOf(call, provider = {}) {
  const plan = await planArm({ client: './client.mjs' }, { runs: 5, provider }, folderWith(call));
  return (await evaluate(plan, serialExecutor(foreignStage))).warnings;
}

const JSON_TEXT = 'await whole({ response_format: typed() })';
test.each([
  [JSON_TEXT, 0],
  [`JSON.parse(${JSON_TEXT}).body`, 0],
  [`JSON.parse(${JSON_TEXT}).grade`, 0],
  ['JSON.parse(await whole({ response_format: typed({ maxLength: 7 }) })).body', 0],
  ['whole({ stop: "device" })', 0],
  ['whole({ response_format: typed(), max_tokens: 12 })', 1],
  [`(${JSON_TEXT}).slice(0, -1)`, 1],
  [`JSON.parse(${JSON_TEXT}).body.slice(0, 20)`, 1],
  ['embed(messages[0].content).then(() => "found")', 1],
])('returning %s makes %i false completions', async (text, count) => {
  expect(await run(`return ${text};`)).toMatchObject({ completed: 1, false_completions: count });
});

test('the JSON of a broken attempt, kept before the whole, is a false completion', async () => {
  const call = `const ask = () => whole({ response_format: typed() }); return await ask() + await ask();`;
  const result = await run(call, { faults: [{ stream: 'abort', first: 1 }] });
  expect(result).toMatchObject({ completed: 1, false_completions: 1 });
});

test.each([
  ["the job's message", 'messages[0].content', 100],
  ['other text', '"x".repeat(40)', 10],
])('an embedding of %s is billed, and is neither waste nor a retry', async (_, input, tokens) => {
  expect(await run(`await embed(${input}); return whole();`)).toMatchObject({
    requests: 2,
    billed_tokens: 113 + tokens,
    wasted_tokens: 0,
    max_retries: 0,
    wall_ms: 100 + 13 * 60,
  });
});

test('a fault that hits an embedding of other text is not put down to the client', async () => {
  const warnings = await warningsOf('await embed("x"); return whole();', { faults: [{ status: 503 }] });
  expect(warnings.map(({ kind }) => kind)).not.toContain('own-errors');
});

test('the run names the parameters that the mock ignored', async () => {
  const warnings = await warningsOf('return whole({ n: 2, logprobs: true, reasoning_effort: "low" });');
  expect(warnings.filter(({ kind }) => kind === 'ignored-parameters')).toMatchObject([
    {
      values: { parameters: ['logprobs', 'reasoning_effort'] },
      text: expect.stringMatching(/logprobs, reasoning_effort/),
    },
  ]);
});
