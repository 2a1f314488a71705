/**
 * How surprising it is that `hits` of `n` requests were hit, at the rate that suits them best: the negative
 * log-likelihood, in nats. Explanations of a log compete on this, plus a price for each thing that they assume.
 */
export function surprise(hits: number, n: number): number {
  const part = (count: number): number => (count > 0 ? -count * Math.log(count / n) : 0);
  return part(hits) + part(n - hits);
}
