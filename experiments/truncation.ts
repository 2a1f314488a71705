import type { ScenarioInput } from '../engine/scenario/schema.ts';
import { CHAPTER_PROVIDER } from '../mock-provider/chapter.ts';

export default {
  name: 'truncation',
  question: 'Three streams stop after five words. How can a client tell them apart?',
  provider: CHAPTER_PROVIDER,
  workload: { herd: 1 },
  arms: {
    'max-tokens': { maxTokens: 5 },
    'clean-close': { provider: { faults: [{ stream: 'close', after: 5 }] } },
    reset: { provider: { faults: [{ stream: 'reset', after: 5 }] } },
  },
  claims: [
    {
      id: 'max-tokens-chunks',
      text: 'max_tokens of 5 delivers 5 chunks',
      arm: 'max-tokens',
      metric: 'chunks',
      published: 5,
    },
    {
      id: 'max-tokens-reason',
      text: 'max_tokens ends with the finish reason "length"',
      arm: 'max-tokens',
      metric: 'truncated',
      min: 1,
    },
    {
      id: 'max-tokens-quiet',
      text: 'max_tokens raises no exception',
      arm: 'max-tokens',
      metric: 'network_errors',
      max: 0,
    },
    {
      id: 'close-chunks',
      text: 'A clean close delivers the same 5 chunks',
      arm: 'clean-close',
      metric: 'chunks',
      published: 5,
    },
    {
      id: 'close-reason',
      text: 'A clean close has no finish reason, so its text is partial',
      arm: 'clean-close',
      metric: 'partial',
      min: 1,
    },
    {
      id: 'close-quiet',
      text: 'A clean close raises no exception',
      arm: 'clean-close',
      metric: 'network_errors',
      max: 0,
    },
    {
      id: 'reset-throws',
      text: 'A reset raises an exception',
      arm: 'reset',
      metric: 'network_errors',
      min: 1,
    },
    {
      id: 'reset-chunks',
      text: 'A reset after 5 chunks delivers 4',
      arm: 'reset',
      metric: 'chunks',
      published: 4,
      assumes: 'a reset loses the chunk written just before it',
    },
  ],
  figures: [
    { name: 'endings', form: 'endings' },
    { name: 'runs', form: 'runs', metrics: ['chunks', 'network_errors'] },
  ],
} satisfies ScenarioInput;
