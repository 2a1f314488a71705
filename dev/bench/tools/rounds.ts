import { Bench, type Fn } from 'tinybench';

/**
 * Each task's time in every round, in milliseconds. tinybench finishes one task before it starts the next,
 * so each round is a bench of its own, in alternating order: a slow spell then falls on all of the tasks.
 */
export async function timeRounds<Name extends string>(
  tasks: Record<Name, Fn>,
  rounds: number,
  { warmUp = true } = {},
): Promise<Record<Name, number[]>> {
  const entries = Object.entries<Fn>(tasks);
  const times: Record<string, number[]> = Object.fromEntries(entries.map(([name]) => [name, []]));
  for (let round = warmUp ? -1 : 0; round < rounds; round++) {
    const bench = new Bench({ iterations: 1, time: 0, warmup: false, throws: true });
    for (const [name, task] of round % 2 === 0 ? entries : entries.toReversed()) {
      bench.add(name, task, { async: true });
    }
    for (const { name, result } of await bench.run()) {
      if (result.state !== 'completed') throw new Error(`${name} was not measured.`);
      if (round >= 0) times[name]?.push(result.latency.mean);
    }
  }
  return times as Record<Name, number[]>;
}

/** Round by round. */
export function ratios(above: number[], below: number[]): number[] {
  return above.map((value, round) => value / (below[round] as number));
}

export function perSecond(count: number, timesMs: number[]): number[] {
  return timesMs.map((ms) => (count * 1000) / ms);
}

/** The result of each round, for work that measures itself. */
export async function repeat<T>(rounds: number, measure: () => Promise<T>): Promise<T[]> {
  const values: T[] = [];
  while (values.length < rounds) values.push(await measure());
  return values;
}
