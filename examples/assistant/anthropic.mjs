import Anthropic from '@anthropic-ai/sdk';
import { zodOutputFormat } from '@anthropic-ai/sdk/helpers/zod';
import OpenAI from 'openai';
import { Answer, assistant, HANDBOOK, MOST_TURNS, TOOL } from './app.mjs';
import { embedWith } from './openai.mjs';

const tools = [{ name: TOOL.name, input_schema: { type: 'object' } }];
// Anthropic caches nothing without this mark.
const system = [{ type: 'text', text: HANDBOOK, cache_control: { type: 'ephemeral' } }];

const body = (messages, more) => ({ model: 'any', max_tokens: 1000, system, messages, ...more });
const textIn = ({ content }) => content.map(({ text = '' }) => text).join('');

function checked(message) {
  const { stop_reason: reason } = message;
  if (reason !== 'end_turn' && reason !== 'tool_use') throw new Error(`The stop reason is ${reason}.`);
  return message;
}

export default ({ fetch, baseURL, apiKey }) => {
  const client = new Anthropic({ fetch, baseURL: baseURL.replace(/\/v1$/, ''), apiKey });
  const send = async (messages, type, signal) =>
    checked(await client.messages.create(body(messages, { tools, tool_choice: { type } }), { signal }));

  return assistant({
    // Anthropic has no embeddings, so an application gets them elsewhere.
    embed: embedWith(new OpenAI({ fetch, baseURL, apiKey })),
    async research(messages, signal) {
      const history = [...messages];
      for (let turn = 0; turn < MOST_TURNS; turn++) {
        const message = await send(history, 'auto', signal);
        if (message.stop_reason !== 'tool_use') return textIn(message);
        const results = message.content
          .filter(({ type }) => type === 'tool_use')
          .map(({ id }) => ({ type: 'tool_result', tool_use_id: id, content: TOOL.run() }));
        history.push({ role: 'assistant', content: message.content }, { role: 'user', content: results });
      }
      throw new Error('The model did not stop calling tools.');
    },
    ask: async (messages, signal) => textIn(await send(messages, 'none', signal)),
    async decide(messages, signal) {
      const output_config = { format: zodOutputFormat(Answer) };
      return checked(await client.messages.parse(body(messages, { output_config }), { signal }))
        .parsed_output;
    },
  });
};
