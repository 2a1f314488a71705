// Least squares with no coefficient below zero, for the handful of terms that a step has.

import { sumSimple as sum } from 'simple-statistics';

export interface Equation {
  terms: number[];
  value: number;
  weight: number;
}

/** Smaller gains and pivots than this are rounding. */
const NEGLIGIBLE = 1e-9;

export function dot(a: number[], b: number[]): number {
  return a.reduce((total, each, index) => total + each * (b[index] as number), 0);
}

/** Tries every subset of the terms. Of terms that the equations cannot tell apart, the earlier is used. */
export function nonNegativeFit(equations: Equation[]): number[] {
  const all = (equations[0]?.terms ?? []).map((_, index) => index);
  const product = (a: number, of: (equation: Equation) => number): number =>
    sum(equations.map((each) => each.weight ** 2 * (each.terms[a] as number) * of(each)));
  const squares = all.map((a) => all.map((b) => product(a, ({ terms }) => terms[b] as number)));
  const targets = all.map((a) => product(a, ({ value }) => value));
  let [best, most] = [all.map(() => 0), 0];
  for (let subset = 1; subset < 2 ** all.length; subset++) {
    const used = all.filter((term) => subset & (1 << term));
    const solved = solve(used.map((a) => [...used.map((b) => squares[a]?.[b]), targets[a]] as number[]));
    if (!solved?.every((each) => each >= 0)) continue;
    const coefficients = all.map((term) => solved[used.indexOf(term)] ?? 0);
    const explained = dot(coefficients, targets);
    if (explained > most * (1 + NEGLIGIBLE)) [best, most] = [coefficients, explained];
  }
  return best;
}

/** By Gauss and Jordan. Each row ends with its right side. Gives nothing if a term repeats the others. */
function solve(system: number[][]): number[] | undefined {
  let rows = system;
  for (const [at, original] of system.entries()) {
    const row = rows[at] as number[];
    const pivot = row[at] as number;
    if (pivot <= NEGLIGIBLE * (original[at] as number)) return undefined;
    const unit = row.map((each) => each / pivot);
    rows = rows.map((other) =>
      other === row
        ? unit
        : other.map((each, column) => each - (other[at] as number) * (unit[column] as number)),
    );
  }
  return rows.map((row) => row.at(-1) as number);
}
