// The openai package on the Responses API, streaming.
import OpenAI from 'openai';

export default ({ fetch, baseURL, apiKey }) => {
  const client = new OpenAI({ fetch, baseURL, apiKey });
  return async ({ messages, signal, onText }) => {
    const events = await client.responses.create({ model: 'any', input: messages, stream: true }, { signal });
    let text = '';
    for await (const event of events) {
      if (event.type === 'response.refusal.done') throw new Error(event.refusal);
      if (event.type === 'response.completed') return text;
      if (event.type !== 'response.output_text.delta') continue;
      text += event.delta;
      onText(event.delta);
    }
    throw new Error('The response did not complete.');
  };
};
