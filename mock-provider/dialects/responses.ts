import * as z from 'zod';
import { check } from '../../lib/input/check.ts';
import { InputError } from '../../lib/input/errors.ts';
import { estimatedTokens } from '../../lib/limits/token-charge.ts';
import type { ServerDialect } from './dialect.ts';
import { ignoredIn } from './ignored.ts';
import { openaiCommon } from './openai-common.ts';
import {
  checkRoles,
  checkToolResults,
  chooseTool,
  content,
  formatType,
  type InputMessage,
  listOf,
  modelName,
  modelOf,
  preamble,
  readFormat,
  type ToolIds,
  textOf,
} from './request.ts';
import { earlierIn, FINISH_ERROR, ResponseEncoder, tokensOfItem } from './responses-encoder.ts';

const ROLES = ['system', 'developer', 'user', 'assistant'];
const ANSWER_ITEMS = ['function_call', 'reasoning', 'item_reference'];
const LEAST_OUTPUT_TOKENS = 16;

const item = z.object({
  type: z.string().optional(),
  id: z.string().nullish(),
  call_id: z.unknown().optional(),
  role: z.string().optional(),
  content,
  name: z.string().optional(),
  arguments: z.unknown().optional(),
  output: z.unknown().optional(),
});
const named = z.looseObject({ name: z.string().optional() });
const requestBody = z.object({
  model: modelName,
  instructions: z.string().nullish(),
  input: z
    .preprocess((input) => (typeof input === 'string' ? [{ content: input }] : input), listOf(item).nullish())
    .optional(),
  previous_response_id: z.string().nullish(),
  tools: listOf(named).nullish(),
  tool_choice: z.union([z.string(), named]).nullish(),
  stream: z.boolean().nullish(),
  max_output_tokens: z.int().min(1).nullish(),
  text: z
    .object({ format: z.object({ type: formatType, schema: z.unknown().optional() }).nullish() })
    .nullish(),
});

function entryOf({ type = 'message', id, role, name = '', ...said }: z.output<typeof item>): InputMessage {
  return {
    isAnswer: role === 'assistant' || ANSWER_ITEMS.includes(type),
    text: said.content + name + textOf(said.arguments) + textOf(said.output),
    tokens: type === 'item_reference' ? tokensOfItem(id ?? '') : undefined,
  };
}

function toolIds({ type, call_id: id }: z.output<typeof item>): ToolIds {
  return type === 'function_call_output' ? { calls: [], results: [id] } : { calls: [id], results: [] };
}

function maxTokensProblem(maxTokens = LEAST_OUTPUT_TOKENS): string | undefined {
  return maxTokens < LEAST_OUTPUT_TOKENS
    ? `max_output_tokens: must be at least ${LEAST_OUTPUT_TOKENS}`
    : undefined;
}

export const responses: ServerDialect = {
  ...openaiCommon,
  parse(body, rules) {
    const request = check(requestBody, body);
    const { tools, tool_choice: choice, previous_response_id: previous, text } = request;
    const input = request.input ?? [];
    // A stored prompt or conversation, or a previous response, can be all of the input.
    const isStored = Boolean(previous || Object(body).conversation);
    if (input.length === 0 && !isStored && !Object(body).prompt) throw new InputError('input: is missing');
    const format = readFormat(text?.format?.type, text?.format?.schema, 'text.format');
    const maxTokens = request.max_output_tokens ?? undefined;
    if (rules.strict) {
      checkRoles('input', input, ROLES);
      if (!isStored && !input.some(({ type }) => type === 'item_reference'))
        checkToolResults('input', input.map(toolIds));
      const problem = maxTokensProblem(maxTokens);
      if (problem) throw new InputError(problem);
    }
    const before = preamble(tools, format, request.instructions ?? '');
    return {
      model: modelOf(request.model, rules),
      entries: [...before, ...input.map(entryOf)],
      preambleTokens: estimatedTokens(before.map((entry) => `${entry.text}\n`).join('').length),
      earlier: previous ? earlierIn(previous) : undefined,
      tools:
        typeof choice === 'string'
          ? chooseTool(tools ?? [], choice, undefined)
          : chooseTool(tools ?? [], undefined, choice?.name),
      stream: request.stream ?? false,
      maxTokens,
      includeUsage: true,
      format,
      ignored: ignoredIn(body, requestBody.shape, 'text'),
    };
  },
  maxTokensProblem,
  greets: true,
  finishError: FINISH_ERROR,
  encoder: (head, output) => new ResponseEncoder(head, output),
  terminator: '',
  garbledEvent: 'event: response.output_text.delta\ndata: {"type":"response.output_text.delta","delta":\n\n',
};
