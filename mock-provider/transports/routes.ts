// One request as bytes, whether it came over a socket or through the in-memory fetch.

import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import { InputError } from '../../lib/input/errors.ts';
import { estimatedTokens } from '../../lib/limits/token-charge.ts';
import { anthropic } from '../dialects/anthropic.ts';
import type { ParsedRequest, ServerDialect } from '../dialects/dialect.ts';
import { openai } from '../dialects/openai.ts';
import type { Exchange } from '../exchange.ts';
import type { Provider, ProviderRequest } from '../provider.ts';
import { scriptIdIn } from '../script.ts';
import { CHAPTER_ROUTES, chapterDialect, type Overrides } from './chapter-routes.ts';
import { ResponseWriter, type Sink } from './response-writer.ts';

export const LARGEST_BODY_BYTES = 8 * 2 ** 20;
const LONGEST_KEY = 255;
const MODEL_ROUTES = new Map([
  ['/v1/chat/completions', openai],
  ['/v1/messages', anthropic],
]);
const NO_BODY: ParsedRequest = {
  model: 'tidegauge',
  prompt: '',
  stream: true,
  maxTokens: undefined,
  includeUsage: false,
};

export interface WireRequest {
  method: string;
  /** The path and the query. */
  target: string;
  header(name: string): string | undefined;
  /** Undefined if it is over the limit. */
  body: string | undefined;
}

class RefusedRequest extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export function route(provider: Provider, wire: WireRequest, sink: Sink): Exchange | undefined {
  const { target, body } = wire;
  const queryAt = target.indexOf('?');
  const path = queryAt < 0 ? target : target.slice(0, queryAt);
  const chapterRoute = CHAPTER_ROUTES.get(path);
  const dialect = chapterRoute ? chapterDialect : MODEL_ROUTES.get(path);
  if (!dialect) {
    answerOwnRoute(provider, wire, path, sink);
    return undefined;
  }

  let parsed = NO_BODY;
  let idempotency: ProviderRequest['idempotency'];
  let overrides: Overrides | undefined;
  try {
    if (body === undefined) throw new RefusedRequest(413, `The body is over ${LARGEST_BODY_BYTES} bytes.`);
    if (!chapterRoute) parsed = parseModelRequest(provider, dialect, wire, body);
    idempotency = idempotencyOf(wire);
    overrides = chapterRoute?.(new URLSearchParams(target.slice(path.length)), provider.answer.length);
  } catch (error) {
    if (!(error instanceof RefusedRequest || error instanceof InputError)) throw error;
    const status = error instanceof RefusedRequest ? error.status : 400;
    overrides = { effect: { do: 'refuse', status, message: error.message } };
  }

  const scriptId = scriptIdIn(parsed.prompt);
  const script = scriptId === undefined ? undefined : provider.hooks.scriptWithId?.(scriptId);
  const request: ProviderRequest = {
    script,
    inputTokens: script?.inputTokens ?? estimatedTokens(parsed.prompt.length),
    maxTokens: overrides?.maxTokens ?? parsed.maxTokens,
    stream: parsed.stream,
    idempotency,
    effect: overrides?.effect,
    tokenDelay: overrides?.tokenDelay,
  };
  const head = { id: String(provider.ledger.requests + 1), date: provider.clock.date(), request: parsed };
  return provider.handle(request, new ResponseWriter(provider, dialect, head, sink));
}

function parseModelRequest(
  provider: Provider,
  dialect: ServerDialect,
  wire: WireRequest,
  body: string,
): ParsedRequest {
  if (wire.method !== 'POST') throw new RefusedRequest(405, 'This route takes POST.');
  const key = wire.header('x-api-key') || /^Bearer +(\S+)/i.exec(wire.header('authorization') ?? '')?.[1];
  if (!key || key !== (provider.settings.apiKey ?? key))
    throw new RefusedRequest(401, 'The API key is missing or not valid.');
  let json: unknown;
  try {
    json = JSON.parse(body);
  } catch {
    throw new RefusedRequest(400, 'The body is not JSON.');
  }
  return dialect.parse(json);
}

function idempotencyOf(wire: WireRequest): ProviderRequest['idempotency'] {
  const { target, body = '' } = wire;
  const key = wire.header('idempotency-key');
  if (!key) return undefined;
  if (key.length > LONGEST_KEY)
    throw new RefusedRequest(400, `An idempotency key has at most ${LONGEST_KEY} characters.`);
  return { key, fingerprint: bytesToHex(sha256(utf8ToBytes(`${target}\n${body}`))) };
}

function answerOwnRoute(provider: Provider, wire: WireRequest, path: string, sink: Sink): void {
  const headers = { 'content-type': 'application/json' };
  if (path === '/ledger' && wire.method === 'GET') {
    sink.whole(200, headers, JSON.stringify(provider.report()));
    return;
  }
  const dialect = wire.header('anthropic-version') ? anthropic : openai;
  const known = [...MODEL_ROUTES.keys(), ...CHAPTER_ROUTES.keys(), '/ledger'];
  const refusal = { status: 404, message: `No such route. There are: ${known.join(', ')}.` };
  sink.whole(404, headers, JSON.stringify(dialect.error(refusal, '0')));
}
