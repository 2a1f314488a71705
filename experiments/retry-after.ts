import type { ScenarioInput } from '../engine/scenario/schema.ts';
import { CHAPTER_PROVIDER, SHARED_SENDER } from '../mock-provider/chapter.ts';

const retry = { attempts: 'unlimited', backoff: 'full-jitter' } as const;

export default {
  name: 'retry-after',
  question: 'Should a client ignore Retry-After, take it as a floor, or add its backoff to it?',
  // The speed that the chapter's herd of 100 fits.
  provider: { ...CHAPTER_PROVIDER, tokenDelay: '1ms' },
  ...SHARED_SENDER,
  fitted: [...SHARED_SENDER.fitted, 'provider.tokenDelay'],
  workload: { herd: 100 },
  arms: {
    ignore: { retry: { ...retry, retryAfter: 'ignore' } },
    floor: { retry: { ...retry, retryAfter: 'floor' } },
    add: { retry: { ...retry, retryAfter: 'add' } },
  },
  caveat:
    'The chapter gives no figures for this, so the parameters are ours. The more slowly the herd is sent, the less "floor" loses.',
  claims: [
    {
      id: 'floor-obeys',
      text: 'Waiting the larger of Retry-After and the backoff never retries too early',
      arm: 'floor',
      metric: 'early_retries',
      max: 0,
    },
    {
      id: 'floor-is-best',
      text: 'The larger of the two is the right wait: it is no slower than their sum, which obeys the header too',
      arm: 'floor',
      metric: 'wall_ms',
      dividedBy: { arm: 'add' },
      max: 1,
    },
  ],
  figures: [
    { name: 'runs', form: 'runs', metrics: ['wall_ms', 'peak_retries_50ms', 'early_retries'] },
    { name: 'herd', form: 'herd' },
  ],
} satisfies ScenarioInput;
