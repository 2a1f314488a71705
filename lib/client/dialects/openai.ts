import { z } from 'zod';
import type { Finish } from '../reply.ts';
import type { ClientDialect, ParsedPart } from './dialect.ts';

const content = z.object({ content: z.string().nullish() }).nullish();
const payload = z.object({
  choices: z
    .array(z.object({ delta: content, message: content, finish_reason: z.string().nullish() }))
    .nullish(),
  usage: z.object({ prompt_tokens: z.number().nullish(), completion_tokens: z.number().nullish() }).nullish(),
  error: z
    .union([
      z.object({ message: z.string().nullish(), type: z.string().nullish(), code: z.unknown().optional() }),
      z.string().transform((message) => ({ message, type: undefined, code: undefined })),
    ])
    .nullish(),
});

const FINISHES = new Map<string, Finish>([
  ['length', 'truncated'],
  ['content_filter', 'filtered'],
]);
const STATUS_OF_ERROR = new Map<unknown, number>([
  ['invalid_request_error', 400],
  ['rate_limit_error', 429],
  ['rate_limit_exceeded', 429],
  ['insufficient_quota', 429],
  ['service_unavailable_error', 503],
]);

function read(json: string): ParsedPart {
  const { choices, usage, error } = payload.parse(JSON.parse(json));
  if (error) {
    const status = STATUS_OF_ERROR.get(error.type) ?? STATUS_OF_ERROR.get(error.code) ?? 500;
    const quota = error.type === 'insufficient_quota' || error.code === 'insufficient_quota';
    return { error: { status, message: error.message ?? '', quota } };
  }
  const choice = choices?.[0];
  return {
    text: (choice?.delta ?? choice?.message)?.content ?? undefined,
    finish: choice?.finish_reason ? (FINISHES.get(choice.finish_reason) ?? 'complete') : undefined,
    usage: usage
      ? { inputTokens: usage.prompt_tokens ?? undefined, outputTokens: usage.completion_tokens ?? undefined }
      : undefined,
  };
}

export const openai: ClientDialect = {
  url: (baseURL) => `${baseURL}/chat/completions`,
  headers: (apiKey) => ({ authorization: `Bearer ${apiKey}` }),
  body: ({ messages, stream, maxTokens }, model) => ({
    model,
    messages,
    stream,
    stream_options: stream ? { include_usage: true } : undefined,
    // OpenAI has deprecated this name, but it is the one that compatible servers know.
    max_tokens: maxTokens,
  }),
  readEvent: (data) => (data.trim() === '[DONE]' ? { terminated: true } : read(data)),
  readBody: read,
};
