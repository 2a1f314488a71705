// Every ending and error shape, written out by hand so that nothing depends on the mock.

import { describe, expect, test } from 'vitest';
import { VirtualClock } from '../../time/virtual-clock.ts';
import { createClient } from '../client.ts';
import { nameCause } from '../outcome.ts';

const messages = [{ role: 'user', content: 'Hi' }];
const sse = (events) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');
const verdict = ({ kind, cause }) => (cause ? nameCause(cause) : kind);

async function ask(options, respond) {
  const clock = new VirtualClock();
  const bodies = [];
  const fetch = async (_url, { body }) => {
    bodies.push(JSON.parse(body));
    return respond(clock);
  };
  const chat = createClient({ baseURL: 'http://127.0.0.1:0/v1', apiKey: 'secret', fetch, ...options }, clock);
  const outcome = await clock.run(chat({ messages }));
  expect(clock.pendingTimers).toBe(0);
  return { outcome, bodies, ms: clock.now() };
}
const streamed = async (dialect, events, options) =>
  (await ask({ dialect, ...options }, () => new Response(sse(events)))).outcome;
const blocking = async (dialect, body, options) =>
  (await ask({ dialect, stream: false, ...options }, () => Response.json(body))).outcome;

const said = (text) => [{ type: 'message', content: [{ type: 'output_text', text }] }];
const responseEnding = (reason) =>
  ['max_output_tokens', 'content_filter', 'novel'].includes(reason)
    ? { status: 'incomplete', incomplete_details: { reason } }
    : { status: reason };
const FORMATS = {
  openai: {
    text: (content) => ({ choices: [{ delta: { content } }] }),
    ending: (finish_reason) => ({ choices: [{ delta: {}, finish_reason }] }),
    body: (content, finish_reason) => ({ choices: [{ message: { content }, finish_reason }] }),
    good: 'stop',
  },
  anthropic: {
    text: (text) => ({ type: 'content_block_delta', delta: { type: 'text_delta', text } }),
    ending: (stop_reason) => ({ type: 'message_delta', delta: { stop_reason } }),
    body: (text, stop_reason) => ({ type: 'message', content: [{ type: 'text', text }], stop_reason }),
    good: 'end_turn',
  },
  responses: {
    text: (delta) => ({ type: 'response.output_text.delta', delta }),
    ending: (reason) => ({
      type: reason === 'completed' ? 'response.completed' : 'response.incomplete',
      response: responseEnding(reason),
    }),
    body: (text, reason) => ({ ...responseEnding(reason), output: said(text) }),
    good: 'completed',
  },
};

test.each([
  ['openai', 'complete', 'stop STOP tool_calls function_call eos eos_token end_turn stop_sequence'],
  ['openai', 'truncated', 'length MAX_TOKENS model_length'],
  ['openai', 'filtered', 'content_filter refusal SAFETY RECITATION'],
  ['openai', 'unfinished', 'error abort insufficient_system_resource MALFORMED_FUNCTION_CALL'],
  ['openai', 'malformed', 'novel CONTINUATION constructor'],
  ['anthropic', 'complete', 'end_turn stop_sequence tool_use'],
  ['anthropic', 'truncated', 'max_tokens model_context_window_exceeded'],
  ['anthropic', 'filtered', 'refusal'],
  ['anthropic', 'unfinished', 'pause_turn schema_enforcement_failed'],
  ['anthropic', 'malformed', 'novel'],
  ['responses', 'complete', 'completed'],
  ['responses', 'truncated', 'max_output_tokens'],
  ['responses', 'filtered', 'content_filter'],
  ['responses', 'unfinished', 'incomplete failed cancelled in_progress queued'],
  ['responses', 'malformed', 'novel'],
])('%s: %s after %s', async (dialect, expected, reasons) => {
  const { text, ending, body } = FORMATS[dialect];
  for (const reason of reasons.split(' ')) {
    for (const outcome of [
      await streamed(dialect, [text('Ebb'), ending(reason)], { acceptDone: true }),
      await blocking(dialect, body('Ebb', reason)),
    ])
      expect([reason, verdict(outcome), outcome.text]).toEqual([reason, expected, 'Ebb']);
  }
});

