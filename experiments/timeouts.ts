import type { ScenarioInput } from '../engine/scenario/schema.ts';
import { CHAPTER_PROVIDER } from '../mock-provider/chapter.ts';

export default {
  name: 'timeouts',
  question: 'How long does a client wait for a server that never answers?',
  provider: { ...CHAPTER_PROVIDER, faults: [{ connection: 'hang' }] },
  workload: { herd: 1 },
  arms: { none: {}, deadline: { timeout: { total: '5s' } } },
  claims: [
    {
      id: 'deadline',
      text: 'With a 5 s deadline, the client gives up after 5.0 s',
      arm: 'deadline',
      metric: 'wall_ms',
      published: 5000,
    },
    {
      id: 'none',
      text: 'With no timeout, the client gives up after 300.8 s',
      arm: 'none',
      metric: 'wall_ms',
      published: 300_800,
      assumes: "Node's fetch gives up after 300 s without headers",
    },
  ],
  figures: [
    { name: 'runs', form: 'runs', metrics: ['wall_ms'] },
    { name: 'endings', form: 'endings' },
  ],
} satisfies ScenarioInput;
