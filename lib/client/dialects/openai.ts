import * as z from 'zod';
import { type ClientDialect, count, hasRefusal, type ParsedPart, parts, textOf } from './dialect.ts';

const toolCall = z.object({
  index: z.number().nullish(),
  id: z.string().nullish(),
  function: z.object({ name: z.string().nullish(), arguments: z.unknown().optional() }).nullish(),
});
const message = z
  .object({
    content: z.union([z.string(), parts]).nullish(),
    refusal: z.string().nullish(),
    tool_calls: z.array(toolCall).nullish(),
    reasoning: z.unknown().optional(),
    reasoning_content: z.unknown().optional(),
  })
  .nullish();
const payload = z.object({
  choices: z
    .array(
      z.object({
        delta: message,
        message,
        finish_reason: z.string().nullish(),
        error: z.unknown().optional(),
      }),
    )
    .nullish(),
  usage: z
    .object({
      prompt_tokens: count,
      completion_tokens: count,
      prompt_tokens_details: z.object({ cached_tokens: count }).nullish(),
    })
    .nullish(),
  error: z.unknown().optional(),
});

function read(json: string): ParsedPart {
  const { choices, usage, error } = payload.parse(JSON.parse(json));
  const choice = choices?.[0];
  const { content, refusal, tool_calls, reasoning, reasoning_content } =
    choice?.delta ?? choice?.message ?? {};
  const isListed = Array.isArray(content);
  return {
    text: isListed ? textOf(content) : (content ?? undefined),
    toolCalls: tool_calls?.map(({ index, id, function: called }, place) => ({
      index: index ?? place,
      id,
      name: called?.name,
      // Some compatible servers send the arguments already parsed.
      arguments:
        typeof called?.arguments === 'string'
          ? called.arguments
          : JSON.stringify(called?.arguments ?? undefined),
    })),
    reasoning: Boolean(reasoning || reasoning_content),
    reason: choice?.finish_reason ?? undefined,
    declined: Boolean(refusal) || (isListed && hasRefusal(content)),
    error: error || choice?.error,
    usage: usage
      ? {
          inputTokens: usage.prompt_tokens,
          outputTokens: usage.completion_tokens,
          cachedTokens: usage.prompt_tokens_details?.cached_tokens,
        }
      : undefined,
  };
}

export const openai: ClientDialect = {
  url: (baseURL) => `${baseURL}/chat/completions`,
  headers: (apiKey) => ({ authorization: `Bearer ${apiKey}` }),
  // OpenAI has deprecated `max_tokens`, but it is the name that compatible servers know.
  body: ({ messages, stream, maxTokens }, { model, maxTokensAs = 'max_tokens' }) => ({
    model,
    messages,
    stream,
    stream_options: stream ? { include_usage: true } : undefined,
    [maxTokensAs]: maxTokens,
  }),
  readEvent: (data) => (data.trim() === '[DONE]' ? { terminated: true } : read(data)),
  readBody: read,
  // OpenAI's own, and those of servers that speak its format.
  finishes: new Map([
    ['stop', 'complete'],
    ['tool_calls', 'complete'],
    ['function_call', 'complete'],
    ['eos', 'complete'],
    ['eos_token', 'complete'],
    ['end_turn', 'complete'],
    ['stop_sequence', 'complete'],
    ['length', 'truncated'],
    ['max_tokens', 'truncated'],
    ['model_length', 'truncated'],
    ['content_filter', 'filtered'],
    ['refusal', 'filtered'],
    ['safety', 'filtered'],
    ['recitation', 'filtered'],
    ['error', 'failed'],
    ['abort', 'failed'],
    ['insufficient_system_resource', 'failed'],
    ['malformed_function_call', 'failed'],
  ]),
};
