import { z } from 'zod';
import { MODEL } from '../../../engine/run/stage.ts';
import { DEFAULT_MAX_TOKENS } from '../../../lib/client/dialects/anthropic.ts';
import { defineSdk, maxRetries, milliseconds } from './sdk.ts';

export const anthropic = defineSdk({
  packages: ['@anthropic-ai/sdk'],
  options: z.strictObject({ maxRetries, timeout: milliseconds, streamIdleTimeout: milliseconds }),
  adapt: (modules, options) => (connection) => {
    const [{ Anthropic }] = modules as [typeof import('@anthropic-ai/sdk')];
    const baseURL = connection.baseURL.replace(/\/v1$/, '');
    const client = new Anthropic({ ...options, ...connection, baseURL, authToken: null, logLevel: 'off' });

    return async ({ messages, signal, stream, maxTokens = DEFAULT_MAX_TOKENS }, show) => {
      const turns = messages.map(({ content }) => ({ role: 'user' as const, content }));
      const body = { model: MODEL, messages: turns, max_tokens: maxTokens };
      if (!stream) {
        const { content, stop_reason } = await client.messages.create(body, { signal });
        const text = content.map((block) => (block.type === 'text' ? block.text : '')).join('');
        return { text, truncated: stop_reason === 'max_tokens' };
      }
      const completion = { text: '', truncated: false };
      for await (const event of await client.messages.create({ ...body, stream }, { signal })) {
        if (event.type === 'message_delta') completion.truncated = event.delta.stop_reason === 'max_tokens';
        if (event.type !== 'content_block_delta' || event.delta.type !== 'text_delta') continue;
        completion.text += event.delta.text;
        show(event.delta.text);
      }
      return completion;
    };
  },
});
