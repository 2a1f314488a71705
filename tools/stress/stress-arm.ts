// All that is found out about one arm. Each part has a budget of its own, so the parts can run at once and
// still go the same way on any number of threads.

import type { Cell } from '../../engine/scenario/plan.ts';
import type { TroubleLevels, TroubleName } from '../../engine/scenario/survive.ts';
import type { Budget } from '../search/budget.ts';
import { computeStatistic } from '../search/forecast.ts';
import { buildConstraints } from '../search/implied.ts';
import { freshSeed, Sample } from '../search/sample.ts';
import type { Testbed } from '../search/testbed.ts';
import { calmLevel, isTemporary, partOf, spanOf, TROUBLES } from '../search/troubles.ts';
import { summarizeWork } from '../search/work.ts';
import type { Breaks } from './breaks.ts';
import { isBroken, measureLatency, wasRun } from './judge.ts';
import { roundLevel } from './ladder.ts';
import { MarginSearch, SEEDS } from './margin.ts';
import { judgeAftermath, watching } from './recovery.ts';
import type { Breakage, Margin, Recovery, StressedArm } from './result.ts';
import type { Target } from './target.ts';

/** These are shares of a trouble's trials. Its margin gets what is left. */
const SHARES = { recovery: 0.15, required: 0.25 };
const MOST_RECOVERY_TRIALS = 6;
const MOST_PAIR_TRIALS = 12;
/** Recovery is tried up to these, or up to the break if that is further. */
const SEVERE = { spike: 3, shareOfTheRun: 0.25 };

/** Every part of a stress test draws its runs from here, and leaves its breaks here. */
export interface Means {
  /** Gives a budget of this many trials. */
  allow(testbed: Testbed, trials: number): Budget;
  breaks: Breaks;
}

export async function stressWith(
  target: Target,
  trouble: TroubleName,
  required: number | undefined,
  trials: number,
  means: Means,
): Promise<Margin> {
  const { runs, seed } = target.own.scenario;
  const forRecovery = isTemporary(trouble) ? Math.max(4, Math.floor(trials * SHARES.recovery)) : 0;
  const forRequired = required ? Math.min(runs, Math.ceil(trials * SHARES.required)) : 0;
  const budget = means.allow(target, trials - forRecovery - forRequired);
  const found = await new MarginSearch(target, trouble, budget, required).run();
  const { safe, isConfirmed } = found;
  let { survives, broken } = found;
  let met = required === undefined ? undefined : isConfirmed && survives >= required;
  let sustains = safe && findSustainable(target, trouble, survives, safe);
  // Between the level that is safe and the one that breaks, the scenario's own runs decide, as in `run`.
  if (required && !met && Number(broken?.settings[trouble] ?? Number.POSITIVE_INFINITY) > required) {
    const sample = new Sample(target, { [trouble]: required }, seed);
    await means.allow(target, forRequired).extend([sample], forRequired);
    met = !isBroken(sample);
    if (met) sustains ??= findSustainable(target, trouble, required, sample);
    if (!met && sample.cells.length > 0) broken = sample;
    if (!met && survives >= required) survives = calmLevel(trouble);
  }
  // A level that only a short run can bear is not met, as in `tune`.
  if (required && sustains !== undefined && sustains < required) met = false;
  const tried = broken?.settings[trouble] as number | undefined;
  const breaks = tried && (TROUBLES[trouble].asApplied?.(target.own.cells[0] as Cell, tried) ?? tried);
  const work = safe && summarizeWork(safe);
  const recovery =
    forRecovery > 0
      ? await measureRecovery(target, trouble, breaks ?? survives, forRecovery, means)
      : undefined;
  return {
    arm: target.arm,
    trouble,
    survives,
    breaks,
    breakage: broken && means.breaks.add(target, broken, trouble),
    confirmed: isConfirmed,
    runs: safe?.trials.length ?? 0,
    errorRate: work?.errorRate,
    degraded: work?.degraded,
    latencyP95Ms: safe && measureLatency(safe),
    sustains,
    recovers: recovery && recovery.down === 0,
    recovery,
    required,
    met,
  };
}

