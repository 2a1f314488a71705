export const THREE_ARMS = {
  provider: { concurrency: 4, price: { input: 1, output: 2 }, faults: [{ status: 503, rate: 0.2 }] },
  workload: {
    poisson: { perSecond: 3, for: '10s' },
    outputTokens: { distribution: 'lognormal', mean: 15, sd: 15 },
  },
  arms: { bare: {}, retrying: { retry: { attempts: 4 } }, gated: { retry: { attempts: 3 }, gate: 4 } },
};
