// The same requests as each tool exports them. Every row also holds text that no output may show.

export const PRIVATE = 'ZQXJ';
const EPOCH_MS = Date.UTC(2026, 0, 5);
const text = `${PRIVATE} said "hi", {then}] \\\nleft`;

export const iso = (ms) => new Date(EPOCH_MS + ms).toISOString();
const nanos = (ms) => `${EPOCH_MS + ms}000000`;
export const lines = (rows) => rows.map((row) => JSON.stringify(row)).join('\n');
const quoted = (cell) => (typeof cell === 'string' ? `"${cell.replaceAll('"', '""')}"` : (cell ?? ''));
export const csv = (rows) =>
  [Object.keys(rows[0]), ...rows.map(Object.values)].map((row) => `${row.map(quoted).join(',')}\n`).join('');

/** Calls `spell` with each request, whose measurements are undefined if it failed. */
const each = (requests, spell) =>
  requests.map(({ timeMs: at, status, ...measured }) => {
    const ok = status === 200;
    const {
      inputTokens: input,
      outputTokens: output,
      firstTextMs: first,
      latencyMs: latency,
    } = ok ? measured : {};
    return spell({ at, status, ok, input, output, first, latency, end: at + (latency ?? 5) });
  });

const span = ({ at, end, ok, status, input, output, first }) => ({
  name: text,
  startTimeUnixNano: nanos(at),
  endTimeUnixNano: nanos(end),
  status: ok ? {} : { code: 2, message: text },
  attributes: [
    { key: 'gen_ai.operation.name', value: { stringValue: 'chat' } },
    ...(ok
      ? [
          { key: 'gen_ai.usage.input_tokens', value: { intValue: `${input}` } },
          { key: 'gen_ai.usage.completion_tokens', value: { intValue: output } },
          { key: 'gen_ai.response.time_to_first_chunk', value: { doubleValue: first / 1000 } },
        ]
      : [{ key: 'error.type', value: { stringValue: `${status}` } }]),
  ],
});
const querySpan = { name: 'SELECT', startTimeUnixNano: nanos(0), endTimeUnixNano: nanos(1), attributes: [] };

export const EXPORTS = {
  plain: (requests) =>
    csv(
      each(requests, ({ at, status, input, output, first, latency }) => ({
        timestamp: iso(at),
        prompt: text,
        status,
        input_tokens: input,
        output_tokens: output,
        ttft_ms: first,
        'Latency (s)': latency && latency / 1000,
        user: PRIVATE,
      })),
    ),
  AIPerf: (requests) =>
    lines(
      each(requests, ({ at, ok, status, input, output, first, latency }) => ({
        metadata: { timestamp_ns: nanos(at) },
        metrics: {
          input_sequence_length: ok ? { value: input } : undefined,
          output_sequence_length: { value: output },
          ttft: { value: first },
          request_latency: { value: latency },
        },
        error: ok ? null : { code: status, message: text },
      })),
    ),
  LiteLLM: (requests) =>
    lines(
      each(requests, ({ at, end, ok, status, input = 0, output = 0, first = 5 }) => ({
        startTime: (EPOCH_MS + at) / 1000,
        endTime: (EPOCH_MS + end) / 1000,
        completionStartTime: (EPOCH_MS + at + first) / 1000,
        status: ok ? 'success' : 'failure',
        error_information: { error_code: ok ? '' : `${status}` },
        prompt_tokens: input,
        completion_tokens: output,
        messages: [{ content: text }],
        metadata: { [PRIVATE]: 1 },
      })),
    ),
  OpenTelemetry: (requests) =>
    lines(
      each(requests, (request) => ({
        resourceSpans: [
          {
            resource: { attributes: [{ key: 'a', value: {} }] },
            scopeSpans: [{ spans: [querySpan, span(request)] }],
          },
        ],
      })),
    ),
  Helicone: (requests) =>
    JSON.stringify({
      data: each(requests, ({ at, status, input = null, output = null, first = null, latency = 5 }) => ({
        request_created_at: iso(at),
        response_status: status,
        delay_ms: latency,
        time_to_first_token: first,
        prompt_tokens: input,
        completion_tokens: output,
        request_body: { text },
      })),
      error: null,
    }),
  Langfuse: (requests) =>
    JSON.stringify(
      each(requests, ({ at, end, ok, status, input, output, first }) => [
        { type: 'SPAN', start_time: iso(at), level: 'DEFAULT' },
        {
          type: 'GENERATION',
          start_time: iso(at),
          end_time: iso(end),
          completion_start_time: ok ? iso(at + first) : null,
          level: ok ? 'DEFAULT' : 'ERROR',
          status_message: ok ? null : `Error code: ${status} - ${text}`,
          usage_details: { input, output },
          input: text,
        },
      ]).flat(),
      null,
      2,
    ),
};
