// Every format that loads with no configuration. `docs/traces.md` says which were tried on real files.

import type { TraceOptions } from '../../engine/scenario/trace.ts';
import { CANCELLED, SUCCEEDED, UNKNOWN_FAILURE } from './status-codes.ts';

export type TimeUnit = NonNullable<TraceOptions['timeUnit']>;

/** What a column can hold. A trace needs only `TRACE_ROLES`. */
export const ROLES = [
  'time',
  'inputTokens',
  'outputTokens',
  'status',
  'error',
  'cancelled',
  'kind',
  // An id that the attempts of one job share, and their number.
  'job',
  'attempt',
  // Moments, spelled as `time` is.
  'firstTokenTime',
  'endTime',
  // Durations. `generation` runs from the first token to the end, and the others from the start.
  'firstToken',
  'latency',
  'generation',
  // Parts of the input and of the output.
  'cachedTokens',
  'reasoningTokens',
  // How many users a benchmark had at once.
  'concurrency',
  'group',
] as const;
export type Role = (typeof ROLES)[number];
export const TRACE_ROLES = ROLES.slice(0, ROLES.indexOf('firstTokenTime'));

export interface Format {
  name: string;
  /** A file is of this format if it has a column for each of these. */
  marks: Role[];
  /** Each role's names. A row's value is in the first of them that it fills. */
  columns: Partial<Record<Role, string[]>>;
  /** Of moments that are numbers. */
  timeUnit?: TimeUnit;
  durationUnit?: TimeUnit;
  /** Which values of `kind` are calls to a model, in a file that holds other rows too. */
  calls?: RegExp;
  /** Values of `status` with a meaning of the format's own. */
  statuses?: Record<string, number>;
}

const COUNTED: Role[] = ['time', 'inputTokens', 'outputTokens'];
const attributes = (...names: string[]): string[] => names.map((name) => `attributes.${name}`);
const withUnits = (...names: string[]): string[] =>
  ['_ms', '_s', '_sec', '_seconds', '_us', '_ns', ''].flatMap((unit) => names.map((name) => name + unit));

