import type { ScenarioInput } from '../engine/scenario/schema.ts';
import { CHAPTER_PROVIDER } from '../mock-provider/chapter.ts';

/** The retry-all client of the triage experiment, as an SDK, a wrapper and a job runner might each have it. */
const layer = { attempts: 6, on: 'all', backoff: 'exponential' } as const;

export default {
  name: 'nested-retries',
  question: 'What becomes of a permanent failure when several layers each retry it?',
  provider: { ...CHAPTER_PROVIDER, faults: [{ status: 401 }] },
  workload: { herd: 1 },
  arms: {
    'one-layer': { retry: [layer] },
    'two-layers': { retry: [layer, layer] },
    'three-layers': { retry: [layer, layer, layer] },
  },
  caveat: 'The chapter gives no figures for this, so the parameters are ours.',
  claims: [
    {
      id: 'six-seconds',
      text: 'One retrying layer spends about six seconds on a permanent failure',
      arm: 'one-layer',
      metric: 'wall_ms',
      min: 5500,
      max: 6500,
    },
    {
      id: 'multiply',
      text: 'Layers multiply: three of 6 attempts each send 6 × 6 × 6 requests',
      arm: 'three-layers',
      metric: 'requests',
      min: 216,
      max: 216,
    },
    {
      id: 'minutes',
      text: 'With three layers, the six seconds become minutes',
      arm: 'three-layers',
      metric: 'wall_ms',
      min: 120_000,
    },
  ],
  figures: [
    { name: 'runs', form: 'runs', metrics: ['wall_ms', 'requests'] },
    { name: 'attempts', form: 'attempts' },
  ],
} satisfies ScenarioInput;
