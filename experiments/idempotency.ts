import type { ScenarioInput } from '../engine/scenario/schema.ts';
import { CHAPTER_PROVIDER } from '../mock-provider/chapter.ts';

// The answer takes 780 ms. The second attempt runs from 500 to 800 ms, so it is there when the first one's ends.
const impatient = {
  stream: false,
  timeout: { total: '300ms' },
  retry: { attempts: 2, backoff: 'exponential' },
} as const;

export default {
  name: 'idempotency',
  question: 'When a timed-out call is retried, what is billed and what is received?',
  provider: CHAPTER_PROVIDER,
  workload: { herd: 1 },
  arms: { 'no-key': impatient, key: { ...impatient, idempotencyKey: true } },
  claims: [
    {
      id: 'no-key-billed',
      text: 'Without a key, 2 generations are billed',
      arm: 'no-key',
      metric: 'billed',
      published: 2,
    },
    {
      id: 'no-key-received',
      text: 'Without a key, no answer is received',
      arm: 'no-key',
      metric: 'completed',
      published: 0,
    },
    {
      id: 'key-billed',
      text: 'With a key, 1 generation is billed',
      arm: 'key',
      metric: 'billed',
      published: 1,
    },
    {
      id: 'key-received',
      text: "With a key, the second attempt receives the first one's answer",
      arm: 'key',
      metric: 'completed',
      published: 1,
    },
  ],
  figures: [
    { name: 'billing', form: 'billing' },
    { name: 'runs', form: 'runs', metrics: ['billed', 'completed'] },
  ],
} satisfies ScenarioInput;
