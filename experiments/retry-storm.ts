import type { ScenarioInput } from '../engine/scenario/schema.ts';

const timeout = { total: '3s' } as const;
const atOnce = { attempts: 3, backoff: 'none' } as const;

/** Jobs that arrive a minute in all fail or all complete, so their share says whether a run recovered. */
const recovery = { class: 'a-minute-in', metric: 'completed', dividedBy: { metric: 'jobs' } } as const;

// The model is the spike of Marc Brooker's collapse simulator: mbrooker/simulator_example at bbfe394.
export default {
  name: 'retry-storm',
  question: 'Can retries turn a 5-second spike into a lasting outage, and which policies prevent it?',
  runs: 20,
  virtualOnly: 'its tipping point depends on the simulated network',
  // An answer takes 1 s, plus 10 ms for each request in flight: the one token's delay is the request's own.
  provider: { firstTokenDelay: '1s', tokenDelay: '10ms', slowdown: '10ms' },
  network: { latency: { distribution: 'exponential', mean: '100ms' } },
  workload: {
    outputTokens: 1,
    classes: {
      'first-minute': {
        poisson: [
          { perSecond: 40, for: '20s' },
          { perSecond: 80, for: '5s' },
          { perSecond: 40, for: '35s' },
        ],
      },
      'a-minute-in': { from: '1m', poisson: { perSecond: 40, for: '5s' } },
    },
  },
  arms: {
    'no-backoff': { timeout, retry: atOnce },
    'short-jitter': { timeout, retry: { attempts: 3, base: '200ms' } },
    'long-jitter': { timeout, retry: { attempts: 3, base: '20s', cap: '40s' } },
    budget: { timeout, retry: { ...atOnce, budget: { ratio: 0.1 } } },
    breaker: { timeout, retry: atOnce, breaker: {} },
    gate: { timeout, retry: atOnce, gate: 100 },
  },
  claims: [
    {
      id: 'collapses',
      text: "Brooker's collapse simulator: without backoff, only 6 of 20 runs have recovered a minute in",
      arm: 'no-backoff',
      ...recovery,
      published: 6 / 20,
      // The SD of six ones and fourteen zeros.
      table: { sd: 0.47, n: 20, rounding: 0 },
    },
    {
      id: 'long-jitter-recovers',
      text: "Brooker's collapse simulator: with a first wait of up to 20 s, all 20 runs recover",
      arm: 'long-jitter',
      ...recovery,
      published: 1,
      table: { sd: 0, n: 20, rounding: 0 },
    },
  ],
  figures: [
    { name: 'runs', form: 'runs', metrics: ['completed', 'latency_p99_ms', 'requests'] },
    { name: 'load', form: 'load' },
    { name: 'latency', form: 'latency' },
    { name: 'cost', form: 'cost' },
  ],
} satisfies ScenarioInput;
