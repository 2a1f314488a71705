import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plusFromState } from 'pure-rand/generator/xoroshiro128plus';

/** Draws uniformly from [0, 1). */
export type Random = () => number;

/**
 * A tree of independent random streams, addressed by key. A stream depends on its keys alone, never on
 * what was drawn elsewhere, so two arms that ask for the same keys meet the same arrivals and faults.
 */
export class Streams {
  private constructor(
    private readonly high: number,
    private readonly low: number,
  ) {}

  static fromSeed(seed: number): Streams {
    return new Streams(0x243f6a88, 0x13198a2e).for(seed).for(Math.floor(seed / 2 ** 32));
  }

  /** The branch for a purpose (a string) or an index (a whole number). */
  for(key: string | number): Streams {
    if (typeof key === 'number') return this.at(key);
    let branch = this.at(-1);
    for (const letter of key) branch = branch.at(letter.codePointAt(0) as number);
    return branch;
  }

  private at(key: number): Streams {
    const high = scramble(this.high + scramble(key ^ this.low));
    return new Streams(high, scramble(this.low + high + 0x9e3779b9));
  }

  random(): Random {
    const { high, low } = this;
    // xoroshiro's first draws are poor unless every word of its state is already well mixed.
    const generator = xoroshiro128plusFromState([high, low, scramble(high ^ ~low), scramble(high + low) | 1]);
    return () => uniformFloat64(generator);
  }
}

/** A 32-bit bijection with full avalanche; the constants are those of MurmurHash3's finaliser. */
function scramble(word: number): number {
  const first = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return second ^ (second >>> 16);
}

export function exponential(random: Random, mean: number): number {
  // Drawn in any case, so that what follows in the stream does not depend on the mean.
  const luck = random();
  return mean === 0 ? 0 : -mean * Math.log(1 - luck);
}

/** By the Box-Muller transform. */
export function normal(random: Random, mean: number, sd: number): number {
  return mean + sd * Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}
