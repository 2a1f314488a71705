/** simple-statistics lets NaN through, and a NaN in a comparison would read as "no difference detected". */
export function requireFinite(values: readonly number[]): void {
  if (values.length === 0) throw new RangeError('Statistics need at least one value.');
  const bad = values.findIndex((value) => !Number.isFinite(value));
  if (bad >= 0) throw new RangeError(`Statistics need finite numbers, but got ${values[bad]}.`);
}
