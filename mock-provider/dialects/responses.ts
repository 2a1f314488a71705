import * as z from 'zod';
import { check } from '../../lib/input/check.ts';
import { InputError } from '../../lib/input/errors.ts';
import { estimatedTokens } from '../../lib/limits/token-charge.ts';
import type { ServerDialect } from './dialect.ts';
import { openaiCommon } from './openai-common.ts';
import {
  checkRoles,
  chooseTool,
  content,
  type InputMessage,
  listOf,
  modelName,
  modelOf,
  preamble,
  textOf,
} from './request.ts';
import { earlierIn, FINISH_ERROR, ResponseEncoder, tokensOfItem } from './responses-encoder.ts';

const ROLES = ['system', 'developer', 'user', 'assistant'];
const ANSWER_ITEMS = ['function_call', 'reasoning', 'item_reference'];
const LEAST_OUTPUT_TOKENS = 16;

const item = z.object({
  type: z.string().optional(),
  id: z.string().nullish(),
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
  input: z.preprocess((input) => (typeof input === 'string' ? [{ content: input }] : input), listOf(item, 1)),
  previous_response_id: z.string().nullish(),
  tools: listOf(named).nullish(),
  tool_choice: z.union([z.string(), named]).nullish(),
  stream: z.boolean().nullish(),
  max_output_tokens: z.int().min(1).nullish(),
});

function entryOf({ type = 'message', id, role, name = '', ...said }: z.output<typeof item>): InputMessage {
  return {
    isAnswer: role === 'assistant' || ANSWER_ITEMS.includes(type),
    text: said.content + name + textOf(said.arguments) + textOf(said.output),
    tokens: type === 'item_reference' ? tokensOfItem(id ?? '') : undefined,
  };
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
    const { input, tools, tool_choice: choice, previous_response_id: previous } = request;
    const maxTokens = request.max_output_tokens ?? undefined;
    if (rules.strict) {
      checkRoles('input', input, ROLES);
      const problem = maxTokensProblem(maxTokens);
      if (problem) throw new InputError(problem);
    }
    const before = preamble(tools, request.instructions ?? '');
    return {
      model: modelOf(request.model, rules),
      entries: [...before, ...input.map(entryOf)],
      preambleTokens: estimatedTokens(before.map(({ text }) => `${text}\n`).join('').length),
      earlier: previous ? earlierIn(previous) : undefined,
      tools:
        typeof choice === 'string'
          ? chooseTool(tools ?? [], choice, undefined)
          : chooseTool(tools ?? [], undefined, choice?.name),
      stream: request.stream ?? false,
      maxTokens,
      includeUsage: true,
    };
  },
  maxTokensProblem,
  finishError: FINISH_ERROR,
  encoder: (head, output) => new ResponseEncoder(head, output),
  terminator: '',
  garbledEvent: 'event: response.output_text.delta\ndata: {"type":"response.output_text.delta","delta":\n\n',
};
