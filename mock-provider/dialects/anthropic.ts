import { z } from 'zod';
import { check } from '../../lib/input/check.ts';
import type { Refusal } from '../refusal.ts';
import {
  type AnswerSummary,
  type Head,
  messageContent,
  messages,
  remaining,
  type ServerDialect,
} from './dialect.ts';

const requestBody = z.object({
  model: z.string().max(256).default('tidegauge'),
  system: messageContent,
  messages,
  stream: z.boolean().nullish(),
  max_tokens: z.int().min(1),
});

const ERROR_TYPES: Record<number, string> = {
  401: 'authentication_error',
  402: 'billing_error',
  403: 'permission_error',
  404: 'not_found_error',
  409: 'conflict_error',
  413: 'request_too_large',
  429: 'rate_limit_error',
  504: 'timeout_error',
  529: 'overloaded_error',
};

function error(
  { status, shortage, message }: Refusal,
  id: string,
): { type: string } & Record<string, unknown> {
  const type = ERROR_TYPES[status] ?? (status >= 500 ? 'api_error' : 'invalid_request_error');
  const details = shortage === 'quota' ? { error_code: 'enforced_spend_limit_reached' } : undefined;
  return { type: 'error', error: { type, message, details }, request_id: `req_${id}` };
}

function event(data: { type: string } & Record<string, unknown>): string {
  return `event: ${data.type}\ndata: ${JSON.stringify(data)}\n\n`;
}

function message({ id, request }: Head): object {
  return { id: `msg_${id}`, type: 'message', role: 'assistant', model: request.model, stop_sequence: null };
}

function stopReason({ cut }: AnswerSummary): string {
  return cut ? 'max_tokens' : 'end_turn';
}

export const anthropic: ServerDialect = {
  parse(body) {
    const request = check(requestBody, body);
    return {
      model: request.model,
      prompt: [request.system, ...request.messages.map(({ content }) => content)].filter(Boolean).join('\n'),
      stream: request.stream ?? false,
      maxTokens: request.max_tokens,
      includeUsage: true,
    };
  },
  requestIdHeader: 'request-id',
  limitHeaders: (name, window, now, date) => ({
    [`anthropic-ratelimit-${name}-limit`]: String(window.limit),
    [`anthropic-ratelimit-${name}-remaining`]: remaining(window, now),
    [`anthropic-ratelimit-${name}-reset`]: new Date(Math.ceil((date + window.resetIn(now)) / 1000) * 1000)
      .toISOString()
      .replace('.000', ''),
  }),
  error,
  answer: (head, text, summary) => ({
    ...message(head),
    content: [{ type: 'text', text }],
    stop_reason: stopReason(summary),
    usage: { input_tokens: summary.inputTokens, output_tokens: summary.outputTokens },
  }),
  opening: (head, inputTokens) =>
    event({
      type: 'message_start',
      message: {
        ...message(head),
        content: [],
        stop_reason: null,
        usage: { input_tokens: inputTokens, output_tokens: 0 },
      },
    }) + event({ type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } }),
  tokenFrame: () => ({
    before:
      'event: content_block_delta\ndata: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":',
    after: '}}\n\n',
  }),
  closing: (_head, summary) =>
    event({ type: 'content_block_stop', index: 0 }) +
    event({
      type: 'message_delta',
      delta: { stop_reason: stopReason(summary), stop_sequence: null },
      usage: { output_tokens: summary.outputTokens },
    }),
  terminator: event({ type: 'message_stop' }),
  keepAlive: event({ type: 'ping' }),
  overloadEvent: (id) => event(error({ status: 529, message: 'Overloaded.' }, id)),
  garbledEvent: 'event: content_block_delta\ndata: {"type":"content_block_delta","delta":\n\n',
};
