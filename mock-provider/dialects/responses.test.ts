import { expect, test } from 'vitest';
import { onStage } from '../testing/stage.ts';
import { scriptIdOfPrevious } from './responses-encoder.ts';

test('a previous response is billed without its instructions and tools', () =>
  onStage({ transport: 'memory' }, {}, async ({ fetch, url }) => {
    const tools = [{ type: 'function', name: 'tide', description: 'x'.repeat(400) }];
    const ask = async (previous_response_id) => {
      const body = JSON.stringify({
        instructions: 'x'.repeat(4000),
        tools,
        input: 'Tide',
        previous_response_id,
      });
      const response = await fetch(`${url}/v1/responses`, {
        method: 'POST',
        headers: { 'x-api-key': 'key' },
        body,
      });
      return response.json();
    };
    const first = await ask();
    const second = await ask(first.id);
    expect(second.usage.input_tokens).toBe(first.usage.total_tokens + 1);
  }));

test.each([
  ['resp_1_1_40_7', 7],
  ['resp_1_1_40', undefined],
  ['resp_1_12345678901_40_7', undefined],
  [null, undefined],
])('a follow-up to %s belongs to script %s', (previous_response_id, script) => {
  expect(scriptIdOfPrevious(JSON.stringify({ previous_response_id }))).toBe(script);
});
