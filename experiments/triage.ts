import type { ScenarioInput } from '../engine/scenario/schema.ts';
import { CHAPTER_PROVIDER } from '../mock-provider/chapter.ts';

const retry = { attempts: 6, backoff: 'exponential' } as const;

export default {
  name: 'triage',
  question: 'What does it cost to retry a 401, which no retry can mend?',
  provider: { ...CHAPTER_PROVIDER, faults: [{ status: 401 }] },
  workload: { herd: 1 },
  arms: {
    'retry-all': { retry: { ...retry, on: 'all' } },
    triage: { retry: { ...retry, on: 'triage' } },
  },
  claims: [
    {
      id: 'retry-all-requests',
      text: 'Retrying everything sends 6 requests for a 401',
      arm: 'retry-all',
      metric: 'requests',
      published: 6,
    },
    {
      id: 'retry-all-time',
      text: 'Retrying everything gives up after 6,325 ms',
      arm: 'retry-all',
      metric: 'wall_ms',
      published: 6325,
    },
    {
      id: 'triage-requests',
      text: 'Triage sends 1 request for a 401',
      arm: 'triage',
      metric: 'requests',
      published: 1,
    },
    { id: 'triage-time', text: 'Triage gives up after 4 ms', arm: 'triage', metric: 'wall_ms', published: 4 },
  ],
  figures: [
    { name: 'runs', form: 'runs', metrics: ['wall_ms', 'requests'] },
    { name: 'attempts', form: 'attempts' },
  ],
} satisfies ScenarioInput;