describe.each(Object.entries(FORMATS))('%s', (dialect, { text, ending, body, good }) => {
  test('an empty answer is complete, unless that is turned off', async () => {
    expect(verdict(await streamed(dialect, [ending(good)]))).toBe('complete');
    expect(verdict(await streamed(dialect, [ending(good)], { acceptEmpty: false }))).toBe('empty');
    const { bodies } = await ask({ dialect, stream: false, acceptEmpty: false, retry: { attempts: 2 } }, () =>
      Response.json(body(' \n', good)),
    );
    expect(bodies).toHaveLength(2);
  });

  test('the call ends within a second of its finish reason, heartbeats or not', async () => {
    const heartbeats = [];
    const { outcome, ms } = await ask({ dialect }, (clock) => {
      const start = (controller) => {
        const beat = () => {
          controller.enqueue(Buffer.from(': alive\n\n'));
          heartbeats.push(clock.after(300, beat));
        };
        controller.enqueue(Buffer.from(sse([text('Ebb'), ending(good)])));
        beat();
      };
      return new Response(new ReadableStream({ start, cancel: () => clock.cancel(heartbeats.at(-1)) }));
    });
    expect([outcome.kind, ms]).toEqual(['complete', dialect === 'responses' ? 0 : 1000]);
  });
});

test('a refusal is no answer, although it ends as one', async () => {
  const refusal = 'No.';
  const part = { type: 'refusal', refusal };
  const outcomes = [
    await streamed('openai', [{ choices: [{ delta: { refusal } }] }, FORMATS.openai.ending('stop')]),
    await blocking('openai', { choices: [{ message: { content: null, refusal }, finish_reason: 'stop' }] }),
    await blocking('openai', FORMATS.openai.body([part], 'stop')),
    await streamed('responses', [
      { type: 'response.refusal.delta', delta: refusal },
      FORMATS.responses.ending('completed'),
    ]),
    await blocking('responses', { status: 'completed', output: [{ type: 'message', content: [part] }] }),
  ];
  expect(outcomes.map(verdict)).toEqual(Array(5).fill('filtered'));
});

test('of a list of parts, only the text is the answer', async () => {
  const parts = [
    { type: 'thinking', thinking: [{ type: 'text', text: 'Hm' }] },
    { type: 'reasoning_text', text: 'Hm' },
    { type: 'text', text: 'Ebb' },
  ];
  const { text, ending, body } = FORMATS.openai;
  expect((await streamed('openai', [text(parts), text(' tide'), ending('stop')])).text).toBe('Ebb tide');
  expect((await blocking('openai', body(parts, 'stop'))).text).toBe('Ebb');
});

test.each([
  ['openai', { prompt_tokens: 100, completion_tokens: 5, prompt_tokens_details: { cached_tokens: 60 } }],
  ['responses', { input_tokens: 100, output_tokens: 5, input_tokens_details: { cached_tokens: 60 } }],
  [
    'anthropic',
    { input_tokens: 10, cache_creation_input_tokens: 30, cache_read_input_tokens: 60, output_tokens: 5 },
  ],
])('%s: cached tokens are part of the input', async (dialect, usage) => {
  const { body, good } = FORMATS[dialect];
  expect((await blocking(dialect, { ...body('Ebb', good), usage })).usage).toEqual({
    inputTokens: 100,
    cachedTokens: 60,
    outputTokens: 5,
  });
});

test.each([
  [{}, 'max_tokens'],
  [{ maxTokensAs: 'max_completion_tokens' }, 'max_completion_tokens'],
  [{ dialect: 'responses' }, 'max_output_tokens'],
])('%j sends the token limit as %s', async (options, name) => {
  const [body] = (await ask({ ...options, maxTokens: 50 }, () => new Response(''))).bodies;
  expect(Object.entries(body).filter(([key]) => key.startsWith('max'))).toEqual([[name, 50]]);
});

