import { formatNumber } from '../../lib/results/format.ts';
import type { Result, Setup } from '../tools/benchmark.ts';
import { ratios, timeRounds } from '../tools/rounds.ts';
import { cellOf, runToEnd } from '../tools/runs.ts';
import { GENERATED } from './hour.ts';

export default async function routes({ trace, rounds = 7 }: Setup): Promise<Result> {
  const workload = trace ? { trace: { file: trace } } : GENERATED;
  const retry = { attempts: 'unlimited' } as const;
  const provider = { tokenDelay: '20ms', limits: { rpm: 400, tpm: 600_000 } };
  // The same quota in all, so that the first provider overflows all hour and the last at the peak.
  const third = { limits: { rpm: 400 / 3, tpm: 200_000 } };
  const plain = await cellOf({ provider, workload, arms: { plain: { retry } } });
  const routed = await cellOf({
    provider,
    providers: { a: third, b: third, c: third },
    workload,
    arms: { routed: { retry, clients: 40, route: { to: ['a', 'b', 'c'], cooldown: '5s' } } },
  });
  const [one, three] = [await runToEnd(plain), await runToEnd(routed)];
  const times = await timeRounds({ plain: () => runToEnd(plain), routed: () => runToEnd(routed) }, rounds);
  return {
    work: `${formatNumber(one.jobs)} jobs, ${trace ? 'recorded' : 'generated'}, against one quota and against three thirds of it`,
    readings: [
      {
        label: `one provider and client (${formatNumber(one.requests)} requests)`,
        unit: 'ms',
        values: times.plain,
      },
      {
        label: `three providers, 40 clients (${formatNumber(three.requests)} requests)`,
        unit: 'ms',
        values: times.routed,
      },
      {
        label: 'the second over the first',
        unit: 'ratio',
        values: ratios(times.routed, times.plain),
        target: { max: 2 },
      },
    ],
  };
}
