import OpenAI from 'openai';
import { zodResponseFormat } from 'openai/helpers/zod';
import { Answer, assistant, HANDBOOK, MOST_TURNS, TOOL } from './app.mjs';

const tools = [{ type: 'function', function: { name: TOOL.name, parameters: { type: 'object' } } }];

export function embedWith(client) {
  return async (input, signal) => {
    const { data } = await client.embeddings.create({ model: 'any', input }, { signal });
    return data.map(({ embedding }) => embedding);
  };
}

function messageIn({ choices: [{ message, finish_reason: reason }] }) {
  if (message.refusal) throw new Error(message.refusal);
  if (reason !== 'stop' && reason !== 'tool_calls') throw new Error(`The finish reason is ${reason}.`);
  return message;
}

export default ({ fetch, baseURL, apiKey }) => {
  const client = new OpenAI({ fetch, baseURL, apiKey });
  const { completions } = client.chat;
  const body = (messages, more) => ({
    model: 'any',
    messages: [{ role: 'system', content: HANDBOOK }, ...messages],
    ...more,
  });
  // The tools stand first in a prompt, so a call that uses none still sends them, to read the same prefix.
  const send = async (messages, tool_choice, signal) =>
    messageIn(await completions.create(body(messages, { tools, tool_choice }), { signal }));

  return assistant({
    embed: embedWith(client),
    async research(messages, signal) {
      const history = [...messages];
      for (let turn = 0; turn < MOST_TURNS; turn++) {
        const message = await send(history, 'auto', signal);
        if (!message.tool_calls) return message.content;
        history.push(message);
        for (const { id } of message.tool_calls)
          history.push({ role: 'tool', tool_call_id: id, content: TOOL.run() });
      }
      throw new Error('The model did not stop calling tools.');
    },
    ask: async (messages, signal) => (await send(messages, 'none', signal)).content,
    async decide(messages, signal) {
      const response_format = zodResponseFormat(Answer, 'answer');
      return messageIn(await completions.parse(body(messages, { response_format }), { signal })).parsed;
    },
  });
};
