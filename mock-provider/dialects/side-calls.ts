// The calls that an application makes beside its questions: for embeddings, and to count tokens.

import * as z from 'zod';
import { check } from '../../lib/input/check.ts';
import { InputError } from '../../lib/input/errors.ts';
import { isObject } from '../../lib/input/values.ts';
import { estimatedTokens } from '../../lib/limits/token-charge.ts';
import { Streams } from '../../lib/time/random.ts';
import { fingerprint } from '../wire/fingerprint.ts';
import type { ServerDialect } from './dialect.ts';
import { ignoredIn } from './ignored.ts';
import { openai } from './openai.ts';
import { modelName, modelOf, type ParsedRequest, type Rules } from './request.ts';

/** OpenAI's limits. */
const MOST_INPUTS = 2048;
const MOST_TOKENS_AN_INPUT = 8192;
const MOST_TOKENS = 300_000;
const MOST_DIMENSIONS = 4096;

const isTokens = (input: unknown): input is number[] =>
  Array.isArray(input) && input.length > 0 && input.every(Number.isInteger);
const oneInput = z.custom<string | number[]>(
  (input) => (typeof input === 'string' && input !== '') || isTokens(input),
  'must be text or a list of tokens, and not empty',
);
const embeddingBody = z.object({
  model: modelName,
  input: z.preprocess(
    (input) => (typeof input === 'string' || isTokens(input) ? [input] : input),
    z.array(z.unknown()).min(1).max(MOST_INPUTS).pipe(z.array(oneInput)),
  ),
  dimensions: z.int().min(1).max(MOST_DIMENSIONS).nullish(),
  encoding_format: z.enum(['float', 'base64']).nullish(),
});

export const embeddings: ServerDialect = { ...openai, side: 'embedding', parse: parseEmbedding };

function parseEmbedding(body: unknown, rules: Rules): ParsedRequest {
  const request = check(embeddingBody, body);
  const { input, encoding_format: format } = request;
  const model = modelOf(request.model, rules);
  const dimensions = request.dimensions ?? (model.endsWith('-3-large') ? 3072 : 1536);
  if (rules.strict)
    checkSizes(input.map((each) => (typeof each === 'string' ? estimatedTokens(each.length) : each.length)));
  const texts = input.filter((each) => typeof each === 'string');
  const tokens = input.reduce((sum, each) => sum + (typeof each === 'string' ? 0 : each.length), 0);
  const reply = (inputTokens: number): object => ({
    object: 'list',
    model,
    data: input.map((each, index) => {
      const vector = unitVector(String(each), dimensions);
      return { object: 'embedding', index, embedding: format === 'base64' ? inBase64(vector) : [...vector] };
    }),
    usage: { prompt_tokens: inputTokens, total_tokens: inputTokens },
  });
  return {
    model,
    entries: [{ isAnswer: false, text: texts.join('\n'), tokens }],
    stream: false,
    maxTokens: undefined,
    includeUsage: true,
    reply,
    ignored: ignoredIn({ ...Object(body), tools: undefined }, embeddingBody.shape),
  };
}

function checkSizes(sizes: number[]): void {
  const index = sizes.findIndex((tokens) => tokens > MOST_TOKENS_AN_INPUT);
  if (index >= 0)
    throw new InputError(
      `input[${index}]: is over the maximum context length of ${MOST_TOKENS_AN_INPUT} tokens`,
    );
  if (sizes.reduce((a, b) => a + b) > MOST_TOKENS)
    throw new InputError(`input: has over ${MOST_TOKENS} tokens in all`);
}

/** The same for the same text, but with no meaning: similar texts are no nearer than others. */
function unitVector(text: string, dimensions: number): Float32Array {
  const random = Streams.fromSeed(0).for(fingerprint(text)).random();
  const vector = new Float32Array(dimensions).map(() => random() - 0.5);
  const length = Math.sqrt(vector.reduce((sum, each) => sum + each * each, 0));
  return vector.map((each) => each / length);
}

function inBase64(vector: Float32Array): string {
  const bytes = new DataView(new ArrayBuffer(vector.byteLength));
  for (let index = 0; index < vector.length; index++)
    bytes.setFloat32(4 * index, vector[index] as number, true);
  return btoa(Reflect.apply(String.fromCharCode, undefined, new Uint8Array(bytes.buffer)));
}

/** Reads a request as the dialect would, to say what its input would be billed as. `fields` go in the reply. */
export function counting(dialect: ServerDialect, fields: object = {}): ServerDialect {
  const parse: ServerDialect['parse'] = (body, rules) => {
    const { model, entries, earlier } = dialect.parse(
      isObject(body) ? { max_tokens: 1, ...body } : body,
      rules,
    );
    const reply = (inputTokens: number): object => ({ ...fields, input_tokens: inputTokens });
    return {
      model,
      entries,
      earlier,
      stream: false,
      maxTokens: undefined,
      includeUsage: true,
      reply,
    };
  };
  return { ...dialect, side: 'count', parse };
}
