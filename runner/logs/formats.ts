// Every format that loads with no configuration. `docs/fit.md` says which were tried on real files.

import type { TraceOptions } from '../../engine/scenario/trace.ts';
import { genaiBenchRows, guidellmRows, vllmRows } from './benchmarks.ts';
import type { Role } from './roles.ts';
import { CANCELLED, SUCCEEDED, UNKNOWN_FAILURE, UNREACHED } from './status-codes.ts';

export type TimeUnit = NonNullable<TraceOptions['timeUnit']>;

export interface Format {
  name: string;
  /** A file is of this format if it has a column for each of these. */
  marks: Role[];
  /** Each role's names, in order of preference. */
  columns: Partial<Record<Role, string[]>>;
  /** For a JSON document that holds all the rows: a key that it has, and how to take them out. */
  document?: { keys: string[]; rows(document: Record<string, unknown>, file: string): object[] };
  /** A column whose cells can be JSON text, which dotted names reach into. */
  jsonColumn?: string;
  /** How it writes that there is no value. */
  missing?: string;
  /** For a column of tokens, the columns that count what it leaves out. */
  leavesOut?: Record<string, string[]>;
  /** Whether the file's writer chose if cached and reasoning tokens are within the plain counts. */
  mayCountApart?: true;
  /** Of moments that are numbers. */
  timeUnit?: TimeUnit;
  durationUnit?: TimeUnit;
  /** Whether moments are to be trusted before durations. */
  prefersMoments?: true;
  /** From this date on, `generation` runs from the start. */
  generationIsLatencyFrom?: number;
  /** Which values of `kind` are chats, in a file that holds other rows too. */
  calls?: RegExp;
  /** Values of `status` and of `error` with a meaning of the format's own. */
  statuses?: Record<string, number>;
  errors?: [RegExp, number][];
}

const COUNTED: Role[] = ['time', 'inputTokens', 'outputTokens'];
const under = (parent: string, ...names: string[]): string[] => names.map((name) => `${parent}.${name}`);
const attributes = (...names: string[]): string[] => under('attributes', ...names);
const usageDetails = (...names: string[]): string[] => under('usageDetails', ...names);
const LANGFUSE_CACHED = usageDetails('input_cached_tokens', 'input_cache_read', 'cache_read_input_tokens');
const LANGFUSE_REASONING = usageDetails('output_reasoning_tokens', 'output_reasoning');
const LITELLM_ERROR = under('error_information', 'error_code', 'error_class', 'error_message');
const litellmUsage = (name: string): string[] =>
  ['metadata.usage_object', 'metadata.additional_usage_values', 'response.usage'].map(
    (at) => `${at}.${name}`,
  );

