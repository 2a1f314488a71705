// From measurements to the `quantiles` distribution of a scenario.

const PERCENTILES = [1, 5, 10, 25, 40, 50, 60, 75, 85, 90, 95, 98, 99, 99.5, 99.9, 99.99];

export function ascending(values: number[]): Float64Array {
  return new Float64Array(values).sort();
}

/** The values of the items that have one. `flatMap` is several times slower on a long log. */
export function present<Item>(items: Item[], of: (item: Item) => number | undefined): number[] {
  return items.map(of).filter((value) => value !== undefined);
}

/** The rank, from 1, of the least value with `share` of the values at or below it. */
export function rankOf(share: number, n: number): number {
  return Math.min(n, Math.max(1, Math.ceil(share * n - 1e-9)));
}

export function quantile(sorted: Float64Array, share: number): number {
  return sorted[rankOf(share, sorted.length) - 1] as number;
}

export type Spelled<Amount> = Amount | Record<string, Amount | 'quantiles'>;

/** Only percentiles with two values beyond them are given: the others would repeat `min` or `max`. */
export function spellQuantiles<Amount>(
  n: number,
  valueAt: (share: number) => number,
  spell: (value: number) => Amount,
): Spelled<Amount> {
  const [min, max] = [spell(valueAt(0)), spell(valueAt(1))];
  if (min === max) return min;
  const told = PERCENTILES.filter((percent) => percent === 50 || Math.min(percent, 100 - percent) * n >= 200);
  const figures = told.map((percent) => [`p${percent}`, spell(valueAt(percent / 100))]);
  return { distribution: 'quantiles', min, ...Object.fromEntries(figures), max };
}

/** The quantile function of values that count as much as their weights. */
export function weighted(values: number[], weights: number[]): (share: number) => number {
  const order = values.map((_, index) => index).sort((a, b) => (values[a] as number) - (values[b] as number));
  let total = 0;
  const reached = order.map((index) => {
    total += weights[index] as number;
    return total;
  });
  return (share) => values[order[reached.findIndex((sum) => sum >= share * total)] as number] as number;
}

/** To three digits, which is finer than any log can tell a percentile. */
export function spellTime(ms: number): string {
  const rounded = Number(ms.toPrecision(3));
  return rounded >= 1000 ? `${rounded / 1000}s` : `${Number(rounded.toFixed(6))}ms`;
}

/** The number from `low` to `high` with the fewest digits, and of several such the nearest to the middle. */
export function roundest(low: number, high: number): number {
  if (low <= 0) return 0;
  const middle = (low + high) / 2;
  for (let digits = 1; digits < 15; digits++) {
    const rounded = Number(middle.toPrecision(digits));
    if (rounded >= low && rounded <= high) return rounded;
  }
  return middle;
}

export function countUpTo(sorted: ArrayLike<number>, value: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((sorted[middle] as number) <= value) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function median(values: number[]): number {
  return quantile(ascending(values), 0.5);
}
