import { createOpenAI } from '@ai-sdk/openai';
import { embedMany, generateText, jsonSchema, Output, stepCountIs } from 'ai';
import { Answer, assistant, HANDBOOK, MOST_TURNS, TOOL } from './app.mjs';

const tools = { [TOOL.name]: { inputSchema: jsonSchema({ type: 'object' }), execute: TOOL.run } };

export default ({ fetch, baseURL, apiKey }) => {
  const openai = createOpenAI({ fetch, baseURL, apiKey });

  async function generate(messages, abortSignal, more) {
    const model = openai('any');
    const result = await generateText({ model, system: HANDBOOK, messages, abortSignal, ...more });
    if (result.finishReason !== 'stop') throw new Error(`The finish reason is ${result.finishReason}.`);
    return result;
  }

  return assistant({
    embed: async (values, abortSignal) =>
      (await embedMany({ model: openai.embedding('any'), values, abortSignal })).embeddings,
    research: async (messages, signal) =>
      (await generate(messages, signal, { tools, stopWhen: stepCountIs(MOST_TURNS) })).text,
    ask: async (messages, signal) => (await generate(messages, signal, { tools, toolChoice: 'none' })).text,
    decide: async (messages, signal) =>
      (await generate(messages, signal, { output: Output.object({ schema: Answer }) })).output,
  });
};
