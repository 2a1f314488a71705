import { expect, test } from 'vitest';
import { stageFor } from '../../runner/stages/choose.ts';
import { planWith } from '../scenario/testing/scenarios.ts';
import { runOnce } from './run.ts';

// Were a loser to keep its socket, its slot at the provider or its place at the gate, the next turn would
// be refused or held up, and nothing would be left to hedge.
test.each(['virtual', 'real'])(
  'a losing hedge gives up all that it holds, on the %s clock',
  async (clock) => {
    const { cells } = await planWith({
      provider: { tokenDelay: '1ms', concurrency: 1, afterDisconnect: 'stop' },
      providers: { stuck: { firstTokenDelay: '1m' }, spare: { dialect: 'anthropic' } },
      workload: { users: { count: 1, for: '1s', think: '200ms', turns: 9 } },
      arms: { a: { route: { to: ['stuck', 'spare'] }, hedge: { after: '30ms' }, gate: 1 } },
    });
    const attempts = [];
    const recorder = { attempt: (row) => attempts.push(row) };
    const { metrics, providers } = await runOnce(cells[0], stageFor(cells[0], clock), 1, { recorder });
    const { jobs } = metrics;
    expect(jobs).toBeGreaterThan(0);
    expect(metrics).toMatchObject({ completed: jobs, hedges: jobs, rejected: 0, max_retries: 0 });
    expect(providers.spare.billed).toBe(jobs);
    const losers = attempts.filter(({ provider }) => provider === 'stuck');
    expect(losers.map(({ cause }) => cause)).toEqual(Array(jobs).fill('cancelled'));
    for (const { generation_end_ms = 0, ended_ms } of losers)
      expect(generation_end_ms).toBeLessThan(ended_ms + 10_000);
  },
);
