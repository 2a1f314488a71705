import { LIMIT_KINDS, outage, storm } from '../../../tools/fit/testing/incidents.ts';
import { findsLimit, findsOutage, invents, replayGap } from '../../../tools/fit/testing/trials.ts';
import type { Reading, Result, Setup } from '../tools/benchmark.ts';

/** Each round is a seed, and so a log of its own. */
export default async function incidents({ scratch, rounds = 40 }: Setup): Promise<Result> {
  const readings: Reading[] = [];
  async function share(
    label: string,
    target: Reading['target'],
    count: number,
    trial: (seed: number) => Promise<boolean>,
  ): Promise<void> {
    let hits = 0;
    // Above the seeds of the tests.
    for (let seed = 1001; seed <= 1000 + count; seed++) hits += Number(await trial(seed));
    readings.push({ label: `${label}, of ${count} logs`, unit: 'share', values: [hits / count], target });
  }

  for (const kind of LIMIT_KINDS) {
    const name = [kind.counts, kind.window].filter(Boolean).join(', ');
    await share(`limit found (${name})`, { min: 0.9 }, rounds, (seed) => findsLimit(scratch, kind, seed));
  }
  await share("outage's edges within two arrivals", { min: 0.9 }, 2 * rounds, (seed) =>
    findsOutage(scratch, seed),
  );
  await share('spell or limit invented in steady noise', { max: 0.05 }, 4 * rounds, (seed) =>
    invents(scratch, seed),
  );
  await share('failed jobs replayed within 2 points', { min: 0.9 }, rounds, async (seed) => {
    const kind = LIMIT_KINDS[seed % (LIMIT_KINDS.length + 1)];
    return (await replayGap(scratch, kind ? storm(kind, seed) : outage(seed))) <= 0.02;
  });
  return { work: '`fit` on generated logs of ten minutes whose limits and outages are known', readings };
}
