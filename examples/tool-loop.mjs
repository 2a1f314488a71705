// An agent that makes the model call a tool, and then sends results back until it answers in text.
import OpenAI from 'openai';

const MOST_TURNS = 10;
const tools = [{ type: 'function', function: { name: 'sea_level', parameters: { type: 'object' } } }];

export default ({ fetch, baseURL, apiKey }) => {
  const { completions } = new OpenAI({ fetch, baseURL, apiKey }).chat;
  return async ({ messages, signal }) => {
    const history = [...messages];
    for (let turn = 0; turn < MOST_TURNS; turn++) {
      const request = {
        model: 'any',
        messages: history,
        tools,
        tool_choice: turn === 0 ? 'required' : 'auto',
      };
      const [{ message, finish_reason }] = (await completions.create(request, { signal })).choices;
      if (message.refusal) throw new Error(message.refusal);
      if (finish_reason === 'stop') return message.content;
      if (finish_reason !== 'tool_calls') throw new Error(`The finish reason is ${finish_reason}.`);
      history.push(message);
      for (const { id } of message.tool_calls)
        history.push({ role: 'tool', tool_call_id: id, content: '1.2 m' });
    }
    throw new Error('The model did not stop calling tools.');
  };
};
