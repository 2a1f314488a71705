// A distribution given by the figures that dashboards show. Between two of them the value rises in step
// with the rarity, -ln(1 - share), as an exponential distribution's does.

export interface Quantiles<Amount = number> {
  distribution: 'quantiles';
  min?: Amount;
  max?: Amount;
  [percentile: `p${number}`]: Amount;
}

export interface Quantile {
  name: string;
  /** Of the draws that are no larger. NaN if the name is not that of a figure. */
  share: number;
  value: number;
}

function shareOf(name: string): number {
  if (name === 'min' || name === 'max') return Number(name === 'max');
  return /^p\d{1,2}(\.\d{1,6})?$/.test(name) ? Number(name.slice(1)) / 100 || Number.NaN : Number.NaN;
}

/** The lowest share first. */
export function figuresOf({ distribution: _, ...figures }: { distribution: string }): Quantile[] {
  return Object.entries<number>(figures)
    .map(([name, value]) => ({ name, share: shareOf(name), value }))
    .sort((a, b) => a.share - b.share);
}

/** The stretch of shares from one figure to the next. */
interface Piece {
  from: Quantile;
  until: number;
  /** For each unit of rarity, or of share in the piece that ends at `max`, whose rarity is infinite. */
  slope: number;
  isEven: boolean;
}

const rarity = (share: number): number => -Math.log(1 - share);

function pieceBetween(from: Quantile, to: Quantile): Piece {
  const isEven = to.share === 1;
  const width = isEven ? 1 - from.share : rarity(to.share) - rarity(from.share);
  return { from, until: to.share, slope: (to.value - from.value) / width, isEven };
}

/** Without `min`, the first slope is followed down, but to no less than half the lowest figure. */
function assumedMin(lowest: Quantile, next: Quantile): Quantile {
  const { slope, isEven } = pieceBetween(lowest, next);
  const value = lowest.value - slope * (isEven ? lowest.share : rarity(lowest.share));
  return { name: 'min', share: 0, value: Math.max(value, lowest.value / 2) };
}

const PIECES = new WeakMap<Quantiles, Piece[]>();

function piecesOf(quantiles: Quantiles): Piece[] {
  const known = PIECES.get(quantiles);
  if (known) return known;
  const figures = figuresOf(quantiles);
  if (quantiles.min === undefined)
    figures.unshift(assumedMin(figures[0] as Quantile, figures[1] as Quantile));
  const pieces = figures.slice(1).map((to, index) => pieceBetween(figures[index] as Quantile, to));
  // Without `max`, the last slope goes on for ever: an exponential tail.
  if (quantiles.max === undefined)
    pieces.push({ ...(pieces.at(-1) as Piece), from: figures.at(-1) as Quantile, until: 1 });
  PIECES.set(quantiles, pieces);
  return pieces;
}

/** The value that `share` of the draws do not exceed, for a share in [0, 1). */
export function quantileAt(quantiles: Quantiles, share: number): number {
  const { from, slope, isEven } = piecesOf(quantiles).find(({ until }) => share < until) as Piece;
  return from.value + slope * (isEven ? share - from.share : rarity(share) - rarity(from.share));
}

/** The least value, and then the area under the survival curve of each piece. */
export function meanOfQuantiles(quantiles: Quantiles): number {
  return piecesOf(quantiles).reduce(
    (mean, { from, until, slope, isEven }) => {
      const width = until - from.share;
      return mean + slope * (isEven ? width ** 2 / 2 : width);
    },
    quantileAt(quantiles, 0),
  );
}
