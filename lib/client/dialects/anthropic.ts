import * as z from 'zod';
import type { ChatMessage } from '../call.ts';
import type { Usage } from '../outcome.ts';
import { type ClientDialect, count, type ParsedPart, part, type ToolCallPart, textOf } from './dialect.ts';

/** The API requires `max_tokens`. */
export const DEFAULT_MAX_TOKENS = 8192;

const usage = z.object({
  input_tokens: count,
  cache_creation_input_tokens: count,
  cache_read_input_tokens: count,
  output_tokens: count,
});
const block = part.extend({
  id: z.string().optional(),
  name: z.string().optional(),
  input: z.unknown().optional(),
});
const payload = z.object({
  type: z.string(),
  index: z.number().optional(),
  content: z.array(block).optional(),
  content_block: block.optional(),
  delta: z
    .object({
      type: z.string().optional(),
      text: z.string().optional(),
      partial_json: z.string().optional(),
      stop_reason: z.string().nullish(),
    })
    .optional(),
  stop_reason: z.string().nullish(),
  message: z.object({ usage: usage.nullish() }).optional(),
  usage: usage.nullish(),
  error: z.unknown().optional(),
});

/** `input_tokens` leaves out what was read from the cache or written to it. */
function usageOf(used: z.output<typeof usage>): Partial<Usage> {
  const { input_tokens: fresh, cache_creation_input_tokens: written, cache_read_input_tokens: cached } = used;
  return {
    inputTokens: fresh === undefined ? undefined : fresh + (written ?? 0) + (cached ?? 0),
    outputTokens: used.output_tokens,
    cachedTokens: cached,
  };
}

function toolCallsIn({
  index = 0,
  content,
  content_block,
  delta,
}: z.output<typeof payload>): ToolCallPart[] | undefined {
  if (content_block?.type === 'tool_use') return [{ index, id: content_block.id, name: content_block.name }];
  if (delta?.partial_json) return [{ index, arguments: delta.partial_json }];
  return content
    ?.filter(({ type }) => type === 'tool_use')
    .map(({ id, name, input }, place) => ({ index: place, id, name, arguments: JSON.stringify(input) }));
}

function read(json: string): ParsedPart {
  const event = payload.parse(JSON.parse(json));
  if (event.error) return { error: event.error };
  const used = event.usage ?? event.message?.usage;
  return {
    text: event.delta?.text ?? (event.content && textOf(event.content)),
    toolCalls: toolCallsIn(event),
    reasoning: event.delta?.type === 'thinking_delta',
    reason: event.stop_reason ?? event.delta?.stop_reason ?? undefined,
    usage: used ? usageOf(used) : undefined,
    terminated: event.type === 'message_stop',
    keepAlive: event.type === 'ping',
  };
}

function isInstruction({ role }: ChatMessage): boolean {
  return role === 'system' || role === 'developer';
}

/** This API takes instructions apart from the messages, and as blocks if they carry a cache marker. */
function systemPrompt(instructions: ChatMessage[]): string | object[] | undefined {
  if (instructions.every(({ content, cache_control }) => typeof content === 'string' && !cache_control))
    return instructions.map(({ content }) => content).join('\n\n') || undefined;
  return instructions.flatMap(({ content, cache_control }) =>
    Array.isArray(content) ? content : [{ type: 'text', text: content, cache_control }],
  );
}

export const anthropic: ClientDialect = {
  // Anthropic's own base URLs leave out /v1, and OpenAI's include it. Either works here.
  url: (baseURL) => `${baseURL.replace(/\/v1$/, '')}/v1/messages`,
  headers: (apiKey) => ({ authorization: `Bearer ${apiKey}`, 'anthropic-version': '2026-10-21' }),
  body({ messages, stream, maxTokens = DEFAULT_MAX_TOKENS }, { model }) {
    return {
      model,
      system: systemPrompt(messages.filter(isInstruction)),
      messages: messages.filter((message) => !isInstruction(message)),
      stream,
      max_tokens: maxTokens,
    };
  },
  readEvent: read,
  readBody: read,
  finishes: new Map([
    ['end_turn', 'complete'],
    ['stop_sequence', 'complete'],
    ['tool_use', 'complete'],
    ['max_tokens', 'truncated'],
    ['model_context_window_exceeded', 'truncated'],
    ['refusal', 'filtered'],
    ['pause_turn', 'failed'],
    ['schema_enforcement_failed', 'failed'],
  ]),
};
