// The obvious names, for a file of no known format.

import type { Format } from './formats.ts';

const names = (list: string): string[] => list.trim().split(/\s+/);
const UNITS = names('_ms _s _sec _secs _seconds _us _ns');
const withUnits = (list: string, units = [...UNITS, '']): string[] =>
  units.flatMap((unit) => names(list).map((name) => name + unit));
const ANTHROPIC_CACHE = names('cache_read_input_tokens cache_creation_input_tokens');

export const PLAIN: Format = {
  name: 'plain',
  marks: [],
  columns: {
    time: [
      ...withUnits('start_time started_at start sent_at timestamp created_at time created ts'),
      ...names(
        'request_start_time request_start requested_at @timestamp datetime time_utc timestamp_utc date',
      ),
    ],
    date: names('date start_date day'),
    inputTokens: names(`input_tokens prompt_tokens tokens_in usage.input_tokens usage.prompt_tokens
      input_token_count prompt_token_count num_input_tokens num_prompt_tokens tokens_input tokens_prompt in_tokens
      input_len prompt_len gen_ai.usage.input_tokens usage_metadata.prompt_token_count input.input_token_count`),
    outputTokens:
      names(`output_tokens completion_tokens tokens_out usage.output_tokens usage.completion_tokens
      output_token_count completion_token_count num_output_tokens num_completion_tokens tokens_output
      tokens_completion out_tokens generated_tokens output_len gen_ai.usage.output_tokens candidates_token_count
      usage_metadata.candidates_token_count output.output_token_count`),
    cachedTokens:
      names(`cached_tokens cached_input_tokens tokens_cached cache_read_tokens cache_read_input_tokens
      usage.cache_read_input_tokens usage.prompt_tokens_details.cached_tokens
      usage.input_tokens_details.cached_tokens usage_metadata.cached_content_token_count`),
    reasoningTokens: names(`reasoning_tokens tokens_reasoning thinking_tokens thoughts_token_count
      usage.completion_tokens_details.reasoning_tokens usage.output_tokens_details.reasoning_tokens
      usage_metadata.thoughts_token_count`),
    status: names(`status_code http_status http_status_code http_code response_code response_status
      response_status_code status.code http.status_code response.status response.status_code status outcome
      success succeeded successful is_success ok is_ok is_error has_error errored failed is_failed failure
      finish_reason stop_reason`),
    error:
      names(`error_code error.code error.status error_type error.type error_class error_name error_message
      error.message error_msg error err err_msg errors exception exception_type failure_reason`),
    cancelled: names('cancelled canceled was_cancelled is_cancelled'),
    target: names('model model_name model_id endpoint path operation call_type request_type'),
    job: names(`job_id job idempotency_key request_id req_id x_request_id client_request_id call_id
      correlation_id task_id id trace_id`),
    attempt:
      names(`attempt attempt_number attempt_num attempt_no attempt_index try try_number retry retry_count
      retry_number retry_num retry_attempt retries x_stainless_retry_count`),
    concurrency: names('concurrency max_concurrency num_concurrency concurrent_users'),
    firstTokenTime: names('first_token_at'),
    endTime: [...withUnits('end_time ended_at finished_at end'), ...names('completed_at request_end_time')],
    firstToken: withUnits('ttft time_to_first_token first_token first_token_latency'),
    latency: [
      ...withUnits('latency duration total_time elapsed'),
      ...withUnits(`wall_time wall_clock response_time elapsed_time e2e_latency end_to_end_latency total_latency
        request_latency total_duration request_duration time_taken took`),
      // With no unit, these could be a number of tokens or a price.
      ...withUnits('total wall e2e', UNITS),
    ],
  },
  // Anthropic's and Gemini's own names.
  leavesOut: {
    input_tokens: ANTHROPIC_CACHE,
    'usage.input_tokens': ANTHROPIC_CACHE.map((name) => `usage.${name}`),
    candidates_token_count: ['thoughts_token_count'],
    'usage_metadata.candidates_token_count': ['usage_metadata.thoughts_token_count'],
  },
  mayCountApart: true,
};
