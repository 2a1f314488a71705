import * as z from 'zod';
import { check } from '../../lib/input/check.ts';
import { InputError } from '../../lib/input/errors.ts';
import type { Refusal } from '../refusal.ts';
import {
  DECLINED,
  type Encoder,
  type FinishReason,
  type Head,
  type Output,
  type ServerDialect,
} from './dialect.ts';
import { DONE, errorAfter200, openaiCommon } from './openai-common.ts';
import { checkRoles, chooseTool, content, listOf, modelName, modelOf, preamble } from './request.ts';

const ROLES = ['system', 'developer', 'user', 'assistant', 'tool', 'function'];
const REASONS: Record<FinishReason, string> = {
  stop: 'stop',
  length: 'length',
  filter: 'content_filter',
  refusal: 'stop',
  'finish-error': 'error',
  abort: 'abort',
};

const call = z.object({ function: z.object({ name: z.string(), arguments: z.string() }).optional() });
const named = z.looseObject({ function: z.looseObject({ name: z.string() }).optional() });
const requestBody = z.object({
  model: modelName,
  messages: listOf(z.object({ role: z.string(), content, tool_calls: listOf(call).nullish() }), 1),
  tools: listOf(named).nullish(),
  tool_choice: z.union([z.string(), named]).nullish(),
  stream: z.boolean().nullish(),
  stream_options: z.object({ include_usage: z.boolean().optional() }).nullish(),
  max_tokens: z.int().min(1).nullish(),
  max_completion_tokens: z.int().min(1).nullish(),
});

class ChatEncoder implements Encoder {
  /** A chunk up to its `choices`. Chunks are put together as text, which is several times faster. */
  private readonly start: string;

  constructor(
    private readonly head: Head,
    private readonly output: Output,
  ) {
    this.start = `data: {"id":"chatcmpl-${head.id}","object":"chat.completion.chunk","created":${Math.floor(head.date / 1000)},"model":${JSON.stringify(head.request.model)},"choices":`;
  }

  whole(finish: FinishReason): object {
    const { id, date, request } = this.head;
    const { tool, content: text } = this.output;
    const said = tool
      ? { content: null, tool_calls: [this.toolCall(text)] }
      : { content: this.head.contentParts ? [{ type: 'text', text }] : text };
    const message = { role: 'assistant', ...said, refusal: finish === 'refusal' ? DECLINED : null };
    return {
      id: `chatcmpl-${id}`,
      object: 'chat.completion',
      created: Math.floor(date / 1000),
      model: request.model,
      choices: [{ index: 0, message, logprobs: null, finish_reason: this.reason(finish) }],
      usage: this.usage(),
    };
  }

  opening(): string {
    if (!this.output.tool) return this.chunk('{"role":"assistant","content":""}');
    const calls = [{ index: 0, ...this.toolCall('') }];
    return this.chunk(JSON.stringify({ role: 'assistant', content: null, tool_calls: calls }));
  }

  pieces(quoted: string[]): string {
    let events = '';
    for (const piece of quoted) events += this.chunk(this.delta(piece));
    return events;
  }

  closing(finish: FinishReason): string {
    return (
      (finish === 'refusal' ? this.chunk(JSON.stringify({ refusal: DECLINED })) : '') +
      this.chunk('{}', `"${this.reason(finish)}"`) +
      (this.head.request.includeUsage ? `${this.start}[],"usage":${JSON.stringify(this.usage())}}\n\n` : '')
    );
  }

  error(refusal: Refusal): string {
    return `data: ${JSON.stringify({ error: errorAfter200(refusal) })}\n\n`;
  }

  private delta(piece: string): string {
    if (this.output.tool) return `{"tool_calls":[{"index":0,"function":{"arguments":${piece}}}]}`;
    return this.head.contentParts ? `{"content":[{"type":"text","text":${piece}}]}` : `{"content":${piece}}`;
  }

  private chunk(delta: string, reason = 'null'): string {
    const usage = this.head.request.includeUsage ? ',"usage":null' : '';
    return `${this.start}[{"index":0,"delta":${delta},"finish_reason":${reason}}]${usage}}\n\n`;
  }

  private reason(finish: FinishReason): string {
    return finish === 'stop' && this.output.tool ? 'tool_calls' : REASONS[finish];
  }

  private toolCall(json: string): object {
    return {
      id: `call_${this.head.id}`,
      type: 'function',
      function: { name: this.output.tool, arguments: json },
    };
  }

  private usage(): object {
    const { inputTokens, outputTokens, cachedTokens, reasoningTokens } = this.output;
    return {
      prompt_tokens: inputTokens,
      completion_tokens: outputTokens,
      total_tokens: inputTokens + outputTokens,
      prompt_tokens_details: cachedTokens ? { cached_tokens: cachedTokens } : undefined,
      completion_tokens_details: reasoningTokens ? { reasoning_tokens: reasoningTokens } : undefined,
    };
  }
}

export const openai: ServerDialect = {
  ...openaiCommon,
  parse(body, rules) {
    const request = check(requestBody, body);
    const { messages, tools, tool_choice: choice } = request;
    if (rules.strict) {
      checkRoles('messages', messages, ROLES);
      if (request.stream_options && !request.stream)
        throw new InputError('stream_options: needs stream: true');
    }
    const history = messages.map(({ role, content: text, tool_calls: calls }) => ({
      isAnswer: role === 'assistant',
      text: text + (calls?.map((each) => Object.values(each.function ?? {}).join('')).join('') ?? ''),
    }));
    const functions = tools?.map((tool): { name?: string } => tool.function ?? {}) ?? [];
    return {
      model: modelOf(request.model, rules),
      entries: [...preamble(tools), ...history],
      tools:
        typeof choice === 'string'
          ? chooseTool(functions, choice, undefined)
          : chooseTool(functions, undefined, choice?.function?.name),
      stream: request.stream ?? false,
      maxTokens: request.max_completion_tokens ?? request.max_tokens ?? undefined,
      includeUsage: request.stream_options?.include_usage ?? false,
    };
  },
  encoder: (head, output) => new ChatEncoder(head, output),
  terminator: DONE,
  garbledEvent: 'data: {"choices":[{"delta":\n\n',
};
