import { formatNumber } from '../../../engine/results/format.ts';
import type { Cell } from '../../../engine/scenario/plan.ts';
import type { Reading, Result, Setup } from '../tools/benchmark.ts';
import { ratios, timeRounds } from '../tools/rounds.ts';
import { cellOf, runToEnd } from '../tools/runs.ts';
import { GENERATED } from './hour.ts';

export default async function routes({ trace, rounds = 7 }: Setup): Promise<Result> {
  const workload = trace ? { trace: { file: trace } } : GENERATED;
  const retry = { attempts: 'unlimited' } as const;
  const provider = { tokenDelay: '20ms', limits: { rpm: 400, tpm: 600_000 } };
  const overThree = (each: Record<string, unknown>): Promise<Cell> =>
    cellOf({
      provider,
      providers: { a: each, b: each, c: each },
      workload,
      arms: { routed: { retry, clients: 40, route: { to: ['a', 'b', 'c'], cooldown: '5s' } } },
    });
  const cells = {
    plain: await cellOf({ provider, workload, arms: { plain: { retry } } }),
    ample: await overThree({}),
    // The first provider overflows all hour, and at the peak every retry goes round all three.
    scarce: await overThree({ limits: { rpm: 400 / 3, tpm: 200_000 } }),
  };
  const times = await timeRounds(
    {
      plain: () => runToEnd(cells.plain),
      ample: () => runToEnd(cells.ample),
      scarce: () => runToEnd(cells.scarce),
    },
    rounds,
  );
  const { jobs, requests } = await runToEnd(cells.plain);
  async function overPlain(name: 'ample' | 'scarce', quota: string): Promise<Reading> {
    const made = formatNumber((await runToEnd(cells[name])).requests);
    const label = `three providers with ${quota} each and 40 clients, over that (${made} requests)`;
    return { label, unit: 'ratio', values: ratios(times[name], times.plain), target: { max: 2 } };
  }
  return {
    work: `An hour of ${formatNumber(jobs)} jobs, ${trace ? 'recorded' : 'generated'}`,
    readings: [
      {
        label: `one provider and client (${formatNumber(requests)} requests)`,
        unit: 'ms',
        values: times.plain,
      },
      await overPlain('ample', 'that quota'),
      await overPlain('scarce', 'a third of it'),
    ],
  };
}
