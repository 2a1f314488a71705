// A glance at how a choice of settings fares under trouble, from a few runs. `stress` does it in earnest.

import type { Executor } from '../../engine/executor.ts';
import type { Point } from '../../engine/results/point.ts';
import type { RunResult } from '../../engine/run/run.ts';
import type { Cell } from '../../engine/scenario/plan.ts';
import type { TroubleName } from '../../engine/scenario/survive.ts';
import { isBroken, type RoughMargin } from '../stress/judge.ts';
import { shareOfBadDay } from '../stress/names.ts';
import type { Target } from '../stress/target.ts';
import { calmLevel, partOf, TROUBLES } from '../stress/troubles.ts';
import { Budget } from './budget.ts';
import { relativeExcess } from './constraints.ts';
import type { Problem } from './problem.ts';
import { Sample } from './sample.ts';
import type { Testbed } from './testbed.ts';

/** Choosing among equals stops once it has made this share of the budget's runs, or `least` if that is more. */
const ALLOWANCE = { share: 0.1, least: 14 };
const MOST_NAMED = 3;
/** A level gets one trial for each so many of the search's budget, up to `most`. */
const TRIALS = { per: 400, most: 4 };

export class Sturdiness {
  /** These come on top of the search's budget. */
  runs = 0;
  private readonly trials: number;
  private readonly allowance: number;
  private readonly verdicts = new Map<string, Promise<boolean>>();

  constructor(
    private readonly problem: Problem,
    private readonly execute: Executor,
    budget: Budget,
  ) {
    this.trials = Math.min(TRIALS.most, Math.ceil(budget.total / TRIALS.per));
    this.allowance = Math.max(ALLOWANCE.least, ALLOWANCE.share * budget.total) * problem.own.cells.length;
  }

  /** Says whether fewer of a bad day's troubles break `rival`. It is false once such questions have had their share. */
  async isSturdier(rival: Sample, than: Sample): Promise<boolean> {
    const weak = await this.findWeak(than);
    if (this.runs + weak.length > this.allowance || weak.length === 0) return false;
    await this.extend(rival, 0);
    if (rival.setAside) return false;
    if ((await this.findWeak(than, rival.settings, weak)).length === weak.length) return false;
    return (await this.findWeak(than, rival.settings)).length < weak.length;
  }

  /** Gives a candidate more trials with no trouble, outside the search's budget. */
  extend(sample: Sample, trials: number): Promise<void> {
    return this.run(this.problem, sample, trials);
  }

  /** Gives the troubles of which a bad day's worth breaks these settings, thinnest first. */
  async findThinnest(sample: Sample): Promise<RoughMargin[] | undefined> {
    const target = await this.problem.targetWith(sample.settings);
    if (target.hasDefault && (await this.breaks(target, sample, { ...sample.settings, errors: 0 })))
      return undefined;
    const narrow = async (trouble: TroubleName): Promise<RoughMargin> => {
      const margin = { trouble, survives: calmLevel(trouble), breaks: badDayFor(target, trouble) };
      for (let step = 0; step < 2; step++) {
        const middle =
          margin.survives > calmLevel(trouble)
            ? (margin.survives + margin.breaks) / 2
            : partOf(trouble, margin.breaks, 1 / 4);
        const level = Number(middle.toPrecision(3));
        margin[
          (await this.breaks(target, sample, { ...sample.settings, [trouble]: level }))
            ? 'breaks'
            : 'survives'
        ] = level;
      }
      return margin;
    };
    const margins = await Promise.all((await this.findWeak(sample)).map(narrow));
    const rank = ({ trouble, breaks }: RoughMargin): number => shareOfBadDay(trouble, breaks);
    return margins.sort((a, b) => rank(a) - rank(b)).slice(0, MOST_NAMED);
  }

  private async findWeak(
    calm: Sample,
    settings = calm.settings,
    among?: TroubleName[],
  ): Promise<TroubleName[]> {
    const target = await this.problem.targetWith(settings);
    const troubles = among ?? target.troubles.filter((name) => name !== 'outage-of-all');
    const verdicts = await Promise.all(
      troubles.map((name) => this.breaks(target, calm, { ...settings, [name]: badDayFor(target, name) })),
    );
    return troubles.filter((_, index) => verdicts[index]);
  }

  private breaks(target: Target, calm: Sample, settings: Point): Promise<boolean> {
    const judge = async (): Promise<boolean> => {
      const runs = this.pickTypicalRuns(calm);
      const sample = Object.assign(new Sample(target, settings, calm.seed, runs.length), { runs });
      await this.run(target, sample, runs.length);
      return sample.cells.length > 0 && isBroken(sample);
    };
    const key = JSON.stringify([settings, calm.seed]);
    const verdict = this.verdicts.get(key) ?? judge();
    this.verdicts.set(key, verdict);
    return verdict;
  }

  private async run(testbed: Testbed, sample: Sample, trials: number): Promise<void> {
    const { length } = testbed.own.cells;
    const budget = new Budget(testbed, this.execute, trials * length);
    await budget.extend([sample], trials);
    this.runs += budget.spent * length;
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
