// Finds how much of one trouble an arm survives. A few runs of each level find the edge, and many runs on a
// fresh seed then find a level inside it that can be relied on, and one outside it that fails.

import type { TroubleName } from '../../engine/scenario/survive.ts';
import type { Budget } from '../search/budget.ts';
import { type Constraint, relativeExcess } from '../search/constraints.ts';
import { freshSeed, Sample } from '../search/sample.ts';
import {
  FEWEST_FRESH_TRIALS,
  findWeakest,
  isBroken,
  isClearlyBroken,
  isSafe,
  trialsAt,
  wasRun,
} from './judge.ts';
import { buildLadder, type Ladder } from './ladder.ts';
import type { Target } from './target.ts';

/** Each purpose has a seed of its own, so that none judges by the luck that guided another. */
export const SEEDS = { margin: 1, break: 2, recovery: 3, map: 4 };
const MOST_PROBE_TRIALS = 8;
const MOST_FRESH_TRIALS = 120;
/** Rare breaks are taken to fade out within this share of the distance from common ones to the lowest seen. */
const STEP_BACK = 0.6;
/** A break is looked for this many levels past the edge. */
const PAST_THE_EDGE = [3, 7, 16];

/** These index the ladder. Without `broke`, `held` is the most that could be tried. */
interface Edge {
  held: number;
  broke?: number;
}

export interface FoundMargin {
  survives: number;
  /** These fresh runs are at that level. There are none if it is no trouble at all, or if the budget ran out. */
  safe?: Sample;
  broken?: Sample;
  isConfirmed: boolean;
}

export class MarginSearch {
  private readonly ladder: Ladder;
  private readonly probeTrials: number;
  private readonly freshTrials: number;
  private readonly probes = new Map<number, Sample>();
  private readonly fresh = new Map<number, Sample>();
  private top: number;

  constructor(
    private readonly target: Target,
    private readonly trouble: TroubleName,
    private readonly budget: Budget,
    required?: number,
  ) {
    this.ladder = buildLadder(target, trouble, required);
    this.top = this.ladder.levels.length - 1;
    this.probeTrials = Math.min(MOST_PROBE_TRIALS, Math.ceil(budget.total / 60));
    this.freshTrials = Math.min(
      MOST_FRESH_TRIALS,
      Math.max(FEWEST_FRESH_TRIALS, Math.floor(budget.total / 6)),
    );
  }

  async run(): Promise<FoundMargin> {
    const edge = await this.findEdge();
    const breakTrials = Math.min(2 * this.probeTrials, FEWEST_FRESH_TRIALS);
    const found = await this.findSafe(edge, this.budget.total - breakTrials * (edge.broke ? 2 : 0));
    // With no safe level, the estimate must at least lie below all that fresh runs have ruled out.
    const index =
      found ?? Math.max(0, Math.min(edge.held, ...[...this.fresh.keys()].map((each) => each - 5)));
    const safe = found ? this.fresh.get(found) : undefined;
    return {
      survives: this.ladder.levels[index] as number,
      safe,
      broken: await this.findBreak(index, edge, breakTrials),
      isConfirmed: found !== undefined,
    };
  }

  private sampleAt(index: number, seed: number, decidedBy?: number): Sample {
    return new Sample(this.target, { [this.trouble]: this.ladder.levels[index] as number }, seed, decidedBy);
  }

  /** More trouble is not always worse, so it climbs from the bottom and stops at the first break. */
  private async findEdge(): Promise<Edge> {
    const edge: Edge = { held: 0 };
    const rungs = [...this.ladder.rungs];
    while (edge.broke === undefined ? rungs.length > 0 : edge.broke - edge.held > 2) {
      const index = edge.broke === undefined ? (rungs.shift() as number) : (edge.held + edge.broke) >> 1;
      const sample = this.sampleAt(index, this.target.own.scenario.seed, this.probeTrials);
      await this.budget.extend([sample], Math.ceil(this.probeTrials / 3));
      // A level whose first runs are far inside every bound needs no more of them.
      if (sample.margin() < 0.5 || edge.broke) await this.budget.extend([sample], this.probeTrials);
      if (!wasRun(sample)) break;
      this.probes.set(index, sample);
      edge[isBroken(sample) ? 'broke' : 'held'] = index;
    }
    if (edge.broke === undefined) this.top = edge.held;
    return edge;
  }

