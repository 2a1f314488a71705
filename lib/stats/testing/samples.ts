import { exponential, normal, type Random, Streams } from '../../time/random.ts';

export type Draw = (random: Random) => number;

export const seeded = (purpose: string): Random => Streams.fromSeed(1).for(purpose).random();

export const repeat = <T>(times: number, make: (index: number) => T): T[] =>
  Array.from({ length: times }, (_, index) => make(index));

/** The share of trials in which something happens. */
export const rate = (trials: number, happens: () => boolean): number =>
  repeat(trials, happens).filter(Boolean).length / trials;

export function poisson(random: Random, mean: number): number {
  let count = 0;
  for (let time = exponential(random, 1); time < mean; time += exponential(random, 1)) count++;
  return count;
}

/** The shapes that a metric takes over runs. */
export const shapes = {
  normal: (random) => normal(random, 100, 10),
  exponential: (random) => exponential(random, 100),
  lognormal: (random) => Math.exp(normal(random, 0, 1)),
  mostlyZero: (random) => poisson(random, 0.2),
  smallCount: (random) => poisson(random, 1),
  offByOne: (random) => (random() < 0.5 ? 74 : 75),
  share: (random) => poisson(random, 0.5) / 200,
} satisfies Record<string, Draw>;

export const collapsing = (random: Random, chance: number): number =>
  random() < chance ? normal(random, 160, 20) : normal(random, 2, 0.4);