/** A rate limit starts with a full allowance, so a short run survives more load than a long one would. */
function findSustainable(
  target: Target,
  trouble: TroubleName,
  level: number,
  safe: Sample,
): number | undefined {
  if (trouble !== 'growth' && trouble !== 'quota') return undefined;
  const loads = buildConstraints(target.own, { paths: [], objective: '' })
    .filter(({ metric }) => metric === 'sustained_load')
    .map((constraint) => computeStatistic(safe.valuesOf(constraint), 'mean') || 0);
  const load = Math.max(...loads);
  if (load <= 1) return undefined;
  const lasting = trouble === 'growth' ? level / load : 1 - (1 - level) * load;
  return Math.max(calmLevel(trouble), Number(lasting.toPrecision(3)));
}

/** Tries the level at which the arm breaks and two that are worse, until it stays down. */
async function measureRecovery(
  target: Target,
  trouble: TroubleName,
  edge: number,
  allowed: number,
  { allow, breaks }: Means,
): Promise<Recovery | undefined> {
  const span = spanOf(target.own.cells[0] as Cell).ms;
  if (span === 0) return undefined;
  const isSpike = trouble === 'spike';
  const least = isSpike ? edge : Math.min(edge, roundLevel(span / 2));
  const most = Math.max(least, isSpike ? SEVERE.spike : roundLevel(span * SEVERE.shareOfTheRun));
  const budget = allow(watching(target), allowed);
  const trials = Math.min(MOST_RECOVERY_TRIALS, Math.floor(allowed / 4));
  const seed = freshSeed(target.own.scenario.seed, SEEDS.recovery);
  const calm = new Sample(target, { [trouble]: calmLevel(trouble) }, seed);
  let recovery: Recovery | undefined;
  for (const after of new Set([least, roundLevel(Math.sqrt(least * most)), most])) {
    const sample = new Sample(target, { [trouble]: after }, seed);
    await budget.extend([calm, sample], trials);
    const aftermath = judgeAftermath(sample, calm);
    if (!aftermath) continue;
    recovery = { after, ...aftermath };
    if (aftermath.down === 0) continue;
    if (isBroken(sample)) recovery.file = breaks.add(target, sample, `${trouble}-stays-down`).file;
    break;
  }
  return recovery;
}

/** Tries each two troubles together, at half of what the arm survives of each, and confirms a break afresh. */
export async function findPairs(
  target: Target,
  margins: Margin[],
  allowed: number,
  { allow, breaks }: Means,
): Promise<Pick<StressedArm, 'pairs' | 'pairsTried'>> {
  const halves = margins
    .filter(({ trouble, survives }) => survives > calmLevel(trouble))
    .map(({ trouble, survives }): TroubleLevels => {
      const half = partOf(trouble, survives, 1 / 2);
      return { [trouble]: Number(half.toPrecision(3)) };
    });
  const pairs = halves
    .flatMap((first, index) => halves.slice(index + 1).map((second) => ({ ...first, ...second })))
    .filter((levels) => !(levels.outage && levels['outage-of-all']));
  const { seed } = target.own.scenario;
  const budget = allow(target, allowed);
  const trials = Math.min(3, Math.ceil(allowed / pairs.length / 3));
  const samples = pairs.map((levels) => new Sample(target, levels, seed, trials));
  await budget.extend(samples, trials);
  const tried = samples.filter(wasRun);
  const severity = (sample: Sample): number => (sample.setAside ? Number.MAX_VALUE : sample.violation(0.5));
  const worstFirst = (a: Sample, b: Sample): number => severity(b) - severity(a);
  const suspects = tried.filter(isBroken).sort(worstFirst);
  const most = Math.max(2, Math.min(MOST_PAIR_TRIALS, Math.floor(budget.left / suspects.length)));
  const fresh = suspects.map(({ settings }) => new Sample(target, settings, freshSeed(seed, SEEDS.break)));
  await budget.extend(fresh, most);
  const add = (sample: Sample): Breakage =>
    breaks.add(target, sample, Object.keys(sample.settings).join('-and-'));
  return { pairs: fresh.filter(isBroken).sort(worstFirst).map(add), pairsTried: tried.length };
}
