import { z } from 'zod';
import { check } from '../../lib/input/check.ts';
import type { Refusal } from '../refusal.ts';
import { type AnswerSummary, type Head, messages, remaining, type ServerDialect } from './dialect.ts';

const requestBody = z.object({
  model: z.string().max(256).default('tidegauge'),
  messages,
  stream: z.boolean().nullish(),
  stream_options: z.object({ include_usage: z.boolean().optional() }).nullish(),
  max_tokens: z.int().min(1).nullish(),
  max_completion_tokens: z.int().min(1).nullish(),
});

type TypeAndCode = [type: string, code: string | null];
const ERRORS: Record<string, TypeAndCode> = {
  401: ['invalid_request_error', 'invalid_api_key'],
  403: ['request_forbidden', null],
  429: ['rate_limit_error', 'rate_limit_exceeded'],
  503: ['service_unavailable_error', 'server_is_overloaded'],
  requests: ['requests', 'rate_limit_exceeded'],
  tokens: ['tokens', 'rate_limit_exceeded'],
  quota: ['insufficient_quota', 'insufficient_quota'],
};

function error({ status, shortage = 'concurrency', message }: Refusal): object {
  const [type, code] = ERRORS[shortage] ??
    ERRORS[status] ?? [status >= 500 ? 'server_error' : 'invalid_request_error', null];
  return { error: { message, type, param: null, code } };
}

function usage({ inputTokens, outputTokens }: AnswerSummary): object {
  return {
    prompt_tokens: inputTokens,
    completion_tokens: outputTokens,
    total_tokens: inputTokens + outputTokens,
  };
}

/** A chunk up to its `choices`. Chunks are put together as text, which is several times faster. */
function chunkStart({ id, date, request }: Head): string {
  const created = Math.floor(date / 1000);
  return `data: {"id":"chatcmpl-${id}","object":"chat.completion.chunk","created":${created},"model":${JSON.stringify(request.model)},"choices":`;
}

function beforeDelta(head: Head): string {
  return `${chunkStart(head)}[{"index":0,"delta":`;
}

function afterDelta({ request }: Head, finishReason = 'null'): string {
  return `,"finish_reason":${finishReason}}]${request.includeUsage ? ',"usage":null' : ''}}\n\n`;
}

/** As Go prints a duration: `12ms`, `1.5s`, `6m0s`. */
function resetTime(exactMs: number): string {
  const ms = Math.ceil(exactMs);
  if (ms > 0 && ms < 1000) return `${ms}ms`;
  return `${ms >= 60_000 ? `${Math.floor(ms / 60_000)}m` : ''}${(ms % 60_000) / 1000}s`;
}

export const openai: ServerDialect = {
  parse(body) {
    const request = check(requestBody, body);
    return {
      model: request.model,
      prompt: request.messages.map(({ content }) => content).join('\n'),
      stream: request.stream ?? false,
      maxTokens: request.max_completion_tokens ?? request.max_tokens ?? undefined,
      includeUsage: request.stream_options?.include_usage ?? false,
    };
  },
  requestIdHeader: 'x-request-id',
  limitHeaders: (name, window, now) => ({
    [`x-ratelimit-limit-${name}`]: String(window.limit),
    [`x-ratelimit-remaining-${name}`]: remaining(window, now),
    [`x-ratelimit-reset-${name}`]: resetTime(window.resetIn(now)),
  }),
  error,
  answer: ({ id, date, request }, content, summary) => ({
    id: `chatcmpl-${id}`,
    object: 'chat.completion',
    created: Math.floor(date / 1000),
    model: request.model,
    choices: [
      {
        index: 0,
        message: { role: 'assistant', content, refusal: null },
        logprobs: null,
        finish_reason: summary.cut ? 'length' : 'stop',
      },
    ],
    usage: usage(summary),
  }),
  opening: (head) => `${beforeDelta(head)}{"role":"assistant","content":""}${afterDelta(head)}`,
  tokenFrame: (head) => ({ before: `${beforeDelta(head)}{"content":`, after: `}${afterDelta(head)}` }),
  closing: (head, summary) =>
    `${beforeDelta(head)}{}${afterDelta(head, summary.cut ? '"length"' : '"stop"')}` +
    (head.request.includeUsage ? `${chunkStart(head)}[],"usage":${JSON.stringify(usage(summary))}}\n\n` : ''),
  terminator: 'data: [DONE]\n\n',
  keepAlive: ': keep-alive\n\n',
  overloadEvent: () => `data: ${JSON.stringify(error({ status: 503, message: 'Overloaded.' }))}\n\n`,
  garbledEvent: 'data: {"choices":[{"delta":\n\n',
};
