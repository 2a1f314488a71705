import type Sdk from '@anthropic-ai/sdk';
import * as z from 'zod';
import { MODEL } from '../../../engine/run/stage.ts';
import { DEFAULT_MAX_TOKENS } from '../../../lib/client/dialects/anthropic.ts';
import type { Connection, Prompt } from '../client.ts';
import { ADVISED_TIMEOUT_MS, defineSdk, maxRetries, milliseconds } from './sdk.ts';

export const anthropic = defineSdk({
  packages: ['@anthropic-ai/sdk'],
  options: z.strictObject({ maxRetries, timeout: milliseconds, streamIdleTimeout: milliseconds }),
  adapt: (modules, options) => (connection) => {
    const client = clientOf(modules, options, connection);

    return async ({ messages, signal, stream, maxTokens = DEFAULT_MAX_TOKENS }, show) => {
      const body = bodyOf(messages, maxTokens);
      if (!stream) {
        const { content, stop_reason } = await client.messages.create(body, { signal });
        return { text: textOf(content), truncated: stop_reason === 'max_tokens' };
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
  advised: {
    how: '.stream() with finalMessage(), a timeout and a streamIdleTimeout of 60 s, and a check of stop_reason',
    adapt: (modules) => (connection) => {
      const client = clientOf(
        modules,
        { timeout: ADVISED_TIMEOUT_MS, streamIdleTimeout: ADVISED_TIMEOUT_MS },
        connection,
      );
      return async ({ messages, signal }) => {
        const stream = client.messages.stream(bodyOf(messages, DEFAULT_MAX_TOKENS), { signal });
        const { content, stop_reason } = await stream.finalMessage();
        if (stop_reason !== 'end_turn') throw new Error(`stop_reason: ${stop_reason}`);
        return { text: textOf(content), truncated: false };
      };
    },
  },
});

function clientOf(modules: unknown[], options: object, connection: Connection): Sdk {
  const [{ Anthropic }] = modules as [typeof import('@anthropic-ai/sdk')];
  const baseURL = connection.baseURL.replace(/\/v1$/, '');
  return new Anthropic({ ...options, ...connection, baseURL, authToken: null, logLevel: 'off' });
}

function bodyOf(messages: Prompt['messages'], maxTokens: number): Sdk.MessageCreateParamsNonStreaming {
  const turns = messages.map(({ role, content }) => ({
    role: role === 'assistant' ? role : ('user' as const),
    content,
  }));
  return { model: MODEL, messages: turns, max_tokens: maxTokens };
}

function textOf(content: Sdk.ContentBlock[]): string {
  return content.map((block) => (block.type === 'text' ? block.text : '')).join('');
}
