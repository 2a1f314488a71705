import type { ScenarioInput } from '../engine/scenario/schema.ts';
import { CHAPTER_PROVIDER } from '../mock-provider/chapter.ts';

export default {
  name: 'streaming',
  question: 'How much sooner does a streamed answer show its first word?',
  provider: CHAPTER_PROVIDER,
  workload: { herd: 1 },
  arms: { blocking: { stream: false }, streaming: { stream: true } },
  claims: [
    {
      id: 'blocking-first',
      text: 'A blocking call shows its first word after 791 ms',
      arm: 'blocking',
      metric: 'first_visible_ms',
      published: 791,
    },
    {
      id: 'blocking-complete',
      text: 'A blocking call is complete after 791 ms',
      arm: 'blocking',
      metric: 'wall_ms',
      published: 791,
    },
    {
      id: 'streaming-first',
      text: 'A stream shows its first word after 65 ms',
      arm: 'streaming',
      metric: 'first_visible_ms',
      published: 65,
    },
    {
      id: 'streaming-complete',
      text: 'A stream is complete after 793 ms',
      arm: 'streaming',
      metric: 'wall_ms',
      published: 793,
    },
    {
      id: 'sooner',
      text: 'Streaming reaches the first word 12× sooner',
      arm: 'blocking',
      metric: 'first_visible_ms',
      dividedBy: { arm: 'streaming' },
      published: 12,
    },
  ],
  figures: [
    { name: 'runs', form: 'runs', metrics: ['first_visible_ms', 'wall_ms'] },
    { name: 'words', form: 'words' },
  ],
} satisfies ScenarioInput;