test.each([
  ['openai', { error: { code: 502, message: 'Upstream' }, choices: [{ finish_reason: 'error' }] }, '502'],
  ['openai', { choices: [{ error: { code: 400 }, finish_reason: 'error' }] }, '400'],
  ['openai', { error: { code: '429' } }, '429'],
  ['openai', { error: { code: 403, status: 'PERMISSION_DENIED' } }, '403'],
  ['openai', { error: { code: 402 } }, 'no-credit'],
  ['openai', { error: { type: 'tokens', code: 'rate_limit_exceeded' } }, '429'],
  ['openai', { error: { type: 'invalid_request_error', code: 'invalid_api_key' } }, '401'],
  ['openai', { error: { type: 'invalid_request_error', code: 'model_not_found' } }, '404'],
  ['openai', { error: { type: 'invalid_request_error', code: 'context_length_exceeded' } }, '400'],
  ['openai', { error: { type: 'request_forbidden', code: 'unsupported_country_region_territory' } }, '403'],
  ['openai', { error: { type: 'service_unavailable_error', code: 'server_is_overloaded' } }, '503'],
  ['openai', { error: { type: 'server_error', code: null } }, '500'],
  ['openai', { error: 'Broken' }, '500'],
  ...Object.entries({
    invalid_request_error: '400',
    authentication_error: '401',
    billing_error: 'no-credit',
    permission_error: '403',
    not_found_error: '404',
    conflict_error: '409',
    request_too_large: '413',
    rate_limit_error: '429',
    api_error: '500',
    timeout_error: '504',
    overloaded_error: '529',
  }).map(([type, expected]) => ['anthropic', { type: 'error', error: { type } }, expected]),
  ['responses', { type: 'error', code: 'rate_limit_exceeded', message: 'Slow down' }, '429'],
  ['responses', { type: 'error', error: { code: 'insufficient_quota' } }, 'no-credit'],
  ...Object.entries({
    server_error: '500',
    rate_limit_exceeded: '429',
    invalid_prompt: '400',
    bio_policy: '400',
    image_file_not_found: '400',
    vector_store_timeout: '504',
  }).map(([code, expected]) => [
    'responses',
    { type: 'response.failed', response: { error: { code } } },
    expected,
  ]),
])('%s: after a 200, %j is %s', async (dialect, event, expected) => {
  const outcome = await streamed(dialect, [FORMATS[dialect].text('Ebb'), event]);
  expect([outcome.kind, verdict(outcome)]).toEqual(['partial', expected]);
});

const google = (...details) => [{ error: { code: 429, status: 'RESOURCE_EXHAUSTED', details } }];
const retryInfo = { '@type': 'type.googleapis.com/google.rpc.RetryInfo', retryDelay: '53.5s' };
const quota = (quotaId) => ({ violations: [{ quotaId }] });
const saying = (message) => ({ error: { message } });

// The last column is the wait before the retry, or the cause with which the first attempt ends the call.
test.each([
  [429, {}, google(quota('RequestsPerMinutePerProject'), retryInfo), 53_500],
  [429, {}, google(quota('RequestsPerDayPerProject'), retryInfo), 'no-credit'],
  [429, { 'retry-after': '2' }, google(retryInfo), 2000],
  [429, { 'retry-after': 'soon' }, google(retryInfo), 53_500],
  [429, {}, saying('Please try again in 20ms. See your limits.'), 20],
  [429, {}, saying('Please try again in 6m0.5s.'), 360_500],
  [429, {}, saying('Please retry after 7 seconds.'), 7000],
  [429, {}, saying('Please try again in 5 minutes or later.'), 0],
  [429, { 'retry-after': '1' }, saying('Request too large for this model'), '429'],
  [503, { 'x-should-retry': 'false' }, {}, '503'],
  [409, { 'x-should-retry': 'true' }, {}, 0],
  [503, { 'x-should-retry': 'perhaps' }, {}, 0],
  [408, {}, {}, 0],
  [402, {}, {}, 'no-credit'],
  [400, {}, saying('Your credit balance is too low to access the API.'), 'no-credit'],
  [400, {}, saying('You have reached your specified API usage limits.'), 'no-credit'],
  ...[
    'insufficient_quota',
    'credit_balance_exhausted',
    'organization_spend_limit_exceeded',
    'project_spend_limit_exceeded',
    'organization_usage_limit_exceeded',
  ].map((code) => [429, {}, { error: { code } }, 'no-credit']),
  ...['enforced_spend_limit_reached', 'contract_spend_limit_reached'].map((error_code) => [
    429,
    {},
    { type: 'error', error: { type: 'rate_limit_error', details: { error_code } } },
    'no-credit',
  ]),
])('%d with %j and %j: %s', async (status, headers, body, expected) => {
  const { outcome, bodies, ms } = await ask({ retry: { attempts: 2, base: '0ms' } }, () =>
    Response.json(body, { status, headers }),
  );
  expect(bodies.length === 2 ? ms : verdict(outcome)).toBe(expected);
});
