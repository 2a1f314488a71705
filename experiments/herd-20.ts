import type { ScenarioInput } from '../engine/scenario/schema.ts';
import { CHAPTER_PROVIDER, SHARED_SENDER } from '../mock-provider/chapter.ts';

const retry = { attempts: 'unlimited', retryAfter: 'floor' } as const;

export default {
  name: 'herd-20',
  question: 'What happens when 20 clients meet 3 slots and all retry?',
  provider: CHAPTER_PROVIDER,
  ...SHARED_SENDER,
  workload: { herd: 20 },
  arms: {
    'no-jitter': { retry: { ...retry, backoff: 'exponential' } },
    jitter: { retry: { ...retry, backoff: 'full-jitter' } },
  },
  // The speed that the chapter states, then the one that its figures fit.
  sweep: { 'provider.tokenDelay': ['60ms', '20ms'] },
  claims: [
    {
      id: 'requests',
      text: '20 clients with jitter send 74 requests',
      arm: 'jitter',
      metric: 'requests',
      published: 74,
      together: 'one-run',
    },
    {
      id: 'rejected',
      text: '54 of the requests are rejected',
      arm: 'jitter',
      metric: 'rejected',
      published: 54,
      together: 'one-run',
    },
    {
      id: 'answers',
      text: 'All 20 clients get an answer',
      arm: 'jitter',
      metric: 'completed',
      published: 20,
    },
    {
      id: 'identical',
      text: 'The answers are identical',
      arm: 'jitter',
      metric: 'distinct_answers',
      published: 1,
    },
    {
      id: 'time',
      text: 'The herd is done after 7,100 ms',
      arm: 'jitter',
      metric: 'wall_ms',
      published: 7100,
      together: 'one-run',
    },
    {
      id: 'retries',
      text: 'The unluckiest client retries 5 times',
      arm: 'jitter',
      metric: 'max_retries',
      published: 5,
    },
    {
      id: 'obeys',
      text: 'No client retries before Retry-After has passed',
      arm: 'jitter',
      metric: 'early_retries',
      max: 0,
    },
  ],
  figures: [
    { name: 'runs', form: 'runs', metrics: ['wall_ms', 'requests'] },
    { name: 'herd', form: 'herd' },
  ],
} satisfies ScenarioInput;
