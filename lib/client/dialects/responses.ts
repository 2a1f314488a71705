import * as z from 'zod';
import {
  type ClientDialect,
  count,
  hasRefusal,
  type ParsedPart,
  parts,
  type ToolCallPart,
  textOf,
} from './dialect.ts';
import { openai } from './openai.ts';

const item = z.object({
  type: z.string().optional(),
  content: parts.nullish(),
  call_id: z.string().nullish(),
  name: z.string().nullish(),
  arguments: z.unknown().optional(),
});
const response = z.object({
  status: z.string().nullish(),
  error: z.unknown().optional(),
  incomplete_details: z.object({ reason: z.string().nullish() }).nullish(),
  output: z.array(item).nullish(),
  usage: z
    .object({
      input_tokens: count,
      output_tokens: count,
      input_tokens_details: z.object({ cached_tokens: count }).nullish(),
    })
    .nullish(),
});
const event = z.looseObject({ type: z.string().optional(), output_index: z.number().optional() });

const ENDINGS = new Map<unknown, string>([
  ['response.completed', 'completed'],
  ['response.incomplete', 'incomplete'],
  ['response.failed', 'failed'],
]);

function toolCallIn(
  { type, call_id, name, arguments: json }: z.output<typeof item>,
  index: number,
): ToolCallPart[] {
  return type === 'function_call'
    ? [{ index, id: call_id, name, arguments: z.string().nullish().parse(json), isWhole: true }]
    : [];
}

function readResponse(value: unknown, statusOfEvent?: string): ParsedPart {
  const { status, error, incomplete_details, output, usage } = response.parse(value);
  const content = output?.flatMap((item) => item.content ?? []) ?? [];
  return {
    text: textOf(content),
    toolCalls: output?.flatMap(toolCallIn),
    reason: incomplete_details?.reason ?? status ?? statusOfEvent,
    declined: hasRefusal(content),
    error,
    usage: usage
      ? {
          inputTokens: usage.input_tokens,
          outputTokens: usage.output_tokens,
          cachedTokens: usage.input_tokens_details?.cached_tokens,
        }
      : undefined,
  };
}

function readEvent(data: string): ParsedPart {
  if (data.trim() === '[DONE]') return { terminated: true };
  const fields = event.parse(JSON.parse(data));
  const { type, error, output_index: index = 0 } = fields;
  if (type === 'response.output_text.delta') return { text: z.string().parse(fields.delta) };
  if (type === 'response.output_item.added' || type === 'response.output_item.done')
    return { toolCalls: toolCallIn(item.parse(fields.item ?? {}), index) };
  if (type === 'response.function_call_arguments.delta')
    return { toolCalls: [{ index, arguments: z.string().parse(fields.delta) }] };
  // The specification's error event is flat, but the service also nests it.
  if (error || type === 'error') return { error: error || fields };
  const ending = ENDINGS.get(type);
  // The last event repeats all that has been streamed.
  if (ending) return { ...readResponse(fields.response, ending), text: '', terminated: true };
  return {
    declined: type === 'response.refusal.delta',
    keepAlive: type === 'keepalive',
    reasoning: type?.startsWith('response.reasoning'),
  };
}

export const responses: ClientDialect = {
  url: (baseURL) => `${baseURL}/responses`,
  headers: openai.headers,
  // Unlike the other two APIs, this one stores each answer unless it is told not to.
  body: ({ messages, stream, maxTokens }, { model }) => ({
    model,
    input: messages,
    stream,
    store: false,
    max_output_tokens: maxTokens,
  }),
  readEvent,
  readBody: (body) => readResponse(JSON.parse(body)),
  finishes: new Map([
    ['completed', 'complete'],
    ['max_output_tokens', 'truncated'],
    ['content_filter', 'filtered'],
    ['incomplete', 'failed'],
    ['failed', 'failed'],
    ['cancelled', 'failed'],
    ['in_progress', 'failed'],
    ['queued', 'failed'],
  ]),
};
