// One request as bytes, whether it came over a socket or through the in-memory fetch.

import { InputError } from '../../lib/input/errors.ts';
import { anthropic } from '../dialects/anthropic.ts';
import { openai } from '../dialects/openai.ts';
import { DEFAULT_MODEL, type ParsedRequest } from '../dialects/request.ts';
import type { Exchange } from '../exchange.ts';
import { isStrict } from '../like.ts';
import type { Provider } from '../provider.ts';
import type { Phrasing, ProviderRequest } from '../request.ts';
import { readBreakpoints } from '../wire/breakpoints.ts';
import { overContext } from '../wire/context-window.ts';
import { fingerprint } from '../wire/fingerprint.ts';
import { MODEL_PATHS, type ModelRoute, modelRoute, modelsAt } from '../wire/paths.ts';
import { phrasingFor } from '../wire/phrasing.ts';
import { layOut, readPrompt } from '../wire/prompt.ts';
import { CHAPTER_ROUTES, chapterDialect, type RouteOverrides } from './chapter-routes.ts';
import { ResponseWriter, type Sink } from './response-writer.ts';

export const LARGEST_BODY_BYTES = 8 * 2 ** 20;
const LONGEST_KEY = 255;
const LONGEST_QUOTED_PATH = 200;
const BAD_KEY = 'The API key is missing or not valid.';
const NO_BODY: ParsedRequest = {
  model: DEFAULT_MODEL,
  entries: [],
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
  const { settings, hooks } = provider;
  const found = chapterRoute ? { dialect: chapterDialect } : modelRoute(path, settings.like);
  if (!found) {
    answerOwnRoute(provider, wire, path, sink);
    return undefined;
  }

  let parsed = NO_BODY;
  let phrasing: Phrasing | undefined;
  let idempotency: ProviderRequest['idempotency'];
  let overrides: RouteOverrides | undefined;
  try {
    if (body === undefined) throw new RefusedRequest(413, `The body is over ${LARGEST_BODY_BYTES} bytes.`);
    if (!chapterRoute) parsed = parseModelRequest(provider, found, wire, body);
    phrasing = phrasingFor(parsed, provider);
    // A client may give one key to all the requests of a job, and that is the key of its answer.
    if (!found.dialect.side) idempotency = idempotencyOf(wire);
    overrides = chapterRoute?.(new URLSearchParams(target.slice(path.length)), provider.answer.length);
  } catch (error) {
    if (!(error instanceof RefusedRequest || error instanceof InputError)) throw error;
    const status = error instanceof RefusedRequest ? error.status : 400;
    overrides = { effect: { do: 'refuse', status, message: error.message } };
    // A step's account includes the requests that could not be taken.
    if (parsed === NO_BODY) parsed = { ...NO_BODY, entries: [{ isAnswer: false, text: body ?? '' }] };
  }

  const prompt = readPrompt(parsed, (id) => hooks.scriptWithId?.(id));
  const { script, turn, inputTokens } = prompt;
  const { side } = found.dialect;
  for (const name of parsed.ignored ?? []) hooks.onIgnored?.(name);
  const request: ProviderRequest = {
    script,
    turn,
    inputTokens: side === 'count' ? 0 : inputTokens,
    call: side ? `${side} ${fingerprint(body ?? '')}` : prompt.call,
    prompt: settings.cache && layOut(parsed, prompt),
    model: parsed.model,
    tools: parsed.tools && (parsed.tools.required ? 'required' : 'offered'),
    phrasing,
    choices: parsed.choices,
    side,
    maxTokens: overrides?.maxTokens ?? parsed.maxTokens,
    stream: parsed.stream,
    idempotency,
    effect: overrides?.effect ?? (side ? undefined : overContext(inputTokens, settings, found.dialect)),
    tokenDelay: overrides?.tokenDelay,
  };
  const head = {
    id: String(provider.ledger.requests + 1),
    date: provider.clock.date(),
    request: parsed,
    scriptId: script?.id,
    turn,
    inputTokens,
    contentParts: settings.contentParts ?? false,
  };
  return provider.handle(request, new ResponseWriter(provider, found.dialect, head, sink, phrasing));
}

function hasKey({ settings }: Provider, wire: WireRequest): boolean {
  const bearer = /^Bearer +(\S+)/i.exec(wire.header('authorization') ?? '')?.[1];
  // Any key will do then, and looking a header up is slow.
  if (bearer && !settings.apiKey) return true;
  const key = wire.header('x-api-key') || wire.header('api-key') || bearer;
  return Boolean(key) && key === (settings.apiKey ?? key);
}

function parseModelRequest(
  provider: Provider,
  { dialect, deployment }: ModelRoute,
  wire: WireRequest,
  body: string,
): ParsedRequest {
  if (wire.method !== 'POST') throw new RefusedRequest(405, 'This route takes POST.');
  if (!hasKey(provider, wire)) throw new RefusedRequest(401, BAD_KEY);
  let json: unknown;
  try {
    json = JSON.parse(body);
  } catch {
    throw new RefusedRequest(400, 'The body is not JSON.');
  }
  const { settings, hooks } = provider;
  const header = (name: string): string | undefined => wire.header(name);
  const parsed = dialect.parse(json, { strict: isStrict(settings.like), deployment, header });
  if (settings.cache?.optIn && !hooks.asksForCache && !dialect.side)
    parsed.breakpoints = readBreakpoints(json, parsed.entries, hooks.onIgnored);
  return parsed;
}

function idempotencyOf(wire: WireRequest): ProviderRequest['idempotency'] {
  const { target, body = '' } = wire;
  const key = wire.header('idempotency-key');
  if (!key) return undefined;
  if (key.length > LONGEST_KEY)
    throw new RefusedRequest(400, `An idempotency key has at most ${LONGEST_KEY} characters.`);
  return { key, fingerprint: `${fingerprint(target)} ${fingerprint(body)}` };
}

function answerOwnRoute(provider: Provider, wire: WireRequest, path: string, sink: Sink): void {
  const dialect = wire.header('anthropic-version') ? anthropic : openai;
  const send = (status: number, body: object): void =>
    sink.whole(status, { 'content-type': 'application/json' }, JSON.stringify(body));
  const refuse = (status: number, message: string): void =>
    send(status, dialect.error({ status, message }, '0'));
  const isGet = wire.method === 'GET';
  const models = isGet && modelsAt(path, dialect === anthropic, provider.settings.faults);
  if (isGet && path === '/ledger') send(200, provider.report());
  else if (models && hasKey(provider, wire)) send(200, models);
  else if (models) refuse(401, BAD_KEY);
  else {
    const known = [...MODEL_PATHS, ...CHAPTER_ROUTES.keys(), '/ledger'].join(', ');
    const message = `No such route in the mock: ${wire.method} ${path.slice(0, LONGEST_QUOTED_PATH)}. There are: ${known}.`;
    provider.hooks.onUnknownRoute?.(message);
    refuse(404, message);
  }
}