  /** Gallops from the edge until one level is safe and another is not, and then bisects. */
  private async findSafe({ held, broke }: Edge, limit: number): Promise<number | undefined> {
    let [safe, unsafe]: (number | undefined)[] = [];
    let index = Math.max(0, broke ? held - 3 : held);
    // The end of the budget is kept for the step back from a cliff.
    const spendable = limit - (broke ? FEWEST_FRESH_TRIALS : 0);
    for (let step = 5; ; step *= 2) {
      const verdict = await this.tryFresh(index, safe === undefined ? limit : spendable);
      if (verdict === undefined) break;
      if (verdict) safe = index;
      else unsafe = index;
      if (safe === undefined) index = Math.max(0, index - step);
      else if (unsafe !== undefined) index = (safe + unsafe) >> 1;
      else index = Math.min(safe + step, broke && safe < broke ? broke : this.top);
      if (index === safe) break;
    }
    if (safe === undefined || unsafe === undefined || !this.isCliff(safe, unsafe)) return safe;
    // The breaks of single runs thin out below the edge. One freak far below it must not take the whole margin.
    const distance = Math.min(Math.max(0, (broke ?? 0) - unsafe), unsafe / 2);
    const back = Math.max(0, unsafe - Math.ceil(STEP_BACK * distance) - 2);
    if (back >= safe || back === 0) return Math.min(back, safe);
    await this.tryFresh(back, limit, FEWEST_FRESH_TRIALS);
    const sample = this.fresh.get(back);
    if (!sample) return safe;
    return isBroken(sample) ? undefined : back;
  }

  /** Says whether the level is safe, or nothing if the budget cannot tell. */
  private async tryFresh(
    index: number,
    limit: number,
    wanted = this.freshTrials,
  ): Promise<boolean | undefined> {
    if (index === 0) return true;
    const { seed, runs } = this.target.own.scenario;
    const sample = this.sampleAt(index, freshSeed(seed, SEEDS.margin), Math.min(runs, wanted));
    const most = Math.min(trialsAt(sample.settings, wanted), limit - this.budget.spent);
    if (most < FEWEST_FRESH_TRIALS) return undefined;
    this.fresh.set(index, sample);
    for (const trials of [most / 4, most / 2, most].map(Math.ceil)) {
      await this.budget.extend([sample], trials);
      if (isBroken(sample) && (trials >= 4 || sample.hasTripped)) return false;
    }
    return isSafe(this.target, sample);
  }

  /** Says whether a few runs broke a bound of which the level below gave no warning, as when one collapses. */
  private isCliff(safe: number, unsafe: number): boolean {
    const [below, above] = [safe, unsafe].map((index) => this.fresh.get(index));
    if (!below || !above || above.setAside) return false;
    const weakest = findWeakest(above.forecastExcesses());
    const constraint = this.target.constraints[weakest] as Constraint;
    const excesses = (sample: Sample): number[] =>
      sample.valuesOf(constraint).map((value) => relativeExcess(constraint, value));
    const isQuiet = excesses(below).every((excess) => excess === 0 || excess < -0.5);
    return isQuiet && excesses(above).some((excess) => excess <= 0);
  }

  /** Its runs go to their end, since one that is ended early does not tell which bound gave way. */
  private async findBreak(safe: number, { broke }: Edge, trials: number): Promise<Sample | undefined> {
    const known = [...this.probes, ...this.fresh]
      .filter(([index, sample]) => index > safe && isBroken(sample))
      .sort(([a], [b]) => b - a);
    const [nearest] = known;
    if (!nearest) return undefined;
    let broken = nearest[1];
    const from = Math.max(safe, (broke ?? nearest[0]) - 1);
    for (const index of new Set(PAST_THE_EDGE.map((step) => Math.min(this.top, from + step)))) {
      const sample = this.sampleAt(index, freshSeed(this.target.own.scenario.seed, SEEDS.break));
      await this.budget.extend([sample], trials);
      if (sample.cells.length === 0 || !isBroken(sample)) continue;
      broken = sample;
      if (isClearlyBroken(sample)) break;
    }
    return known.find(([index]) => index === broke && broken === nearest[1])?.[1] ?? broken;
  }
}
