import { z } from 'zod';
import type { Finish } from '../reply.ts';
import type { ClientDialect, ParsedPart } from './dialect.ts';

/** The API requires `max_tokens`. */
export const DEFAULT_MAX_TOKENS = 8192;

const usage = z.object({ input_tokens: z.number().nullish(), output_tokens: z.number().nullish() }).nullish();
const payload = z.object({
  type: z.string(),
  content: z.array(z.object({ text: z.string().optional() })).optional(),
  delta: z.object({ text: z.string().optional(), stop_reason: z.string().nullish() }).optional(),
  stop_reason: z.string().nullish(),
  message: z.object({ usage }).optional(),
  usage,
  error: z
    .object({
      type: z.string().optional(),
      message: z.string().optional(),
      details: z.object({ error_code: z.string().optional() }).nullish(),
    })
    .optional(),
});

const FINISHES = new Map<string, Finish>([
  ['max_tokens', 'truncated'],
  ['model_context_window_exceeded', 'truncated'],
  ['refusal', 'filtered'],
]);
const STATUS_OF_ERROR = new Map<unknown, number>([
  ['invalid_request_error', 400],
  ['authentication_error', 401],
  ['billing_error', 402],
  ['permission_error', 403],
  ['not_found_error', 404],
  ['request_too_large', 413],
  ['rate_limit_error', 429],
  ['timeout_error', 504],
  ['overloaded_error', 529],
]);

function read(json: string): ParsedPart {
  const event = payload.parse(JSON.parse(json));
  if (event.error) {
    const { type, message = '', details } = event.error;
    const quota = details?.error_code === 'enforced_spend_limit_reached';
    return { error: { status: STATUS_OF_ERROR.get(type) ?? 500, message, quota } };
  }
  const reason = event.stop_reason ?? event.delta?.stop_reason;
  const used = event.usage ?? event.message?.usage;
  return {
    text: event.delta?.text ?? event.content?.map((block) => block.text ?? '').join(''),
    finish: reason ? (FINISHES.get(reason) ?? 'complete') : undefined,
    usage: used
      ? { inputTokens: used.input_tokens ?? undefined, outputTokens: used.output_tokens ?? undefined }
      : undefined,
    terminated: event.type === 'message_stop',
    keepAlive: event.type === 'ping',
  };
}

export const anthropic: ClientDialect = {
  // Anthropic's own base URLs leave out /v1, and OpenAI's include it. Either works here.
  url: (baseURL) => `${baseURL.replace(/\/v1$/, '')}/v1/messages`,
  headers: (apiKey) => ({ authorization: `Bearer ${apiKey}`, 'anthropic-version': '2026-10-21' }),
  body({ messages, stream, maxTokens = DEFAULT_MAX_TOKENS }, model) {
    const system = messages.filter(({ role }) => role === 'system').map(({ content }) => content);
    return {
      model,
      system: system.join('\n\n') || undefined,
      messages: messages.filter(({ role }) => role !== 'system'),
      stream,
      max_tokens: maxTokens,
    };
  },
  readEvent: read,
  readBody: read,
};
