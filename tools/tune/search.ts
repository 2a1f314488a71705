// A pattern search with racing. From the best so far it tries a step each way along each axis, and a few
// random moves of several axes, which let it slide along a constraint. All candidates meet the same seeds, so
// a few runs tell most of them from the best. It goes through rungs of ever more runs: the first finds the
// region cheaply, and the last finds the margin that the noise calls for.

import { standardDeviation } from 'simple-statistics';
import type { SweptValue } from '../../engine/results/point.ts';
import type { Budget } from './budget.ts';
import { Moves, type Position } from './moves.ts';
import { isMetric, type Problem } from './problem.ts';
import { Sample, tightestMargin, totalViolation } from './sample.ts';

/** A candidate is feasible if a further set of runs would keep every bound with this chance. */
export const SAFE_CHANCE = 0.95;
/** Each rung's part of the last one's trials, its part of the budget, and its first step along an axis. */
const RUNGS = [
  { trials: 1 / 15, until: 0.3, step: 1 / 4 },
  { trials: 1 / 4, until: 0.62, step: 1 / 8 },
  { trials: 1, until: 1, step: 1 / 64 },
];
/** Of the allowance, so that the last rung can afford a handful of candidates. */
const LAST_TRIALS = 0.06;
/** Rounds without a gain, at the smallest steps, after which a rung ends. */
const PATIENCE = 12;
/** In standard errors of a single candidate. Shared seeds cancel much of that noise. */
const LUCK = 0.5;

export class Candidate extends Sample {
  constructor(
    problem: Problem,
    readonly position: Position,
  ) {
    const values = problem.axes.map(({ path, values }, axis) => [
      path,
      values[position[axis] as number] as SweptValue,
    ]);
    super(problem, Object.fromEntries(values), problem.own.scenario.seed);
  }
}

export class Search {
  best: Candidate | undefined;
  /** Of the rung that it has reached. */
  trials = 1;
  private readonly known = new Map<string, Candidate>();
  private readonly moves: Moves;
  private limit = 0;

  constructor(
    private readonly problem: Problem,
    private readonly budget: Budget,
  ) {
    this.moves = new Moves(problem);
  }

  /** Those that were run or set aside, in the order in which they were thought of. */
  get candidates(): Candidate[] {
    return [...this.known.values()].filter(({ trials, setAside }) => trials.length > 0 || setAside);
  }

  candidateAt(position: Position): Candidate {
    const candidate = this.known.get(String(position)) ?? new Candidate(this.problem, position);
    this.known.set(String(position), candidate);
    return candidate;
  }

  /** Spends at most `allowance` trials. */
  async run(allowance: number): Promise<void> {
    const affordable = Math.floor(allowance * LAST_TRIALS);
    const last = Math.max(2, Math.min(affordable, Math.max(60, 2 * this.problem.own.scenario.runs)));
    for (const rung of RUNGS) {
      this.trials = Math.ceil(last * rung.trials);
      this.limit = Math.floor(allowance * rung.until);
      if (!(await this.start())) continue;
      await this.climb(rung.step);
    }
  }

  isChanged({ position }: Candidate, axis: number): boolean {
    return position[axis] !== this.moves.own[axis];
  }

  /** A candidate at each value of the objective, if that is a varied path, with the rest as they are. */
  alongObjective({ position }: Candidate): Candidate[] {
    const { axes, objective } = this.problem;
    const axis = axes.findIndex(({ path }) => path === objective.name);
    return axes[axis]?.values.map((_, index) => this.candidateAt(position.with(axis, index))) ?? [];
  }

  /** Gives the best so far the runs of this rung or, if there is none, looks all over for one. */
  private async start(): Promise<boolean> {
    if (this.best) await this.budget.extend([this.best], this.trials, this.limit);
    if (this.best?.setAside) this.best = undefined;
    if (this.best) return this.best.trials.length >= this.trials;
    const earlier = this.candidates.filter(({ setAside }) => !setAside);
    const pool =
      earlier.length > 0 ? earlier : this.moves.spread().map((position) => this.candidateAt(position));
    const tried = await this.budget.extend([...new Set(pool)], this.trials, this.limit);
    this.best = tried.toSorted((a, b) => this.compare(a, b, this.trials))[0];
    return this.best !== undefined;
  }

  private async climb(firstStep: number): Promise<void> {
    const { axes } = this.problem;
    const steps = axes.map(({ values }) => Math.ceil(values.length * firstStep));
    for (let idle = 0; idle < PATIENCE && this.budget.spent < this.limit; ) {
      const before = this.best;
      const wereSmallest = steps.every((step) => step === 1);
      for (const [index, step] of steps.entries()) {
        const hasMoved = await this.race(
          this.moves.neighbours((this.best as Candidate).position, index, step),
        );
        steps[index] = hasMoved
          ? Math.min(2 * step, axes[index]?.values.length as number)
          : Math.ceil(step / 2);
      }
      if (axes.length > 1) await this.race([...this.repairs(), ...this.leaps(firstStep)]);
      idle = this.best === before && wereSmallest ? idle + 1 : 0;
    }
  }

