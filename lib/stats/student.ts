import { gammaln } from 'simple-statistics';

/** P(T <= t) for Student's t. Ask for the lower tail: it keeps its relative precision however small it is. */
export function studentCdf(t: number, df: number): number {
  if (Number.isNaN(t) || !(df > 0)) throw new RangeError(`No t distribution at t = ${t}, df = ${df}.`);
  const tail = incompleteBeta(1 / (1 + (t * t) / df), 1 / (1 + df / (t * t)), df / 2, 0.5) / 2;
  return t < 0 ? tail : 1 - tail;
}

/** A table asks for the same few quantiles in every row, and each takes some fifty evaluations to find. */
const knownQuantiles = new Map<string, number>();

/** The inverse of `studentCdf`, by bisection, so that intervals and p-values agree to the last digits. */
export function studentQuantile(probability: number, df: number): number {
  if (!(probability > 0 && probability < 1)) throw new RangeError(`No quantile at ${probability}.`);
  if (probability === 0.5) return 0;
  if (probability > 0.5) return -studentQuantile(1 - probability, df);
  const key = `${probability} ${df}`;
  const quantile = knownQuantiles.get(key) ?? lowerQuantile(probability, df);
  knownQuantiles.set(key, quantile);
  return quantile;
}

function lowerQuantile(probability: number, df: number): number {
  let [low, high] = [-1, 0];
  while (studentCdf(low, df) > probability) [low, high] = [2 * low, low];
  for (let step = 0; step < 52; step++) {
    const middle = (low + high) / 2;
    if (studentCdf(middle, df) > probability) high = middle;
    else low = middle;
  }
  return high;
}

/** The regularised I_x(a, b). `rest` is 1 - x, passed apart because subtracting would lose its digits. */
function incompleteBeta(x: number, rest: number, a: number, b: number): number {
  const front = Math.exp(a * Math.log(x) + b * Math.log(rest) + gammaln(a + b) - gammaln(a) - gammaln(b));
  // The fraction converges quickly only below this point; above it, use the symmetry.
  return x < (a + 1) / (a + b + 2)
    ? front / (a * betaFraction(x, a, b))
    : 1 - front / (b * betaFraction(rest, b, a));
}

/** The continued fraction 1 + d1 / (1 + d2 / (1 + ...)) of the incomplete beta function, by Lentz's method. */
function betaFraction(x: number, a: number, b: number): number {
  let [value, numerators, denominators] = [1, 1, 0];
  for (let index = 1; index < 1000; index++) {
    const m = Math.floor(index / 2);
    const factor = index % 2 === 0 ? m * (b - m) : -(a + m) * (a + b + m);
    const term = (factor * x) / ((a + index - 1) * (a + index));
    numerators = 1 + term / numerators;
    denominators = 1 / (1 + term * denominators);
    value *= numerators * denominators;
    if (Math.abs(numerators * denominators - 1) < 1e-15) break;
  }
  return value;
}
