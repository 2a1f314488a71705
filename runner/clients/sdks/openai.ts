import * as z from 'zod';
import { MODEL } from '../../../engine/run/stage.ts';
import { ADVISED_TIMEOUT_MS, defineSdk, maxRetries, milliseconds } from './sdk.ts';

export const openai = defineSdk({
  packages: ['openai'],
  options: z.strictObject({ maxRetries, timeout: milliseconds }),
  adapt: (modules, options) => (connection) => {
    const [{ OpenAI }] = modules as [typeof import('openai')];
    const { completions } = new OpenAI({ ...options, ...connection, logLevel: 'off' }).chat;

    return async ({ messages, signal, stream, maxTokens }, show) => {
      const body = { model: MODEL, messages: [...messages], max_completion_tokens: maxTokens };
      if (!stream) {
        const [choice] = (await completions.create(body, { signal })).choices;
        return { text: choice?.message.content ?? '', truncated: choice?.finish_reason === 'length' };
      }
      const completion = { text: '', truncated: false };
      for await (const { choices } of await completions.create({ ...body, stream }, { signal })) {
        const text = choices[0]?.delta.content ?? '';
        completion.text += text;
        completion.truncated ||= choices[0]?.finish_reason === 'length';
        show(text);
      }
      return completion;
    };
  },
  advised: {
    how: '.stream() with finalChatCompletion(), a timeout of 60 s, and a check of finish_reason and refusal',
    adapt: (modules) => (connection) => {
      const [{ OpenAI }] = modules as [typeof import('openai')];
      const { completions } = new OpenAI({ ...connection, timeout: ADVISED_TIMEOUT_MS, logLevel: 'off' })
        .chat;
      return async ({ messages, signal }) => {
        const stream = completions.stream({ model: MODEL, messages: [...messages] }, { signal });
        const [choice] = (await stream.finalChatCompletion()).choices;
        if (choice?.message.refusal) throw new Error('refusal');
        if (choice?.finish_reason !== 'stop') throw new Error(`finish_reason: ${choice?.finish_reason}`);
        return { text: choice.message.content ?? '', truncated: false };
      };
    },
  },
});