/** For a file of no known format. Only the first of each role's names that the file has is read. */
export const PLAIN: Format = {
  name: 'plain',
  marks: [],
  columns: {
    time: withUnits(
      'start_time',
      'started_at',
      'start',
      'sent_at',
      'timestamp',
      'created_at',
      'time',
      'created',
      'ts',
    ),
    inputTokens: ['input_tokens', 'prompt_tokens', 'tokens_in', 'usage.input_tokens', 'usage.prompt_tokens'],
    outputTokens: [
      'output_tokens',
      'completion_tokens',
      'tokens_out',
      'usage.output_tokens',
      'usage.completion_tokens',
    ],
    status: ['status_code', 'http_status', 'status'],
    error: ['error_code', 'error.code', 'error.type', 'error.message', 'error'],
    job: [
      'job_id',
      'job',
      'idempotency_key',
      'request_id',
      'req_id',
      'x_request_id',
      'call_id',
      'correlation_id',
      'task_id',
      'id',
      'trace_id',
    ],
    attempt: [
      'attempt',
      'attempt_number',
      'attempt_num',
      'attempt_no',
      'attempt_index',
      'try',
      'retry',
      'retry_count',
      'retry_number',
      'retry_attempt',
      'retries',
      'x_stainless_retry_count',
    ],
    cachedTokens: [
      'cached_tokens',
      'cached_input_tokens',
      'usage.prompt_tokens_details.cached_tokens',
      'usage.input_tokens_details.cached_tokens',
    ],
    reasoningTokens: [
      'reasoning_tokens',
      'usage.completion_tokens_details.reasoning_tokens',
      'usage.output_tokens_details.reasoning_tokens',
    ],
    concurrency: ['concurrency', 'max_concurrency', 'num_concurrency', 'concurrent_users'],
    firstTokenTime: ['first_token_at'],
    endTime: withUnits('end_time', 'ended_at', 'finished_at', 'end'),
    firstToken: withUnits('ttft', 'time_to_first_token', 'first_token'),
    latency: withUnits('latency', 'duration', 'total_time', 'elapsed'),
  },
};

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
      status: ['finish_reason_normalized'],
      cancelled: ['cancelled'],
      cachedTokens: ['tokens_cached'],
      reasoningTokens: ['tokens_reasoning'],
      firstToken: ['time_to_first_token_ms'],
      // It can be less than the time to the first token, so it is taken not to include that.
      generation: ['generation_time_ms'],
    },
    durationUnit: 'ms',
  },
  {
    name: 'LLMPerf',
    marks: ['latency', 'outputTokens'],
    columns: {
      inputTokens: ['number_input_tokens'],
      outputTokens: ['number_output_tokens'],
      error: ['error_code'],
      firstToken: ['ttft_s'],
      latency: ['end_to_end_latency_s'],
    },
    durationUnit: 's',
  },
  {
    name: 'AIPerf',
    marks: ['time'],
    columns: {
      time: ['metadata.request_start_ns', 'metadata.timestamp_ns'],
      inputTokens: ['metrics.input_sequence_length.value'],
      outputTokens: ['metrics.output_sequence_length.value'],
      error: ['error.code', 'error.type'],
      reasoningTokens: ['metrics.reasoning_token_count.value'],
      firstToken: ['metrics.time_to_first_token.value', 'metrics.ttft.value'],
      latency: ['metrics.request_latency.value'],
    },
    timeUnit: 'ns',
    durationUnit: 'ms',
  },
  {
    name: 'OpenTelemetry',
    marks: ['time', 'kind'],
    columns: {
      time: ['startTimeUnixNano', 'start_time'],
      inputTokens: attributes('gen_ai.usage.input_tokens', 'gen_ai.usage.prompt_tokens'),
      outputTokens: attributes('gen_ai.usage.output_tokens', 'gen_ai.usage.completion_tokens'),
      status: ['status.code', 'status.status_code'],
      error: attributes('http.response.status_code', 'error.type'),
      kind: attributes(
        'gen_ai.operation.name',
        'gen_ai.request.model',
        'gen_ai.response.model',
        'gen_ai.usage.input_tokens',
        'gen_ai.usage.prompt_tokens',
      ),
      endTime: ['endTimeUnixNano', 'end_time'],
      firstToken: attributes('gen_ai.response.time_to_first_chunk'),
    },
    timeUnit: 'ns',
    durationUnit: 's',
    calls: /^(?!embeddings$|retrieval$|execute_tool$|\w+_(?:agent|workflow)$)./i,
    statuses: { 0: SUCCEEDED, 1: SUCCEEDED, 2: UNKNOWN_FAILURE },
  },
  {
    name: 'Helicone',
    marks: ['time'],
    columns: {
      time: ['request_created_at'],
      inputTokens: ['prompt_tokens'],
      outputTokens: ['completion_tokens'],
      status: ['response_status'],
      endTime: ['response_created_at'],
      firstToken: ['time_to_first_token'],
      latency: ['delay_ms'],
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
      status: ['level'],
      error: ['statusMessage'],
      kind: ['type'],
      firstTokenTime: ['completionStartTime'],
      endTime: ['endTime'],
      firstToken: ['timeToFirstToken'],
    },
    durationUnit: 's',
    calls: /^generation$/i,
  },
  {
    name: 'LiteLLM',
    marks: ['time', 'firstTokenTime'],
    columns: {
      time: ['startTime'],
      inputTokens: ['prompt_tokens'],
      outputTokens: ['completion_tokens'],
      status: ['status'],
      error: ['error_information.error_code', 'metadata.error_information.error_code'],
      kind: ['cache_hit'],
      firstTokenTime: ['completionStartTime'],
      endTime: ['endTime'],
    },
    // An answer from its own cache never reached the provider.
    calls: /^(?!true$)/i,
  },
];
