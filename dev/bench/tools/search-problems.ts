// Searches that are small enough to be made in full, each of 300 candidates.

import type { ScenarioInput } from '../../../engine/scenario/schema.ts';

const steps = (count: number, first: number, step: number): number[] =>
  Array.from({ length: count }, (_, index) => Number((first + index * step).toFixed(3)));
const inMs = (values: number[]): string[] => values.map((ms) => `${ms}ms`);
const FEW_ERRORS = { metric: 'error_rate', max: '1%', over: 'mean' } as const;

export const SEARCH_PROBLEMS: Record<string, ScenarioInput> = {
  quota: {
    provider: { tokenDelay: '5ms', limits: { tpm: 90_000, per: '10s' } },
    workload: { poisson: { perSecond: 1, for: '150s' }, inputTokens: 800, outputTokens: 200 },
    arms: { ours: { retry: {} } },
    expect: [FEW_ERRORS, { metric: 'latency_p95_ms', max: '6s' }],
    tune: {
      vary: {
        'provider.limits.tpm': steps(25, 60_000, 1250),
        'arms.ours.retry.attempts': [2, 3, 5, 8],
        'arms.ours.retry.base': inMs([100, 500, 2500]),
      },
      minimize: 'provider.limits.tpm',
    },
  },
  timeout: {
    provider: { tokenDelay: '1ms', firstTokenDelay: { distribution: 'lognormal', mean: '1s', sd: '3s' } },
    workload: { herd: 150 },
    arms: { ours: { retry: { backoff: 'constant' }, timeout: { firstEvent: '5s' } } },
    expect: [FEW_ERRORS, { metric: 'requests', max: 200, over: 'mean' }],
    tune: {
      vary: {
        'arms.ours.timeout.firstEvent': inMs(steps(25, 400, 100)),
        'arms.ours.retry.attempts': [2, 3, 4, 6],
        'arms.ours.retry.base': inMs([20, 200, 1000]),
      },
      minimize: 'latency_p95_ms',
    },
  },
  herd: {
    provider: { concurrency: 8, tokenDelay: '20ms', retryAfter: 'none' },
    workload: { herd: 80, clients: 4 },
    arms: { ours: { retry: { attempts: 8 }, gate: 10 } },
    expect: [FEW_ERRORS, { metric: 'rejected', max: 60, over: 'mean' }],
    tune: {
      vary: {
        'arms.ours.gate': steps(10, 1, 1),
        'arms.ours.retry.base': inMs(steps(10, 40, 60)),
        'arms.ours.retry.backoff': ['constant', 'full-jitter', 'decorrelated'],
      },
      minimize: 'latency_p50_ms',
    },
  },
  // Each call in flight slows the others, so past some load the timeouts and their retries feed each other.
  collapse: {
    provider: { firstTokenDelay: '1s', tokenDelay: '1ms', slowdown: '100ms' },
    workload: { poisson: { perSecond: 4, for: '40s' }, outputTokens: 1 },
    arms: { ours: { timeout: { total: '3s' }, retry: { attempts: 3, backoff: 'none' } } },
    expect: [FEW_ERRORS],
    tune: {
      vary: {
        'workload.scale': steps(25, 0.9, 0.02),
        'arms.ours.timeout.total': inMs([2500, 3000, 3500, 4000]),
        'arms.ours.retry.attempts': [1, 2, 3],
      },
      maximize: 'workload.scale',
    },
  },
  // The last two were written before the method was revised, and first run when it was final.
  slots: {
    provider: {
      concurrency: 12,
      tokenDelay: '10ms',
      firstTokenDelay: { distribution: 'lognormal', mean: '2s', sd: '1s' },
      retryAfter: 'none',
    },
    workload: { poisson: { perSecond: 3, for: '50s' }, outputTokens: 20 },
    arms: { ours: { retry: {} } },
    expect: [FEW_ERRORS, { metric: 'latency_p95_ms', max: '6s' }],
    tune: {
      vary: {
        'workload.scale': steps(25, 0.8, 0.04),
        'arms.ours.retry.attempts': [2, 4, 6, 10],
        'arms.ours.retry.base': inMs([50, 300, 1500]),
      },
      maximize: 'workload.scale',
    },
  },
  hedge: {
    provider: {
      tokenDelay: '2ms',
      firstTokenDelay: { distribution: 'lognormal', mean: '800ms', sd: '1200ms' },
      faults: [{ status: 503, rate: 0.1 }],
    },
    workload: { poisson: { perSecond: 5, for: '30s' } },
    arms: { ours: { retry: {}, hedge: { after: '2s' } } },
    expect: [FEW_ERRORS, { metric: 'latency_p95_ms', max: '2.2s' }],
    tune: {
      vary: {
        'arms.ours.hedge.after': inMs(steps(25, 300, 100)),
        'arms.ours.retry.attempts': [1, 2, 3, 5],
        'arms.ours.retry.base': inMs([50, 400, 1600]),
      },
      minimize: 'requests',
    },
  },
};