/** The first that fits a file is its format. */
export const FORMATS: Format[] = [
  {
    name: 'Azure',
    marks: COUNTED,
    columns: { time: ['TIMESTAMP'], inputTokens: ['ContextTokens'], outputTokens: ['GeneratedTokens'] },
  },
  {
    name: 'Mooncake',
    marks: COUNTED,
    columns: { time: ['timestamp'], inputTokens: ['input_length'], outputTokens: ['output_length'] },
    timeUnit: 'ms',
  },
  {
    name: 'BurstGPT',
    marks: COUNTED,
    columns: { time: ['Timestamp'], inputTokens: ['Request tokens'], outputTokens: ['Response tokens'] },
    timeUnit: 's',
  },
  {
    name: 'OpenRouter',
    marks: COUNTED,
    columns: {
      time: ['created_at'],
      inputTokens: ['tokens_prompt'],
      outputTokens: ['tokens_completion'],
      cachedTokens: ['tokens_cached'],
      reasoningTokens: ['tokens_reasoning'],
      status: ['finish_reason_normalized'],
      cancelled: ['cancelled'],
      target: ['model_permaslug'],
      firstToken: ['time_to_first_token_ms'],
      generation: ['generation_time_ms'],
    },
    durationUnit: 'ms',
    generationIsLatencyFrom: Date.UTC(2026, 0),
  },
  {
    name: 'LLMPerf',
    marks: ['latency', 'outputTokens'],
    columns: {
      inputTokens: ['number_input_tokens'],
      outputTokens: ['number_output_tokens'],
      error: ['error_code', 'error_msg'],
      firstToken: ['ttft_s'],
      latency: ['end_to_end_latency_s'],
    },
    durationUnit: 's',
    // The answer was served, but was shorter than asked for.
    errors: [[/^-100$/, SUCCEEDED]],
  },
  {
    name: 'AIPerf',
    marks: ['time'],
    columns: {
      time: ['metadata.request_start_ns', 'metadata.timestamp_ns'],
      inputTokens: ['metrics.input_sequence_length.value', 'metrics.error_isl.value'],
      outputTokens: ['metrics.output_sequence_length.value'],
      reasoningTokens: ['metrics.reasoning_token_count.value'],
      error: ['error.code', 'error.type', 'error.message'],
      cancelled: ['metadata.was_cancelled'],
      kind: ['metadata.benchmark_phase', 'metadata.credit_phase'],
      firstToken: ['metrics.time_to_first_token.value', 'metrics.ttft.value'],
      latency: ['metrics.request_latency.value'],
    },
    timeUnit: 'ns',
    durationUnit: 'ms',
    calls: /^(?!warmup$)/i,
  },
  {
    name: 'vllm bench serve',
    marks: ['firstToken', 'latency'],
    document: { keys: ['ttfts', 'mean_ttft_ms'], rows: vllmRows },
    columns: {
      time: ['start_times'],
      inputTokens: ['input_lens'],
      outputTokens: ['output_lens'],
      error: ['errors'],
      firstToken: ['ttfts'],
      latency: ['ttfts + itls'],
      concurrency: ['max_concurrency'],
    },
    timeUnit: 's',
    durationUnit: 's',
  },
  {
    name: 'guidellm',
    marks: ['status', 'latency'],
    document: { keys: ['benchmarks'], rows: guidellmRows },
    columns: {
      time: ['request_start_time'],
      inputTokens: ['prompt_tokens'],
      outputTokens: ['output_tokens'],
      cachedTokens: ['cached_tokens'],
      status: ['requests'],
      error: ['info.error', 'error'],
      firstToken: ['time_to_first_token_ms'],
      latency: ['request_latency'],
      concurrency: ['streams'],
    },
    timeUnit: 's',
    durationUnit: 's',
  },
  {
    name: 'genai-bench',
    marks: ['kind', 'latency'],
    document: { keys: ['individual_request_metrics'], rows: genaiBenchRows },
    columns: {
      inputTokens: ['num_input_tokens'],
      outputTokens: ['num_output_tokens'],
      error: ['error_code', 'error_message'],
      kind: ['iteration_type'],
      firstToken: ['ttft'],
      latency: ['e2e_latency'],
      concurrency: ['num_concurrency'],
    },
    durationUnit: 's',
    // Only its embedding and reranking tasks vary the size of a batch.
    calls: /^(?!batch_size$)/,
  },
  {
    name: 'OpenTelemetry',
    marks: ['time', 'kind'],
    columns: {
      time: ['startTimeUnixNano', 'start_time'],
      inputTokens: attributes('gen_ai.usage.input_tokens', 'gen_ai.usage.prompt_tokens'),
      outputTokens: attributes('gen_ai.usage.output_tokens', 'gen_ai.usage.completion_tokens'),
      cachedTokens: attributes(
        'gen_ai.usage.cache_read.input_tokens',
        'gen_ai.usage.cache_read_input_tokens',
        'ai.usage.cachedInputTokens',
      ),
      reasoningTokens: attributes('gen_ai.usage.reasoning.output_tokens', 'ai.usage.reasoningTokens'),
      status: ['status.code', 'status.status_code'],
      error: [
        ...attributes('http.response.status_code', 'error.type'),
        ...['status.message', 'status.description', 'events.exception.type', 'events.exception.message'],
      ],
      kind: attributes(
        'gen_ai.operation.name',
        'gen_ai.request.model',
        'gen_ai.response.model',
        'gen_ai.usage.input_tokens',
        'gen_ai.usage.prompt_tokens',
      ),
      target: attributes('gen_ai.request.model', 'llm.request.type'),
      job: ['parentSpanId', 'parent_id'],
      endTime: ['endTimeUnixNano', 'end_time'],
      firstToken: attributes('gen_ai.response.time_to_first_chunk', 'ai.response.msToFirstChunk'),
    },
    mayCountApart: true,
    timeUnit: 'ns',
    durationUnit: 's',
    calls: /^(?!embeddings$|retrieval$|execute_tool$|\w+_(?:agent|workflow)$)./i,
    statuses: { 0: SUCCEEDED, 1: SUCCEEDED, 2: UNKNOWN_FAILURE },
  },
  {
    name: 'Envoy AI Gateway',
    marks: ['time', 'inputTokens', 'status', 'latency'],
    columns: {
      time: ['start_time'],
      inputTokens: ['gen_ai.usage.input_tokens'],
      outputTokens: ['gen_ai.usage.output_tokens'],
      status: ['response_code'],
      error: ['response_flags'],
      kind: ['mcp.method.name'],
      target: ['x-envoy-origin-path', 'gen_ai.request.model'],
      job: ['x-request-id'],
      firstToken: ['token_latency_ttft'],
      latency: ['duration'],
    },
    missing: '-',
    durationUnit: 'ms',
    calls: /^$/,
    // Envoy itself answers 503 where it found no host or could not connect. DC means that the client left.
    errors: [
      [/\b(?:DF|UF|UH)\b/, UNREACHED],
      [/\bDC\b/, CANCELLED],
    ],
  },
  {
    name: 'Helicone',
    marks: ['time'],
    columns: {
      time: ['request_created_at'],
      inputTokens: ['prompt_tokens'],
      outputTokens: ['completion_tokens'],
      cachedTokens: ['prompt_cache_read_tokens'],
      reasoningTokens: ['reasoning_tokens'],
      status: ['response_status', 'status'],
      target: ['request_path', 'target_url', 'model', 'request_model'],
      cacheHit: ['cache_reference_id'],
      endTime: ['response_created_at'],
      firstToken: ['time_to_first_token'],
      latency: ['delay_ms', 'latency'],
    },
    missing: '-1',
    leavesOut: {
      prompt_tokens: ['prompt_cache_read_tokens', 'prompt_cache_write_tokens', 'prompt_audio_tokens'],
      completion_tokens: ['reasoning_tokens', 'completion_audio_tokens'],
    },
    durationUnit: 'ms',
    statuses: { '-3': CANCELLED },
  },
  {
    name: 'Langfuse',
    marks: ['time', 'status', 'kind'],
    columns: {
      time: ['startTime'],
      inputTokens: ['usageDetails.input', 'usage.input', 'inputUsage', 'promptTokens'],
      outputTokens: ['usageDetails.output', 'usage.output', 'outputUsage', 'completionTokens'],
      cachedTokens: LANGFUSE_CACHED,
      reasoningTokens: LANGFUSE_REASONING,
      status: ['level'],
      error: ['statusMessage'],
      kind: ['type'],
      target: ['model', 'providedModelName'],
      job: ['parentObservationId', 'traceId'],
      firstTokenTime: ['completionStartTime'],
      endTime: ['endTime'],
      firstToken: ['timeToFirstToken'],
    },
    jsonColumn: 'usageDetails',
    leavesOut: {
      'usageDetails.input': [
        ...LANGFUSE_CACHED,
        ...usageDetails('input_cache_creation', 'input_cache_write_tokens', 'cache_creation_input_tokens'),
        ...usageDetails('input_audio_tokens', 'input_audio', 'input_text_tokens', 'input_image_tokens'),
      ],
      'usageDetails.output': [
        ...LANGFUSE_REASONING,
        ...usageDetails('output_audio_tokens', 'output_audio', 'output_text_tokens'),
        ...usageDetails('output_accepted_prediction_tokens', 'output_rejected_prediction_tokens'),
      ],
    },
    durationUnit: 's',
    // Its durations are in seconds or in milliseconds, by the age of the export.
    prefersMoments: true,
    calls: /^generation$/i,
  },
  {
    name: 'LiteLLM',
    marks: ['time', 'firstTokenTime'],
    columns: {
      time: ['startTime'],
      inputTokens: ['prompt_tokens'],
      outputTokens: ['completion_tokens'],
      cachedTokens: litellmUsage('prompt_tokens_details.cached_tokens'),
      reasoningTokens: litellmUsage('completion_tokens_details.reasoning_tokens'),
      status: ['status', 'metadata.status'],
      error: [...LITELLM_ERROR, ...under('metadata', ...LITELLM_ERROR), 'error_str'],
      kind: ['call_type'],
      target: ['model'],
      cacheHit: ['cache_hit'],
      job: ['request_id', 'id', 'trace_id', 'session_id'],
      firstTokenTime: ['completionStartTime'],
      endTime: ['endTime'],
    },
    jsonColumn: 'metadata',
    // A failure can have no type.
    calls: /^$|completion|responses|(?:anthropic_|\/)messages$|generate_content|pass_?through/i,
  },
];
