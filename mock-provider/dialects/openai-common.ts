// The errors and headers that chat completions and Responses share.

import type { Refusal } from '../refusal.ts';
import { remaining, type ServerDialect } from './dialect.ts';

type TypeAndCode = [type: string, code: string | null];
const TOO_MANY_TOKENS: TypeAndCode = ['tokens', 'rate_limit_exceeded'];
const ERRORS: Record<string, TypeAndCode> = {
  401: ['invalid_request_error', 'invalid_api_key'],
  403: ['request_forbidden', null],
  429: ['rate_limit_error', 'rate_limit_exceeded'],
  503: ['service_unavailable_error', 'server_is_overloaded'],
  requests: ['requests', 'rate_limit_exceeded'],
  tokens: TOO_MANY_TOKENS,
  inputTokens: TOO_MANY_TOKENS,
  outputTokens: TOO_MANY_TOKENS,
  quota: ['insufficient_quota', 'insufficient_quota'],
};

type ErrorFields = {
  message: string;
  type: string;
  param: null;
  code: string | null;
};

function errorFields({ status, shortage = 'concurrency', message, code: named }: Refusal): ErrorFields {
  const [type, code] = ERRORS[shortage] ??
    ERRORS[status] ?? [status >= 500 ? 'server_error' : 'invalid_request_error', null];
  return { message, type, param: null, code: named ?? code };
}

/** After a 200 only the error can tell its status, so one with no code of its own has that as its code. */
export function errorAfter200(refusal: Refusal): ErrorFields {
  const fields = errorFields(refusal);
  return { ...fields, code: fields.code ?? String(refusal.status) };
}

/** As Go prints a duration: `12ms`, `1.5s`, `6m0s`. */
function resetTime(exactMs: number): string {
  const ms = Math.ceil(exactMs);
  if (ms > 0 && ms < 1000) return `${ms}ms`;
  return `${ms >= 60_000 ? `${Math.floor(ms / 60_000)}m` : ''}${(ms % 60_000) / 1000}s`;
}

export const DONE = 'data: [DONE]\n\n';

export const openaiCommon = {
  requestIdHeader: 'x-request-id',
  overloadStatus: 503,
  tooLong: (tokens, contextWindow) =>
    `This model's maximum context length is ${contextWindow} tokens. However, your messages resulted in ${tokens} tokens.`,
  limitHeaders: (name, window, now) => ({
    [`x-ratelimit-limit-${name}`]: String(window.limit),
    [`x-ratelimit-remaining-${name}`]: String(remaining(window, now)),
    [`x-ratelimit-reset-${name}`]: resetTime(window.resetIn(now)),
  }),
  error: (refusal) => ({ error: errorFields(refusal) }),
  streamError: errorAfter200,
  keepAlive: ': keep-alive\n\n',
} satisfies Partial<ServerDialect>;

/** Azure's gateway refuses in a shape of its own, with the status as the code, and gives resets in bare seconds. */
export function onAzure(dialect: ServerDialect): ServerDialect {
  return {
    ...dialect,
    limitHeaders: (name, window, now, date) => ({
      ...dialect.limitHeaders(name, window, now, date),
      [`x-ratelimit-reset-${name}`]: String(Math.ceil(window.resetIn(now) / 1000)),
    }),
    error: (refusal, id) =>
      refusal.status === 429 && refusal.shortage !== 'quota'
        ? { error: { code: '429', message: refusal.message } }
        : dialect.error(refusal, id),
  };
}
