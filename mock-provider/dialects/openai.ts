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
import { ignoredIn } from './ignored.ts';
import { DONE, errorAfter200, openaiCommon } from './openai-common.ts';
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
} from './request.ts';

const ROLES = ['system', 'developer', 'user', 'assistant', 'tool', 'function'];
const REASONS: Record<FinishReason, string> = {
  stop: 'stop',
  length: 'length',
  filter: 'content_filter',
  refusal: 'stop',
  'finish-error': 'error',
  abort: 'abort',
};

const call = z.object({
  id: z.unknown().optional(),
  function: z.object({ name: z.string(), arguments: z.string() }).optional(),
});
const named = z.looseObject({ function: z.looseObject({ name: z.string() }).optional() });
const requestBody = z.object({
  model: modelName,
  messages: listOf(
    z.object({
      role: z.string(),
      content,
      tool_calls: listOf(call).nullish(),
      tool_call_id: z.unknown().optional(),
    }),
    1,
  ),
  tools: listOf(named).nullish(),
  tool_choice: z.union([z.string(), named]).nullish(),
  stream: z.boolean().nullish(),
  stream_options: z.object({ include_usage: z.boolean().optional() }).nullish(),
  max_tokens: z.int().min(1).nullish(),
  max_completion_tokens: z.int().min(1).nullish(),
  response_format: z
    .object({ type: formatType, json_schema: z.object({ schema: z.unknown().optional() }).nullish() })
    .nullish(),
  stop: stopSequences,
  n: z.int().min(1).max(128).nullish(),
});

class ChatEncoder implements Encoder {
  /** A chunk up to its `choices`. Chunks are put together as text, which is several times faster. */
  private readonly start: string;
  private readonly choices: number;
  private hasThought = false;

  constructor(
    private readonly head: Head,
    private readonly output: Output,
  ) {
    this.choices = head.request.choices ?? 1;
    this.start = `data: {"id":"chatcmpl-${head.id}","object":"chat.completion.chunk","created":${Math.floor(head.date / 1000)},"model":${JSON.stringify(head.request.model)},"choices":`;
  }

  whole(finish: FinishReason): object {
    const { id, date, request } = this.head;
    const choices: object[] = [];
    for (let index = 0; index < this.choices; index++)
      choices.push({
        index,
        message: this.message(finish, index),
        logprobs: null,
        finish_reason: this.reason(finish),
      });
    return {
      id: `chatcmpl-${id}`,
      object: 'chat.completion',
      created: Math.floor(date / 1000),
      model: request.model,
      choices,
      usage: this.usage(),
    };
  }

  /** OpenAI's own chat completions show no reasoning. This is how DeepSeek, vLLM and llama.cpp send it. */
  thoughts(quoted: string[]): string {
    let events = this.hasThought ? '' : this.chunk('{"role":"assistant"}');
    this.hasThought = true;
    for (const piece of quoted) events += this.chunk(`{"reasoning_content":${piece}}`);
    return events;
  }

  opening(): string {
    if (!this.output.tool) return this.chunk('{"role":"assistant","content":""}');
    return Array.from({ length: this.choices }, (_, choice) => {
      const calls = [{ index: 0, ...this.toolCall('', choice) }];
      return this.chunkFor(
        choice,
        JSON.stringify({ role: 'assistant', content: null, tool_calls: calls }),
        'null',
      );
    }).join('');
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

  private message(finish: FinishReason, choice: number): object {
    const { tool, content: text, reasoning } = this.output;
    const said = this.head.contentParts ? [{ type: 'text', text }] : text;
    return {
      role: 'assistant',
      content: tool ? null : said,
      tool_calls: tool ? [this.toolCall(text, choice)] : undefined,
      reasoning_content: reasoning || undefined,
      refusal: finish === 'refusal' ? DECLINED : null,
    };
  }

  private delta(piece: string): string {
    if (this.output.tool) return `{"tool_calls":[{"index":0,"function":{"arguments":${piece}}}]}`;
    return this.head.contentParts ? `{"content":[{"type":"text","text":${piece}}]}` : `{"content":${piece}}`;
  }

  /** Every choice says the same. */
  private chunk(delta: string, reason = 'null'): string {
    let events = '';
    for (let choice = 0; choice < this.choices; choice++) events += this.chunkFor(choice, delta, reason);
    return events;
  }

  private chunkFor(choice: number, delta: string, reason: string): string {
    const usage = this.head.request.includeUsage ? ',"usage":null' : '';
    return `${this.start}[{"index":${choice},"delta":${delta},"finish_reason":${reason}}]${usage}}\n\n`;
  }

  private reason(finish: FinishReason): string {
    return finish === 'stop' && this.output.tool ? 'tool_calls' : REASONS[finish];
  }

  private toolCall(json: string, choice: number): object {
    return {
      id: `call_${this.head.id}${choice > 0 ? `_${choice}` : ''}`,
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
    const { messages, tools, tool_choice: choice, response_format: wanted } = request;
    const format = readFormat(wanted?.type, wanted?.json_schema?.schema, 'response_format');
    if (rules.strict) {
      checkRoles('messages', messages, ROLES);
      checkToolResults(
        'messages',
        messages.map(({ role, tool_calls: calls, tool_call_id: id }) => ({
          calls: calls?.map((each) => each.id) ?? [],
          results: role === 'tool' ? [id] : [],
        })),
      );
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
      entries: [...preamble(tools, format), ...history],
      tools:
        typeof choice === 'string'
          ? chooseTool(functions, choice, undefined)
          : chooseTool(functions, undefined, choice?.function?.name),
      stream: request.stream ?? false,
      maxTokens: request.max_completion_tokens ?? request.max_tokens ?? undefined,
      includeUsage: request.stream_options?.include_usage ?? false,
      format,
      stop: request.stop,
      choices: request.n ?? undefined,
      ignored: [...ignoredIn(body, requestBody.shape), ...(format && request.stop ? ['stop'] : [])],
    };
  },
  encoder: (head, output) => new ChatEncoder(head, output),
  terminator: DONE,
  garbledEvent: 'data: {"choices":[{"delta":\n\n',
};
