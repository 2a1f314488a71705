// Work done through the command or the library alone, so that any release can do it too.

import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Reading, Setup } from './benchmark.ts';
import { finish } from './processes.ts';
import { ratios } from './rounds.ts';

export const THIS_CHECKOUT = fileURLToPath(new URL('../../..', import.meta.url));

/** Gives a figure for the release in `checkout`. */
export type Measure = (checkout: string) => Promise<number>;

/** Our figure and, with `--baseline`, the other release's from the same rounds, with our gain over it. */
export async function besideBaseline(
  { baseline, rounds = 5 }: Setup,
  reading: Omit<Reading, 'values'>,
  measure: Measure,
  leastGain?: number,
): Promise<Reading[]> {
  const checkouts = baseline ? [THIS_CHECKOUT, baseline] : [THIS_CHECKOUT];
  const values = checkouts.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    const sides = [...checkouts.entries()];
    for (const [side, checkout] of round % 2 === 0 ? sides : sides.reverse()) {
      values[side]?.push(await measure(checkout));
    }
  }
  const [ours = [], theirs] = values;
  if (!theirs) return [{ ...reading, values: ours }];
  return [
    { ...reading, values: ours },
    { label: '  the baseline', unit: reading.unit, values: theirs },
    {
      label: '  gain',
      unit: 'ratio',
      values: reading.unit === '/s' ? ratios(ours, theirs) : ratios(theirs, ours),
      target: leastGain === undefined ? undefined : { min: leastGain },
    },
  ];
}

/** `tidegauge run`, whole, with its results in `out`. */
export async function runCommand(
  checkout: string,
  out: string,
  ...args: string[]
): Promise<{ ms: number; peakMb: number; stdout: string }> {
  // An older release cannot replace a newer one's folder.
  await rm(out, { recursive: true, force: true });
  const start = performance.now();
  const ended = await finish([join(checkout, 'cli/tidegauge.js'), 'run', ...args, '--out', out]);
  return { ...ended, ms: performance.now() - start };
}

/** What each further run of every arm adds on one thread, which leaves out start-up and compiling. */
export async function msPerRun(
  checkout: string,
  out: string,
  runs: number,
  ...args: string[]
): Promise<number> {
  const few = Math.ceil(runs / 5);
  const timeOf = async (count: number): Promise<number> =>
    (await runCommand(checkout, out, ...args, '--runs', String(count), '--workers', '1', '--no-figures')).ms;
  return ((await timeOf(few + runs)) - (await timeOf(few))) / runs;
}
