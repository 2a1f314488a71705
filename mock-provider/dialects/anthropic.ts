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
import { checkRoles, chooseTool, content, listOf, modelName, modelOf, preamble } from './request.ts';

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

const requestBody = z.object({
  model: modelName,
  system: content,
  messages: listOf(z.object({ role: z.string(), content }), 1),
  tools: listOf(z.looseObject({ name: z.string().optional() })).nullish(),
  tool_choice: z.object({ type: z.string(), name: z.string().optional() }).nullish(),
  stream: z.boolean().nullish(),
  max_tokens: z.int().min(1),
});

function error({ status, shortage, message, code }: Refusal, id: string): NamedEvent & ErrorBody {
  const type = ERROR_TYPES[status] ?? (status >= 500 ? 'api_error' : 'invalid_request_error');
  const details = shortage === 'quota' ? { error_code: code ?? 'enforced_spend_limit_reached' } : undefined;
  return { type: 'error', error: { type, message, details }, request_id: `req_${id}` };
}

class MessageEncoder implements Encoder {
  /** Of the block that holds the text or the tool call. */
  private readonly index: number;

  constructor(
    private readonly head: Head,
    private readonly output: Output,
  ) {
    this.index = output.reasoningTokens > 0 ? 1 : 0;
  }

  whole(finish: FinishReason): object {
    const { tool, content: text } = this.output;
    const thinking = this.index > 0 ? [{ type: 'thinking', thinking: '', signature: SIGNATURE }] : [];
    // Arguments that were cut short are not JSON.
    const block = this.block(text, tool && finish === 'stop' ? JSON.parse(text) : {});
    return this.message([...thinking, block], this.reason(finish), this.outputUsage());
  }

  opening(): string {
    const thinking = [
      {
        type: 'content_block_start',
        index: 0,
        content_block: { type: 'thinking', thinking: '', signature: '' },
      },
      { type: 'content_block_delta', index: 0, delta: { type: 'signature_delta', signature: SIGNATURE } },
      { type: 'content_block_stop', index: 0 },
    ];
    return [
      { type: 'message_start', message: this.message([], null, { output_tokens: 0 }) },
      ...(this.index > 0 ? thinking : []),
      { type: 'content_block_start', index: this.index, content_block: this.block('', {}) },
    ]
      .map(namedEvent)
      .join('');
  }

  pieces(quoted: string[]): string {
    const kind = this.output.tool ? '"input_json_delta","partial_json"' : '"text_delta","text"';
    const before = `event: content_block_delta\ndata: {"type":"content_block_delta","index":${this.index},"delta":{"type":${kind}:`;
    const after = '}}\n\n';
    return before + quoted.join(after + before) + after;
  }

  closing(finish: FinishReason): string {
    return (
      namedEvent({ type: 'content_block_stop', index: this.index }) +
      namedEvent({
        type: 'message_delta',
        delta: { stop_reason: this.reason(finish), stop_sequence: null },
        usage: this.outputUsage(),
      })
    );
  }

  error(refusal: Refusal): string {
    return namedEvent(error(refusal, this.head.id));
  }

  private block(text: string, input: unknown): object {
    const { tool } = this.output;
    return tool
      ? { type: 'tool_use', id: `toolu_${this.head.id}`, name: tool, input }
      : { type: 'text', text };
  }

  private reason(finish: FinishReason): string {
    return finish === 'stop' && this.output.tool ? 'tool_use' : REASONS[finish];
  }

  private message(blocks: object[], reason: string | null, outputUsage: object): object {
    const { inputTokens, cachedTokens, cacheWriteTokens } = this.output;
    return {
      id: `msg_${this.head.id}`,
      type: 'message',
      role: 'assistant',
      model: this.head.request.model,
      stop_sequence: null,
      content: blocks,
      stop_reason: reason,
      usage: {
        input_tokens: inputTokens - cachedTokens - cacheWriteTokens,
        cache_creation_input_tokens: cacheWriteTokens || undefined,
        cache_read_input_tokens: cachedTokens || undefined,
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
    const { messages, tools, tool_choice: choice } = request;
    if (rules.strict) {
      checkRoles('messages', messages, ROLES);
      const version = rules.header('anthropic-version');
      if (!version) throw new InputError('anthropic-version: this header is missing');
      const sampling = SAMPLING.find((key) => key in Object(body));
      if (sampling && version >= FIRST_VERSION_WITHOUT_SAMPLING)
        throw new InputError(`${sampling}: is not taken from version ${FIRST_VERSION_WITHOUT_SAMPLING} on`);
    }
    return {
      model: modelOf(request.model, rules),
      entries: [
        ...preamble(tools, request.system),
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
    };
  },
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
