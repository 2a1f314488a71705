import { expect, test } from 'vitest';
import { isTransient } from '../triage.ts';
import { causeOfRefusal } from './error.ts';

function verdict(status, error, headers = {}, rules = undefined) {
  const cause = causeOfRefusal(status, (name) => headers[name], { error }, 0, rules);
  if (cause.type === 'no-credit') return 'no-credit';
  return isTransient(cause) ? 'retry' : 'stop';
}
const WAIT = { 'retry-after': '2' };

test.each([
  [402, { type: 'billing_error' }, WAIT, 'retry'],
  [402, { message: 'Insufficient credits. Try again in 5s.' }, {}, 'retry'],
  [402, {}, { 'x-should-retry': 'true' }, 'retry'],
  [402, {}, { ...WAIT, 'x-should-retry': 'false' }, 'no-credit'],
  [402, {}, { 'retry-after': 'soon' }, 'no-credit'],
  [403, {}, WAIT, 'retry'],
  [409, {}, WAIT, 'retry'],
  [400, { code: 'rate_limit_exceeded' }, {}, 'retry'],
  [400, { type: 'ThrottlingException' }, {}, 'retry'],
  [400, { code: 'model_unavailable' }, {}, 'stop'],
  [429, { code: '1113', message: 'Insufficient balance or no resource package.' }, {}, 'no-credit'],
  [429, { message: 'Your account balance is insufficient.' }, WAIT, 'no-credit'],
  [403, { code: 'insufficient_user_quota' }, {}, 'no-credit'],
  [429, { code: 'insufficient_quota' }, { 'x-should-retry': 'true' }, 'retry'],
  [429, { message: 'The load balancer has insufficient capacity.' }, {}, 'retry'],
  [429, { type: 'invalid_request_error' }, {}, 'retry'],
  [500, { code: 'context_length_exceeded' }, {}, 'stop'],
  [500, { message: 'the request exceeds the available context size' }, {}, 'stop'],
  [503, { message: "This model's maximum context length is 8192 tokens." }, WAIT, 'stop'],
  [500, { message: 'context deadline exceeded' }, {}, 'retry'],
  [413, { code: 'rate_limit_exceeded', message: 'Request too large for model' }, WAIT, 'stop'],
  [500, { type: 'invalid_request_error' }, {}, 'stop'],
  [502, { code: 'invalid_api_key' }, {}, 'stop'],
  [502, { code: 'invalid_upstream_response' }, {}, 'retry'],
  [503, { type: 'service_unavailable_error', code: 'invalid_request_error' }, {}, 'retry'],
])('%d with %j and %j calls for %s', (status, error, headers, expected) => {
  expect(verdict(status, error, headers)).toBe(expected);
});

test("the first of the user's rules that an error meets in full decides", () => {
  const rules = [
    { status: 429, code: 'Insufficient_Quota', message: 'per minute', as: 'retry' },
    { code: 77, as: 'no-credit' },
    { status: 503, as: 'stop' },
  ];
  const quota = (message) => ({ code: 'insufficient_quota', message });
  expect([
    verdict(429, quota('Tokens PER MINUTE'), {}, rules),
    verdict(429, quota('Tokens a month'), {}, rules),
    verdict(400, quota('Tokens per minute'), {}, rules),
    verdict(503, { code: 77 }, {}, rules),
    verdict(503, { code: 770 }, { 'x-should-retry': 'true' }, rules),
  ]).toEqual(['retry', 'no-credit', 'no-credit', 'no-credit', 'stop']);
});
