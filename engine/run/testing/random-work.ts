// Random scenarios, for the property test of the accounting.

import fc from 'fast-check';
import { full } from '../../envelope/testing/envelopes.ts';

const int = (min, max) => fc.integer({ min, max });
const oneOf = fc.constantFrom;
// Few distinct times, so that crashes, deadlines, arrivals and answers often fall on the same instant.
const time = (min, max) => int(min / 100, max / 100).map((tenths) => `${tenths * 100}ms`);
const some = (shape, ...requiredKeys) => fc.record(shape, { requiredKeys, noNullPrototype: true });
const all = (shape) => fc.record(shape, { noNullPrototype: true });

const holding = fc.oneof(
  all({
    kind: oneOf('retry'),
    wait: time(0, 1000),
    attempts: int(1, 6),
    destination: oneOf('review'),
    retryAfter: oneOf('floor', 'ignore'),
  }),
  all({ kind: oneOf('queue'), capacity: oneOf(1, 5, 1000), whenFull: oneOf('fail-newest', 'fail-oldest') }),
  all({ kind: oneOf('defer'), until: oneOf('schedule'), every: time(100, 3000) }),
  all({ kind: oneOf('defer'), until: oneOf('trigger'), at: time(0, 5000) }),
  some({ kind: oneOf('defer'), until: oneOf('person'), after: time(0, 3000) }, 'kind', 'until'),
);
const disposition = fc.oneof(
  { arbitrary: holding, weight: 3 },
  {
    arbitrary: some({ kind: oneOf('degrade'), tag: oneOf('plain'), otherwise: holding }, 'kind', 'tag'),
    weight: 1,
  },
);
const signal = fc.subarray(full().signal, { minLength: 1 }).chain((few) => oneOf(few, full().signal));
const pending = all({ location: oneOf('board'), owner: oneOf('me'), alertAfter: time(0, 2000) });

export const fullEnvelope = all({ signal, disposition, preserve: oneOf(full().preserve), pending });
export const anyEnvelope = some(
  {
    signal,
    disposition,
    preserve: fc.subarray(full().preserve),
    pending: fc.oneof(pending, oneOf({ location: 'logs' })),
    gaps: oneOf(['signal', 'disposition', 'preserve', 'pending']),
  },
  'gaps',
);

const step = all({
  name: oneOf('step'),
  optional: fc.boolean(),
  sideEffect: fc.boolean(),
  parallel: oneOf(1, 1, 3),
});
const flow = fc
  .tuple(
    fc.oneof(
      all({ herd: int(1, 15) }),
      all({ poisson: all({ perSecond: int(1, 8), for: time(1000, 4000) }) }),
    ),
    some(
      {
        from: time(0, 2000),
        deadline: time(100, 6000),
        steps: fc.array(step, { minLength: 1, maxLength: 3 }),
      },
      'steps',
    ),
  )
  .map(([arrivals, rest]) => ({ ...arrivals, ...rest }));

const fault = fc
  .tuple(
    fc.oneof(
      all({ status: oneOf(429, 429, 503, 529) }),
      oneOf(
        { status: 401 },
        { status: 500 },
        { status: 429, quota: true },
        { connection: 'hang' },
        { connection: 'reset' },
      ),
      all({ stream: oneOf('close', 'reset', 'stall', 'error'), after: int(0, 3) }),
    ),
    all({ rate: oneOf(0.2, 0.5, 1), from: time(0, 1900), until: time(2000, 5000) }),
  )
  .map(([what, when]) => ({ ...what, ...when }));

export const scenario = some(
  {
    seed: int(0, 1000),
    horizon: fc.oneof(time(100, 6000), oneOf('1m', '1m')),
    network: all({ latency: oneOf('100ms', { distribution: 'exponential', mean: '50ms' }) }),
    provider: all({
      concurrency: int(1, 5),
      tokenDelay: oneOf('100ms'),
      retryAfter: oneOf('1s', 'exact', 'none'),
      afterDisconnect: oneOf('continue', 'stop'),
      faults: fc.array(fault, { maxLength: 3 }),
    }),
    workload: all({ outputTokens: int(1, 4), classes: some({ a: flow, b: flow }, 'a') }),
    crashes: fc.array(all({ at: time(0, 4000), for: time(0, 1500) }), { maxLength: 3 }),
  },
  ...['seed', 'horizon', 'provider', 'workload', 'crashes'],
);

export const policies = some({
  retry: all({ attempts: int(1, 3) }),
  gate: int(1, 4),
  timeout: all({ total: time(100, 1000) }),
  breaker: oneOf({ window: 3, cooldown: '500ms' }),
  limiter: all({ rpm: oneOf(30, 600), whenFull: oneOf('wait', 'refuse') }),
  maxTokens: int(3, 5),
});