  private leaps(firstStep: number): Position[] {
    const best = this.best as Candidate;
    const leap = (): Position =>
      this.moves.leap(best.position, Math.min(1 / 2, 8 * firstStep), this.isFeasible(best));
    return [leap(), leap(), ...this.moves.simpler(best.position)];
  }

  /** The nearest miss of those with a better objective, moved along another axis in case that mends it. */
  private repairs(): Position[] {
    const { axes, objective } = this.problem;
    const best = this.best as Candidate;
    const shortfall = (each: Candidate): number => totalViolation(each.forecastExcesses(SAFE_CHANCE));
    const [miss] = this.candidates
      .filter((each) => !each.setAside && shortfall(each) > 0 && each.loss() < best.loss(each.trials.length))
      .sort((a, b) => shortfall(a) - shortfall(b));
    if (!miss || !this.isFeasible(best)) return [];
    return axes.flatMap(({ path, values }, axis) =>
      path === objective.name ? [] : this.moves.neighbours(miss.position, axis, Math.ceil(values.length / 8)),
    );
  }

  /** Doubles the challengers' runs, dropping those that fall behind. True if one takes the lead. */
  private async race(positions: Position[]): Promise<boolean> {
    const best = this.best as Candidate;
    const isKnownWorse = (each: Candidate): boolean =>
      !isMetric(this.problem.objective.name) && this.isFeasible(best) && each.loss() > best.loss();
    let field = [...new Set(positions.map((position) => this.candidateAt(position)))].filter(
      (each) => each !== best && !isKnownWorse(each),
    );
    for (let trials = 1; trials < this.trials; trials *= 2) {
      const running = await this.budget.extend(field, trials, this.limit);
      field = running.filter((each) => this.mayWin(each, trials));
    }
    const finished = await this.budget.extend(field, this.trials, this.limit);
    this.best = [best, ...finished].sort((a, b) => this.compare(a, b, this.trials))[0];
    return this.best !== best;
  }

  /** Whether a challenger's first trials, against the best's same trials, leave it a chance. */
  private mayWin(challenger: Candidate, trials: number): boolean {
    const best = this.best as Candidate;
    const [early, bestEarly] = [challenger, best].map((each) => each.forecastExcesses(SAFE_CHANCE, trials));
    const bestFull = best.forecastExcesses(SAFE_CHANCE, this.trials);
    // A few trials are believed in part: as much of their gap is added to what the best has on all of its own.
    const belief = trials / (trials + 2);
    const likely = bestFull.map(
      (full, index) => full + belief * (Number(early?.[index]) - Number(bestEarly?.[index]) || 0),
    );
    if (!this.isFeasible(best)) {
      const isSilent = totalViolation(bestEarly as number[]) + totalViolation(early as number[]) === 0;
      return (
        totalViolation(likely) < totalViolation(bestFull) ||
        (isSilent && totalViolation(likely) === totalViolation(bestFull))
      );
    }
    const breaks = likely.some((excess, index) => excess > 0 && Number(early?.[index]) > 0);
    return (
      !breaks && (this.compareFeasible(challenger, best, trials) < 0 || this.mayBeLuck(challenger, trials))
    );
  }

  /** Whether a challenger's worse objective so far is within the noise of so few trials. */
  private mayBeLuck(challenger: Candidate, trials: number): boolean {
    const best = this.best as Candidate;
    const noise = standardDeviation(best.objectives(this.trials)) / Math.sqrt(trials);
    const gap = challenger.loss(trials) - best.loss(trials);
    return gap > 0 && gap < LUCK * noise;
  }

  isFeasible(candidate: Candidate): boolean {
    return totalViolation(candidate.forecastExcesses(SAFE_CHANCE, this.trials)) === 0;
  }

  /** Negative if `a` is better: nearer to feasible, and then as `compareFeasible` has it. */
  private compare(a: Candidate, b: Candidate, trials: number): number {
    const shortfall = (each: Candidate): number => totalViolation(each.forecastExcesses(SAFE_CHANCE, trials));
    return shortfall(a) - shortfall(b) || this.compareFeasible(a, b, trials);
  }

  /** By the objective, then by margin, then by how little is changed. */
  private compareFeasible(a: Candidate, b: Candidate, trials: number): number {
    return a.loss(trials) - b.loss(trials) || this.breakTie(a, b, trials);
  }

  /** Margins are compared to the hundredth, or noise would always speak before simplicity. */
  breakTie(a: Candidate, b: Candidate, trials = this.trials): number {
    const margin = (each: Candidate): number =>
      Math.floor(100 * tightestMargin(each.forecastExcesses(SAFE_CHANCE, trials)));
    const changes = (each: Candidate): number =>
      this.moves.own.filter((_, axis) => this.isChanged(each, axis)).length;
    return margin(b) - margin(a) || changes(a) - changes(b);
  }
}
