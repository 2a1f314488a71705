// What the dialects' requests have in common, once they are read.

import * as z from 'zod';
import { InputError } from '../../lib/input/errors.ts';
import { isObject } from '../../lib/input/values.ts';

export interface InputMessage {
  isAnswer: boolean;
  /** All that is billed of it: text, tool calls and tool results. */
  text: string;
  /** The size of an entry that is only referred to. */
  tokens?: number;
}

export interface Tools {
  /** The tool that a call would name. */
  name: string;
  parameters: unknown;
  required: boolean;
}

/** The JSON Schema of a structured answer, as JSON, and where the request has it. */
export interface AnswerFormat {
  schema: string;
  place: string;
  /** A schema that the request gives is billed as input. */
  isGiven: boolean;
}

export interface ParsedRequest {
  model: string;
  /** The tools' definitions, the instructions and the messages, in the order in which a model reads them. */
  entries: InputMessage[];
  /** The conversation that it goes on with, if it names one instead of sending it again. */
  earlier?: { scriptId: number | undefined; turns: number; tokens: number };
  /** The size of the tools' definitions and the instructions, which a request that goes on does not inherit. */
  preambleTokens?: number;
  /** Undefined if no tool may be called. */
  tools?: Tools;
  stream: boolean;
  maxTokens: number | undefined;
  includeUsage: boolean;
  format?: AnswerFormat;
  /** Sequences that end the answer. Undefined if there are none. */
  stop?: string[];
  /** Where it asks for caching, if the provider needs to be asked. */
  breakpoints?: number[];
  /** How many answers are asked for. */
  choices?: number;
  /** The body that a side call gets in place of an answer. */
  reply?(inputTokens: number): object;
  /** The parameters that would change the answer or the bill, but do not here. */
  ignored?: string[];
}

export interface Rules {
  /** Whether to refuse all that the real API refuses, and not only what cannot be answered. */
  strict: boolean;
  /** The model that the URL names. */
  deployment?: string;
  header(name: string): string | undefined;
}

export const DEFAULT_MODEL = 'tidegauge';
const MOST_ENTRIES = 10_000;

export const modelName = z.string().max(256).optional();

/** The length is checked first, because listing the problems of millions of entries takes seconds. */
export function listOf<Item extends z.ZodType>(item: Item, least = 0) {
  return z.array(z.unknown()).min(least).max(MOST_ENTRIES).pipe(z.array(item));
}

export const stopSequences = z
  .preprocess(
    (given) => (typeof given === 'string' ? [given] : given),
    listOf(z.string().max(1000)).nullish(),
  )
  .transform((given) => (given?.some(Boolean) ? given.filter(Boolean) : undefined))
  .optional();

export const formatType = z.enum(['text', 'json_object', 'json_schema']);
const ANY_OBJECT = '{"properties":{"answer":{"type":"string"}},"required":["answer"]}';

export function readFormat(
  type: z.output<typeof formatType> | undefined,
  schema: unknown,
  place: string,
): AnswerFormat | undefined {
  if (type === undefined || type === 'text') return undefined;
  if (type === 'json_object') return { schema: ANY_OBJECT, place, isGiven: false };
  if (!isObject(schema)) throw new InputError(`${place}: needs a schema, as an object`);
  return { schema: asJson(schema), place, isGiven: true };
}

export const content = z
  .union([z.string(), z.array(z.unknown())])
  .nullish()
  .transform((given) => textOf(given));

/** Text, tool calls and tool results count. An image or a file passes unread. */
export function textOf(given: unknown, isNested = false): string {
  if (!Array.isArray(given)) return typeof given === 'string' ? given : '';
  return given
    .map((part) => {
      const { type, text, name, input, content: result } = Object(part);
      if (type === 'tool_use') return textOf(name) + asJson(input);
      if (type === 'tool_result' && !isNested) return textOf(result, true);
      return typeof text === 'string' ? text : '';
    })
    .join(' ');
}

/** The limit is our own, because the depth at which `JSON.stringify` gives up differs between versions of Node. */
const DEEPEST_JSON = 500;

export function asJson(value: unknown): string {
  if (isDeeperThan(DEEPEST_JSON, value))
    throw new InputError('A schema, a tool or its input is nested too deeply.');
  return JSON.stringify(value) ?? '';
}

function isDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => isDeeperThan(levels - 1, inner));
}

/** The entries that stand before the messages. */
export function preamble(
  tools: unknown[] | null | undefined,
  format: AnswerFormat | undefined,
  instructions = '',
): InputMessage[] {
  return [tools?.length ? asJson(tools) : '', format?.isGiven ? format.schema : '', instructions]
    .filter(Boolean)
    .map((text) => ({ isAnswer: false, text }));
}

export function modelOf(model: string | undefined, { strict, deployment }: Rules): string {
  const named = deployment ?? model;
  if (strict && !named) throw new InputError('model: is missing');
  return named ?? DEFAULT_MODEL;
}

export function checkRoles(key: string, messages: { role?: string }[], known: string[]): void {
  const index = messages.findIndex(({ role }) => role !== undefined && !known.includes(role));
  if (index >= 0) throw new InputError(`${key}[${index}].role: must be one of ${known.join(', ')}`);
}

/** The ids of the tool calls that one entry makes, and of those that it gives results for. */
export interface ToolIds {
  calls: unknown[];
  results: unknown[];
}

export function checkToolResults(key: string, entries: ToolIds[]): void {
  const called = new Set<unknown>();
  for (const [index, { calls, results }] of entries.entries()) {
    if (!results.every((id) => called.has(id)))
      throw new InputError(`${key}[${index}]: is the result of a tool call that no earlier message makes`);
    for (const id of calls) called.add(id);
  }
}

/** `mode` is the request's choice in OpenAI's words, and `name` the tool that it insists on. */
export function chooseTool(
  offered: { name?: string; parameters?: unknown }[],
  mode: string | undefined,
  name: string | undefined,
): Tools | undefined {
  const required = mode === 'required' || name !== undefined;
  const tool = offered.find((each) => each.name !== undefined && each.name === (name ?? each.name));
  if (required && (name ? !tool : offered.length === 0))
    throw new InputError('tool_choice: asks for a tool that is not among tools');
  if (mode === 'none' || tool?.name === undefined) return undefined;
  return { name: tool.name, parameters: tool.parameters, required };
}
