// The openai package on an Azure deployment.
import { AzureOpenAI } from 'openai';

export default ({ fetch, baseURL, apiKey }) => {
  const client = new AzureOpenAI({
    fetch,
    apiKey,
    baseURL: baseURL.replace(/\/v1$/, '/openai'),
    deployment: 'any',
    apiVersion: '2024-10-21',
  });
  return async ({ messages, signal }) => {
    const [choice] = (await client.chat.completions.create({ model: 'any', messages }, { signal })).choices;
    if (choice.finish_reason !== 'stop') throw new Error(`The finish reason is ${choice.finish_reason}.`);
    if (choice.message.refusal) throw new Error(choice.message.refusal);
    return choice.message.content;
  };
};
