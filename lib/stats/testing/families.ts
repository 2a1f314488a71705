import { normal, type Random } from '../../time/random.ts';
import { type Difference, judgeFamily } from '../difference.ts';
import { poisson, rate, repeat, shapes } from './samples.ts';

export type Compare = (baseline: number[], candidate: number[]) => Difference;

/** Ten metrics of one run of an arm, tied together by its failures, its pace and whether it collapsed. */
export function mixedRun(random: Random): number[] {
  const failures = poisson(random, 1);
  const pace = shapes.lognormal(random);
  const collapse = random() < 0.3 ? normal(random, 160, 20) : 0;
  return [
    failures,
    failures / 200,
    200 + failures + poisson(random, 3),
    shapes.mostlyZero(random),
    shapes.offByOne(random),
    pace,
    pace + shapes.exponential(random) / 100,
    collapse + pace,
    Math.round(30 * collapse) + failures,
    shapes.normal(random),
  ];
}

/** How often anything is detected among arms that do not differ. Each arm has a baseline of its own. */
export function falseAlarmRate(
  trials: number,
  arms: number,
  [baselineRuns, candidateRuns]: number[],
  compare: Compare,
  run: () => number[],
): number {
  const compareArm = () => {
    const [baseline, candidate] = [repeat(baselineRuns, run), repeat(candidateRuns, run)];
    const column = (rows: number[][], metric: number) => rows.map((row) => row[metric]);
    return baseline[0].map((_, metric) => compare(column(baseline, metric), column(candidate, metric)));
  };
  return rate(trials, () => judgeFamily(repeat(arms, compareArm).flat()).some(({ detected }) => detected));
}
