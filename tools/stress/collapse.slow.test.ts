import { expect, test } from 'vitest';
import retryStorm from '../../experiments/retry-storm.ts';
import selfHosted from '../../experiments/self-hosted.ts';
import { stressed } from './testing/stressing.ts';
import { stressLead } from './words.ts';

test.each([
  ['retry-storm', retryStorm, { perSecond: 40, for: '65s' }, 'no-backoff'],
  ['self-hosted', selfHosted, { perSecond: 5, for: '3m' }, 'retries'],
])(
  'with the trouble of %s taken out, it finds the arm that stays down',
  async (_, experiment, poisson, frail) => {
    const {
      provider: { faults, ...provider },
      workload: { classes, ...sizes },
      network,
      arms,
    } = experiment;
    const scenario = {
      provider,
      network,
      workload: { ...sizes, poisson },
      arms: { [frail]: arms[frail], budget: arms.budget },
    };
    const { result, marginOf } = await stressed(scenario, { only: ['spike'], budget: 50 });
    expect(marginOf('spike', frail).recovers).toBe(false);
    expect(marginOf('spike', 'budget').recovers).toBe(true);
    expect(marginOf('spike', 'budget').recovery.recoveryMs).toBeGreaterThan(1000);
    expect(stressLead(result).sentences[0]).toContain(`"${frail}" stays down after a spike of`);
  },
);
