// The ai package on its default OpenAI model, which speaks the Responses API.
import { createOpenAI } from '@ai-sdk/openai';
import { generateText } from 'ai';

export default ({ fetch, baseURL, apiKey }) => {
  const model = createOpenAI({ fetch, baseURL, apiKey })('any');
  return async ({ messages, signal }) => {
    const { text, finishReason } = await generateText({ model, messages, abortSignal: signal });
    if (finishReason !== 'stop') throw new Error(`The finish reason is ${finishReason}.`);
    return text;
  };
};
