// A glance at how a choice of settings fares under trouble, from a few runs. `stress` does it in earnest.

import type { Executor } from '../../engine/executor.ts';
import type { Point } from '../../engine/results/point.ts';
import type { RunResult } from '../../engine/run/run.ts';
import type { Cell } from '../../engine/scenario/plan.ts';
import type { TroubleName } from '../../engine/scenario/survive.ts';
import { Budget, jobsPerTrial } from '../search/budget.ts';
import { relativeExcess } from '../search/constraints.ts';
import { Sample } from '../search/sample.ts';
import { calmLevel, partOf, TROUBLES } from '../search/troubles.ts';
import { isBroken, type RoughMargin } from '../stress/judge.ts';
import { shareOfBadDay } from '../stress/names.ts';
import type { Target } from '../stress/target.ts';
import type { Problem } from './problem.ts';

/**
 * Choosing among equals may take a `share` of the budget, or `least` trials. It simulates no more than `jobs`
 * jobs, so a large scenario goes without, and it must `leave` some trials to confirm with.
 */
const FOR_EQUALS = { jobs: 100_000, share: 0.08, least: 20, leave: 45 };
const MOST_NAMED = 3;
/** A level gets one trial for each so many of the search's budget, up to `most`. */
const TRIALS = { per: 600, most: 4 };

export class Sturdiness {
  /** A trial under one trouble may be only part of one of the search's, so runs are counted apart. */
  private runs = 0;
  private charged = 0;
  private limit: number | undefined;
  private readonly trials: number;
  private readonly verdicts = new Map<string, boolean>();

  constructor(
    private readonly problem: Problem,
    private readonly execute: Executor,
    private readonly budget: Budget,
  ) {
    this.trials = Math.min(TRIALS.most, Math.ceil(budget.total / TRIALS.per));
  }

  /** The budget has been charged for this many runs more than were made. */
  get overcharged(): number {
    return this.charged * this.problem.own.cells.length - this.runs;
  }

  /** Says whether fewer of a bad day's troubles break `rival`. If so, it gets `trials` trials with no trouble. */
  async isSturdier(rival: Sample, than: Sample, trials: number): Promise<boolean> {
    const { budget } = this;
    const affordable = FOR_EQUALS.jobs / jobsPerTrial(this.problem.own);
    const allowance = Math.floor(
      Math.min(affordable, Math.max(FOR_EQUALS.least, FOR_EQUALS.share * budget.total)),
    );
    this.limit ??= Math.min(budget.spent + allowance, budget.total - FOR_EQUALS.leave);
    const weak = await this.findWeak(than, than.settings);
    if (!weak?.length || (await budget.extend([rival], 0)).length === 0) return false;
    const still = await this.findWeak(than, rival.settings, weak);
    if (!still || still.length === weak.length) return false;
    const own = await this.findWeak(than, rival.settings);
    if (!own || own.length >= weak.length) return false;
    return (await budget.extend([rival], trials, this.limit)).length > 0;
  }

  /** Gives the troubles of which a bad day's worth breaks these settings, thinnest first, from what is left. */
  async findThinnest(calm: Sample): Promise<RoughMargin[] | undefined> {
    this.limit = this.budget.total;
    const target = await this.problem.targetWith(calm.settings);
    const breaks = async (trouble: TroubleName, level: number): Promise<boolean | undefined> =>
      (await this.judge(target, calm, [{ ...calm.settings, [trouble]: level }]))?.[0];
    if (target.hasDefault && (await breaks('errors', 0))) return undefined;
    const margins = (await this.findWeak(calm, calm.settings))?.map((trouble) => ({
      trouble,
      survives: calmLevel(trouble),
      breaks: badDayFor(target, trouble),
    }));
    for (const margin of margins ? [...margins, ...margins] : []) {
      const { trouble, survives, breaks: broken } = margin;
      const middle = survives > calmLevel(trouble) ? (survives + broken) / 2 : partOf(trouble, broken, 1 / 4);
      const level = Number(middle.toPrecision(3));
      const verdict = await breaks(trouble, level);
      if (verdict !== undefined) margin[verdict ? 'breaks' : 'survives'] = level;
    }
    const rank = ({ trouble, breaks }: RoughMargin): number => shareOfBadDay(trouble, breaks);
    return margins?.sort((a, b) => rank(a) - rank(b)).slice(0, MOST_NAMED);
  }

  private async findWeak(
    calm: Sample,
    settings: Point,
    among?: TroubleName[],
  ): Promise<TroubleName[] | undefined> {
    const target = await this.problem.targetWith(settings);
    const troubles = among ?? target.troubles.filter((name) => name !== 'outage-of-all');
    const troubled = troubles.map((name) => ({ ...settings, [name]: badDayFor(target, name) }));
    const verdicts = await this.judge(target, calm, troubled);
    return verdicts && troubles.filter((_, index) => verdicts[index]);
  }

  /** Says of each of these settings whether it breaks, or nothing if the budget cannot tell of them all. */
  private async judge(target: Target, calm: Sample, all: Point[]): Promise<boolean[] | undefined> {
    const keyOf = (settings: Point): string => JSON.stringify([settings, calm.seed]);
    const runs = this.pickTypicalRuns(calm);
    const samples = all
      .filter((settings) => !this.verdicts.has(keyOf(settings)))
      .map((settings) => Object.assign(new Sample(target, settings, calm.seed, runs.length), { runs }));
    const wanted = samples.length * runs.length * target.own.cells.length;
    const due = (more: number): number =>
      Math.ceil((this.runs + more) / this.problem.own.cells.length) - this.charged;
    if (wanted > 0 && this.budget.spent + due(wanted) > Number(this.limit)) return undefined;
    const budget = new Budget(target, this.execute, wanted);
    await budget.extend(samples, runs.length);
    this.runs += budget.spent * target.own.cells.length;
    this.budget.spent += due(0);
    this.charged += due(0);
    for (const sample of samples)
      this.verdicts.set(keyOf(sample.settings), sample.cells.length > 0 && isBroken(sample));
    return all.map((settings) => Boolean(this.verdicts.get(keyOf(settings))));
  }

  /** So few runs could break a bound by luck alone, so they are those that were middling with no trouble. */
  private pickTypicalRuns({ trials, cells }: Sample): number[] {
    const worstExcess = (results: RunResult[]): number =>
      Math.max(
        ...this.problem.constraints.map((each) => {
          const value = each.read(results[each.cell] as RunResult, cells[each.cell] as Cell);
          return value === undefined || each.implied ? -1 : relativeExcess(each, value);
        }),
      );
    const excesses = trials.map(worstExcess);
    const ranked = [...trials.keys()].sort((a, b) => Number(excesses[a]) - Number(excesses[b]));
    const first = Math.max(0, Math.floor((ranked.length - this.trials) / 2));
    return ranked.slice(first, first + this.trials).map((trial) => trial + 1);
  }
}

function badDayFor({ own }: Target, trouble: TroubleName): number {
  const { badDay, rungs } = TROUBLES[trouble];
  return Number(Math.min(badDay, Math.max(...own.cells.flatMap(rungs))).toPrecision(3));
}
