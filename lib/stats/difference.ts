import { mean, sampleStandardDeviation } from 'simple-statistics';
import { requireFinite } from './finite.ts';
import { studentCdf, studentQuantile } from './student.ts';

/** A difference sets the candidate's mean against the baseline's. */
export interface Difference {
  /** This counts the pairs, or the runs on the smaller side. */
  n: number;
  /** Candidate minus baseline. */
  difference: number;
  /** Candidate over baseline; absent when the baseline is 0. */
  ratio?: number;
  standardError: number;
  df: number;
  /** This p-value is two-sided and uncorrected, so verdicts must come from `judgeFamily`. */
  p: number;
}

interface Moments {
  mean: number;
  /** Absent for a single run. */
  sd?: number;
  n: number;
}

interface Judgement {
  low?: number;
  high?: number;
  pAdjusted?: number;
  detected: boolean;
}

/** With fewer runs, luck gives identical differences too often for any verdict. */
export const MIN_RUNS = 5;

const FAMILY_ALPHA = 0.05;

/** Relative to the values compared, anything this small is floating-point rounding. */
const ROUNDING = 1e-9;

/** A paired t-test. The values at one index come from runs that met the same arrivals and faults. */
export function pairedDifference(baseline: readonly number[], candidate: readonly number[]): Difference {
  if (baseline.length !== candidate.length) {
    throw new RangeError(`Cannot pair ${baseline.length} values with ${candidate.length}.`);
  }
  const { n, sd = 0 } = moments(candidate.map((value, run) => value - (baseline[run] as number)));
  const noise = { n, standardError: sd / Math.sqrt(n), df: n - 1 };
  return tTest(moments(baseline).mean, moments(candidate).mean, noise);
}

export function independentDifference(baseline: readonly number[], candidate: readonly number[]): Difference {
  return differenceFromMoments(moments(baseline), moments(candidate));
}

/**
 * Welch's t-test, made cautious in two ways. It takes the smaller side's degrees of freedom, as Welch's own
 * raise up to twice the stated false alarms on runs with two outcomes. And a side with fewer runs is taken
 * to vary at least as much as the other, as a few runs often miss a rare outcome and so look precise.
 */
export function differenceFromMoments(baseline: Moments, candidate: Moments): Difference {
  requireFinite([baseline, candidate].flatMap((side) => [side.mean, side.sd ?? 0, side.n]));
  const varianceOfMean = (side: Moments, other: Moments): number =>
    Math.max(side.sd ?? 0, side.n < other.n ? (other.sd ?? 0) : 0) ** 2 / side.n;
  const standardError = Math.sqrt(varianceOfMean(baseline, candidate) + varianceOfMean(candidate, baseline));
  const n = Math.min(baseline.n, candidate.n);
  return tTest(baseline.mean, candidate.mean, { n, standardError, df: n - 1 });
}

/**
 * Verdicts and intervals that hold together 95% of the time, by Bonferroni's correction, which allows any
 * correlation. A difference is detected exactly when its interval excludes 0.
 */
export function judgeFamily(differences: readonly Difference[]): Judgement[] {
  for (const { difference, standardError, p } of differences) requireFinite([difference, standardError, p]);
  const judged = differences.filter(({ n }) => n >= MIN_RUNS);
  // Leaving out what is identical throughout is safe: no relabelling of the runs would change that set.
  const size = Math.max(1, judged.filter((each) => each.difference !== 0 || each.standardError > 0).length);
  const isDeterministic = judged.every(({ standardError }) => standardError === 0);
  return differences.map((each) => {
    if (each.n < MIN_RUNS) return { detected: false };
    return each.standardError > 0 ? judgeNoisy(each, size) : judgeConstant(each, size, isDeterministic);
  });
}

function judgeNoisy({ difference, standardError, df, p }: Difference, familySize: number): Judgement {
  const margin = -studentQuantile(FAMILY_ALPHA / familySize / 2, df) * standardError;
  const [low, high] = [difference - margin, difference + margin];
  return { low, high, pAdjusted: Math.min(1, p * familySize), detected: low > 0 || high < 0 };
}

/**
 * Where there is noise, a small count or a share can be one step higher in every run by luck. Two draws
 * from one distribution differ by a given step at most 1 time in 4, which bounds that luck.
 */
function judgeConstant(
  { difference, n, p }: Difference,
  familySize: number,
  isDeterministic: boolean,
): Judgement {
  const mayBeLuck = !isDeterministic && Math.abs(difference) <= 1 + ROUNDING;
  const pAdjusted = Math.min(1, Math.max(p, mayBeLuck ? 2 / 4 ** n : 0) * familySize);
  if (pAdjusted < FAMILY_ALPHA) return { low: difference, high: difference, pAdjusted, detected: true };
  return { low: Math.min(0, difference), high: Math.max(0, difference), pAdjusted, detected: false };
}

function moments(values: readonly number[]): Moments {
  requireFinite(values);
  const n = values.length;
  return { n, mean: mean([...values]), sd: n > 1 ? sampleStandardDeviation([...values]) : undefined };
}

function tTest(
  baseline: number,
  candidate: number,
  noise: Pick<Difference, 'n' | 'standardError' | 'df'>,
): Difference {
  const rounding = ROUNDING * Math.max(Math.abs(baseline), Math.abs(candidate));
  const difference = Math.abs(candidate - baseline) > rounding ? candidate - baseline : 0;
  const standardError = noise.standardError > rounding ? noise.standardError : 0;
  const isTestable = difference !== 0 && noise.df > 0;
  return {
    n: noise.n,
    df: noise.df,
    difference,
    standardError,
    p: isTestable ? 2 * studentCdf(-Math.abs(difference) / standardError, noise.df) : 1,
    ...(baseline !== 0 && { ratio: difference === 0 ? 1 : candidate / baseline }),
  };
}
