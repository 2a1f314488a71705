import { expect, test } from 'vitest';
import { scratch, tidegauge } from '../../cli/testing/command.ts';
import { moduleWith, runArm } from './testing/arms.ts';

const run = (call, scenario = {}, arm = {}) =>
  runArm(
    { client: './client.mjs', ...arm },
    { ...scenario, directory: scratch({ 'client.mjs': moduleWith(call) }) },
  );

/** Gives `pieces`, the text of each attempt up to the one with a finish reason, and `last`. */
const STREAMS = `
  const pieces = [];
  for (let isWhole = false; !isWhole; ) {
    pieces.push('');
    try {
      for await (const bytes of (await post({ stream: true })).body)
        for (const [, data] of Buffer.from(bytes).toString().matchAll(/^data: (\\{.*)/gm)) {
          const choice = JSON.parse(data).choices?.[0];
          onText(choice?.delta.content);
          pieces[pieces.length - 1] += choice?.delta.content ?? '';
          isWhole ||= choice?.finish_reason === 'stop';
        }
    } catch {}
  }
  const last = pieces.at(-1);`;
const broken = (stream, after, outputTokens = 13) => ({
  provider: { faults: [{ stream, after, first: 1 }] },
  workload: { herd: 1, outputTokens },
});

test('onText times the first text, and takes a missing delta for none', async () => {
  expect(await run(`${STREAMS} return last;`)).toMatchObject({
    first_visible_ms: 60,
    chunks: 13,
    wall_ms: 780,
  });
});

test.each([
  ['pieces.join("")', broken('close', 5), 1],
  ['pieces.join("")', broken('close', 1), 1],
  ['pieces.join("")', broken('reset', 5), 1],
  ['pieces.join("")', broken('close', 13), 1],
  ['pieces.join(" ")', broken('error', 13, 40), 1],
  ['pieces.reverse().join("\\n").toUpperCase()', broken('close', 5), 1],
  ['last', broken('close', 5, 40), 0],
  ['"A: " + last', broken('close', 1), 0],
  ['JSON.stringify({ title: last.slice(0, 12), body: last })', broken('close', 5), 0],
  ['last + await whole()', broken('close', 5), 0],
  ['last + last', { provider: { faults: [{ status: 503, first: 1 }] } }, 0],
])('returning %s under %j makes %i false completions', async (text, scenario, count) => {
  expect(await run(`${STREAMS} return ${text};`, scenario)).toMatchObject({
    completed: 1,
    false_completions: count,
  });
});

test('a conversation is billed for what it sends, and its turns are not retries', async () => {
  const call = `
    const history = [...messages];
    for (let turn = 0; turn < 3; turn++)
      history.push({ role: 'assistant', content: await whole({ messages: history }) }, { role: 'user', content: 'x'.repeat(4000) });
    return history.at(-2).content;`;
  const result = await run(call, { workload: { herd: 1, inputTokens: 500, outputTokens: 20 } });
  expect(result).toMatchObject({ requests: 3, max_retries: 0, wasted_tokens: 0, false_completions: 0 });
  // The prompt and the answer three times, and 0, 1 and 2 additions of 1,000 tokens and an answer.
  expect(result.billed_tokens / (3 * 520 + 3 * 1020)).toBeCloseTo(1, 1);
});

test.each(['virtual', 'real'])('a route that the mock lacks ends a %s run', async (clock) => {
  const call =
    'return read(await fetch(baseURL + "/sonnets", { method: "POST", headers, body: JSON.stringify({ messages }) }));';
  await expect(run(call, { clock })).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringMatching(/\/v1\/sonnets.*\/v1\/responses/s),
  });
  const cwd = scratch({ 'client.mjs': moduleWith(call) });
  expect(await tidegauge(['probe', './client.mjs', '--case', 'healthy'], { cwd })).toMatchObject({
    status: 2,
    stdout: '',
  });
});

test('a follow-up by previous_response_id is still heard by our idle timer', async () => {
  const call = `
    const send = (body) => fetch(baseURL + '/responses', { method: 'POST', headers, signal, body: JSON.stringify(body) });
    const { id } = await (await send({ input: messages })).json();
    await (await send({ input: 'Go on.', previous_response_id: id, stream: true })).text();
    return 'read';`;
  expect(await run(call, {}, { timeout: { idle: '1s' } })).toMatchObject({ completed: 1, wall_ms: 1560 });
});
