import * as z from 'zod';
import { check } from '../../lib/input/check.ts';
import { InputError } from '../../lib/input/errors.ts';
import type { Refusal } from '../refusal.ts';
import {
  type Encoder,
  type ErrorBody,
  type FinishReason,
  type Head,
  type NamedEvent,
  namedEvent,
  type Output,
  remaining,
  type ServerDialect,
} from './dialect.ts';
import { ignoredIn } from './ignored.ts';
import {
  checkRoles,
  checkToolResults,
  chooseTool,
  content,
  formatType,
  listOf,
  modelName,
  modelOf,
  preamble,
  readFormat,
  stopSequences,
  type ToolIds,
} from './request.ts';

const ROLES = ['user', 'assistant', 'system'];
const SAMPLING = ['temperature', 'top_p', 'top_k'];
const FIRST_VERSION_WITHOUT_SAMPLING = '2026-10-21';
const SIGNATURE = 'dGlkZWdhdWdl';
/** The API has no `error` or `abort`, so its two other endings without a usable answer stand for them. */
const REASONS: Record<FinishReason, string> = {
  stop: 'end_turn',
  length: 'max_tokens',
  filter: 'refusal',
  refusal: 'refusal',
  'finish-error': 'schema_enforcement_failed',
  abort: 'pause_turn',
};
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

const outputFormat = z.object({ type: formatType, schema: z.unknown().optional() }).nullish();
const requestBody = z.object({
  model: modelName,
  system: content,
  messages: listOf(z.object({ role: z.string(), content }), 1),
  tools: listOf(z.looseObject({ name: z.string().optional() })).nullish(),
  tool_choice: z.object({ type: z.string(), name: z.string().optional() }).nullish(),
  stream: z.boolean().nullish(),
  // A request for no tokens only warms the cache.
  max_tokens: z.int().min(0),
  output_config: z.object({ format: outputFormat }).nullish(),
  // Its name while it was in beta.
  output_format: outputFormat,
  stop_sequences: stopSequences,
});

function toolIds({ content: blocks }: { content?: unknown }): ToolIds {
  const ids = (type: string, key: string): unknown[] =>
    (Array.isArray(blocks) ? blocks : []).filter((block) => block?.type === type).map((block) => block[key]);
  return { calls: ids('tool_use', 'id'), results: ids('tool_result', 'tool_use_id') };
}

function error({ status, shortage, message, code }: Refusal, id: string): NamedEvent & ErrorBody {
  const type = ERROR_TYPES[status] ?? (status >= 500 ? 'api_error' : 'invalid_request_error');
  const details = shortage === 'quota' ? { error_code: code ?? 'enforced_spend_limit_reached' } : undefined;
  return { type: 'error', error: { type, message, details }, request_id: `req_${id}` };
}

/** `kind` is a delta's type and the key of its text. Events are put together as text, which is faster. */
function deltas(index: number, kind: string, quoted: string[]): string {
  const before = `event: content_block_delta\ndata: {"type":"content_block_delta","index":${index},"delta":{"type":${kind}:`;
  const after = '}}\n\n';
  return before + quoted.join(after + before) + after;
}

class MessageEncoder implements Encoder {
  /** Of the block that holds the text or the tool call. */
  private readonly index: number;
  private hasBegun = false;

  constructor(
    private readonly head: Head,
    private readonly output: Output,
  ) {
    this.index = output.reasoningTokens > 0 ? 1 : 0;
  }

  whole(finish: FinishReason): object {
    const { tool, content: text, reasoning, isCut } = this.output;
    const thinking = this.index > 0 ? [{ type: 'thinking', thinking: reasoning, signature: SIGNATURE }] : [];
    // Arguments that were cut short are not JSON.
    const block = this.block(text, tool && !isCut ? JSON.parse(text) : {});
    const blocks = this.head.request.maxTokens === 0 ? [] : [...thinking, block];
    return this.message(blocks, this.ending(finish), this.outputUsage());
  }

  thoughts(quoted: string[]): string {
    return this.beginning() + deltas(0, '"thinking_delta","thinking"', quoted);
  }

  opening(): string {
    const endOfThinking =
      this.index > 0
        ? deltas(0, '"signature_delta","signature"', [`"${SIGNATURE}"`]) +
          namedEvent({ type: 'content_block_stop', index: 0 })
        : '';
    const start = { type: 'content_block_start', index: this.index, content_block: this.block('', {}) };
    return this.beginning() + endOfThinking + namedEvent(start);
  }

  pieces(quoted: string[]): string {
    return deltas(
      this.index,
      this.output.tool ? '"input_json_delta","partial_json"' : '"text_delta","text"',
      quoted,
    );
  }

