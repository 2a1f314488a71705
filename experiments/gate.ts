import type { ScenarioInput } from '../engine/scenario/schema.ts';
import { CHAPTER_PROVIDER, SHARED_SENDER } from '../mock-provider/chapter.ts';

/** The client of herd-20's jitter arm. */
const retry = { attempts: 'unlimited', backoff: 'full-jitter', retryAfter: 'floor' } as const;

export default {
  name: 'gate',
  question: 'Is it faster to wait behind a gate of 3 than to be refused and retry?',
  provider: CHAPTER_PROVIDER,
  ...SHARED_SENDER,
  workload: { herd: 20 },
  arms: { retry: { retry }, gate: { retry, gate: 3 } },
  // The speed that the chapter states, then the one that its figures fit.
  sweep: { 'provider.tokenDelay': ['60ms', '9ms'] },
  claims: [
    {
      id: 'requests',
      text: 'Behind a gate of 3, 20 clients send 20 requests',
      arm: 'gate',
      metric: 'requests',
      published: 20,
    },
    {
      id: 'rejected',
      text: 'Behind the gate, no request is rejected',
      arm: 'gate',
      metric: 'rejected',
      published: 0,
    },
    {
      id: 'time',
      text: 'Behind the gate, all are done after 883 ms',
      arm: 'gate',
      metric: 'wall_ms',
      published: 883,
    },
    {
      id: 'sooner',
      text: 'The gate is done 8× sooner than retrying',
      arm: 'retry',
      metric: 'wall_ms',
      dividedBy: { arm: 'gate' },
      published: 8,
    },
  ],
  figures: [
    { name: 'runs', form: 'runs', metrics: ['wall_ms', 'requests'] },
    { name: 'slots', form: 'slots' },
  ],
} satisfies ScenarioInput;