  closing(finish: FinishReason): string {
    return (
      namedEvent({ type: 'content_block_stop', index: this.index }) +
      namedEvent({
        type: 'message_delta',
        delta: this.ending(finish),
        usage: this.outputUsage(),
      })
    );
  }

  error(refusal: Refusal): string {
    return namedEvent(error(refusal, this.head.id));
  }

  /** The start of the message and of any thinking block, the first time that it is asked for. */
  private beginning(): string {
    if (this.hasBegun) return '';
    this.hasBegun = true;
    const message = this.message([], { stop_reason: null, stop_sequence: null }, { output_tokens: 0 });
    const block = { type: 'thinking', thinking: '', signature: '' };
    return (
      namedEvent({ type: 'message_start', message }) +
      (this.index > 0 ? namedEvent({ type: 'content_block_start', index: 0, content_block: block }) : '')
    );
  }

  private block(text: string, input: unknown): object {
    const { tool } = this.output;
    return tool
      ? { type: 'tool_use', id: `toolu_${this.head.id}`, name: tool, input }
      : { type: 'text', text };
  }

  private ending(finish: FinishReason): object {
    const { tool, stopSequence } = this.output;
    if (finish === 'stop' && stopSequence)
      return { stop_reason: 'stop_sequence', stop_sequence: stopSequence };
    return { stop_reason: finish === 'stop' && tool ? 'tool_use' : REASONS[finish], stop_sequence: null };
  }

  private message(blocks: object[], ending: object, outputUsage: object): object {
    const { inputTokens, cachedTokens, cacheWriteTokens } = this.output;
    return {
      id: `msg_${this.head.id}`,
      type: 'message',
      role: 'assistant',
      model: this.head.request.model,
      content: blocks,
      ...ending,
      usage: {
        input_tokens: inputTokens - cachedTokens - cacheWriteTokens,
        cache_creation_input_tokens: cacheWriteTokens,
        cache_read_input_tokens: cachedTokens,
        ...outputUsage,
      },
    };
  }

  private outputUsage(): object {
    const { outputTokens, reasoningTokens } = this.output;
    return {
      output_tokens: outputTokens,
      output_tokens_details: reasoningTokens ? { thinking_tokens: reasoningTokens } : undefined,
    };
  }
}

export const anthropic: ServerDialect = {
  parse(body, rules) {
    const request = check(requestBody, body);
    const { messages, tools, tool_choice: choice, stop_sequences: stop } = request;
    const wanted = request.output_config?.format ?? request.output_format;
    const format = readFormat(wanted?.type, wanted?.schema, 'output_config.format');
    if (rules.strict) {
      checkRoles('messages', messages, ROLES);
      checkToolResults('messages', Object(body).messages.map(toolIds));
      const version = rules.header('anthropic-version');
      if (!version) throw new InputError('anthropic-version: this header is missing');
      const sampling = SAMPLING.find((key) => key in Object(body));
      if (sampling && version >= FIRST_VERSION_WITHOUT_SAMPLING)
        throw new InputError(`${sampling}: is not taken from version ${FIRST_VERSION_WITHOUT_SAMPLING} on`);
    }
    return {
      model: modelOf(request.model, rules),
      entries: [
        ...preamble(tools, format, request.system),
        ...messages.map(({ role, content: text }) => ({ isAnswer: role === 'assistant', text })),
      ],
      tools: chooseTool(
        tools?.map(({ name, input_schema }) => ({ name, parameters: input_schema })) ?? [],
        choice?.type === 'any' ? 'required' : choice?.type,
        choice?.name,
      ),
      stream: request.stream ?? false,
      maxTokens: request.max_tokens,
      includeUsage: true,
      format,
      stop,
      ignored: [
        ...ignoredIn(body, requestBody.shape, 'output_config'),
        ...(format && stop ? ['stop_sequences'] : []),
      ],
    };
  },
  tooLong: (tokens, contextWindow) => `prompt is too long: ${tokens} tokens > ${contextWindow} maximum`,
  requestIdHeader: 'request-id',
  overloadStatus: 529,
  limitHeaders: (name, window, now, date) => ({
    [`anthropic-ratelimit-${name}-limit`]: String(window.limit),
    [`anthropic-ratelimit-${name}-remaining`]: String(remaining(window, now)),
    [`anthropic-ratelimit-${name}-reset`]: new Date(Math.ceil((date + window.resetIn(now)) / 1000) * 1000)
      .toISOString()
      .replace('.000', ''),
  }),
  error,
  streamError: (refusal) => error(refusal, '').error,
  encoder: (head, output) => new MessageEncoder(head, output),
  terminator: namedEvent({ type: 'message_stop' }),
  keepAlive: namedEvent({ type: 'ping' }),
  garbledEvent: 'event: content_block_delta\ndata: {"type":"content_block_delta","delta":\n\n',
};
