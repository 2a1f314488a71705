// A pattern search with racing. From the best so far it tries a step each way along each axis, and a few
// random moves of several axes, which let it slide along a constraint. All candidates meet the same seeds, so
// a few runs tell most of them from the best. It goes through rungs of ever more runs: the first finds the
// region cheaply, and the last finds the margin that the noise calls for.

import { valueAt } from '../engine/scenario/paths.ts';
import type { SweptValue } from '../lib/results/point.ts';
import { type Random, Streams } from '../lib/time/random.ts';
import { type Axis, indexNear } from './axis.ts';
import type { Budget } from './budget.ts';
import { isMetric, type Problem } from './problem.ts';
import { marginOf, Sample, shortfallOf } from './sample.ts';

/** A candidate is feasible if a further set of runs would keep every bound with this chance. */
export const SAFE = 0.95;
/** Each rung's part of the last one's trials, its part of the budget, and its first step along an axis. */
const RUNGS = [
  { trials: 1 / 25, until: 0.4, step: 1 / 4 },
  { trials: 1 / 5, until: 0.65, step: 1 / 32 },
  { trials: 1, until: 1, step: 1 / 64 },
];
/** The last rung can afford this many candidates at least. */
const FINALISTS = 5;
/** Rounds without a gain, at the smallest steps, after which a rung ends. */
const PATIENCE = 12;

/** An index on each axis. */
export type Position = number[];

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
  private readonly random: Random;
  /** Where the file's own settings lie, on the axes that have them. */
  private readonly own: (number | undefined)[];
  private limit = 0;

  constructor(
    private readonly problem: Problem,
    private readonly budget: Budget,
  ) {
    this.random = Streams.fromSeed(problem.own.scenario.seed).for('tune').random();
    this.own = problem.axes.map((axis) => indexNear(axis, valueAt(problem.own.resolved, axis.path)));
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
    const affordable = Math.floor((allowance * 0.35) / FINALISTS);
    const last = Math.max(2, Math.min(affordable, Math.max(60, 2 * this.problem.own.scenario.runs)));
    for (const rung of RUNGS) {
      this.trials = Math.ceil(last * rung.trials);
      this.limit = Math.floor(allowance * rung.until);
      if (!(await this.start())) continue;
      await this.climb(rung.step);
    }
  }

  isChanged({ position }: Candidate, axis: number): boolean {
    return position[axis] !== this.own[axis];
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
    const pool = earlier.length > 0 ? earlier : this.spread().map((position) => this.candidateAt(position));
    const tried = await this.budget.extend([...new Set(pool)], this.trials, this.limit);
    this.best = tried.toSorted((a, b) => this.compare(a, b, this.trials))[0];
    return this.best !== undefined;
  }

  /** The file's own settings, the far corner, and a Latin hypercube: each axis is sampled once in each stratum. */
  private spread(): Position[] {
    const { axes } = this.problem;
    const size = 3 + 2 * axes.length;
    const columns = axes.map(({ values }) =>
      Array.from({ length: size }, (_, stratum) => ({
        index: Math.floor(((stratum + this.random()) / size) * values.length),
        order: this.random(),
      })).sort((a, b) => a.order - b.order),
    );
    return [
      axes.map(({ values }, axis) => this.own[axis] ?? Math.floor(values.length / 2)),
      axes.map(({ values }) => values.length - 1),
      ...Array.from({ length: size }, (_, row) => columns.map((column) => column[row]?.index as number)),
    ];
  }

  private async climb(firstStep: number): Promise<void> {
    const { axes } = this.problem;
    const steps = axes.map(({ values }) => Math.ceil(values.length * firstStep));
    for (let idle = 0; idle < PATIENCE && this.budget.spent < this.limit; ) {
      const before = this.best;
      const wereSmallest = steps.every((step) => step === 1);
      for (const [index, step] of steps.entries()) {
        const hasMoved = await this.race(this.neighbours(index, step));
        steps[index] = hasMoved
          ? Math.min(2 * step, axes[index]?.values.length as number)
          : Math.ceil(step / 2);
      }
      if (axes.length > 1) await this.race([this.leap(firstStep), this.leap(firstStep), ...this.simpler()]);
      idle = this.best === before && wereSmallest ? idle + 1 : 0;
    }
  }

  private neighbours(axis: number, step: number): Position[] {
    const { position } = this.best as Candidate;
    const { values, isOrdered } = this.problem.axes[axis] as Axis;
    const here = position[axis] as number;
    const others = [0, 1].map(() => Math.floor(this.random() * values.length));
    return (isOrdered ? [here - step, here + step] : others).map((index) =>
      position.with(axis, within(index, values)),
    );
  }

  /** A move of about half the axes, each by a distance of its own between one step and far. */
  private leap(firstStep: number): Position {
    const { axes, objective } = this.problem;
    return (this.best as Candidate).position.map((here, index) => {
      const { path, values, isOrdered } = axes[index] as Axis;
      if (!isOrdered) return this.random() < 0.5 ? here : Math.floor(this.random() * values.length);
      const distance = Math.round(
        Math.max(2, values.length * Math.min(1 / 2, 8 * firstStep)) ** this.random(),
      );
      if (path === objective.name && this.isFeasible(this.best as Candidate)) {
        return within(here + (objective.goal === 'minimize' ? -1 : 1) * Math.ceil(distance / 4), values);
      }
      const draw = this.random();
      return within(here + (draw < 1 / 3 ? -distance : draw < 2 / 3 ? distance : 0), values);
    });
  }

  /** The best with one setting put back to the file's own. */
  private simpler(): Position[] {
    const axis = Math.floor(this.random() * this.own.length);
    const own = this.own[axis];
    return own === undefined ? [] : [(this.best as Candidate).position.with(axis, own)];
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
    const [ours, theirs] = [challenger, best].map((each) => each.forecastExcesses(SAFE, trials)) as [
      number[],
      number[],
    ];
    if (!this.isFeasible(best)) {
      const isAlike = ours.every((excess, index) => excess === theirs[index]);
      return shortfallOf(ours) === 0
        ? isAlike || marginOf(ours) >= marginOf(theirs)
        : shortfallOf(ours) < shortfallOf(theirs);
    }
    // A few trials are believed in part: as much of their gap is added to what the best has on all of its own.
    const belief = trials / (trials + 2);
    const full = best.forecastExcesses(SAFE, this.trials);
    const breaks = ours.some(
      (excess, index) =>
        excess > 0 && (full[index] as number) + belief * (excess - (theirs[index] as number)) > 0,
    );
    return !breaks && this.compareFeasible(challenger, best, trials) < 0;
  }

  isFeasible(candidate: Candidate): boolean {
    return shortfallOf(candidate.forecastExcesses(SAFE, this.trials)) === 0;
  }

  /** Negative if `a` is better: nearer to feasible, and then as `compareFeasible` has it. */
  private compare(a: Candidate, b: Candidate, trials: number): number {
    const shortfall = (each: Candidate): number => shortfallOf(each.forecastExcesses(SAFE, trials));
    return shortfall(a) - shortfall(b) || this.compareFeasible(a, b, trials);
  }

  /** By the objective, then by margin, then by how little is changed. */
  private compareFeasible(a: Candidate, b: Candidate, trials: number): number {
    return a.loss(trials) - b.loss(trials) || this.breakTie(a, b, trials);
  }

  /** Margins are compared to the hundredth, or noise would always speak before simplicity. */
  breakTie(a: Candidate, b: Candidate, trials = this.trials): number {
    const margin = (each: Candidate): number =>
      Math.floor(100 * marginOf(each.forecastExcesses(SAFE, trials)));
    const changes = (each: Candidate): number =>
      this.own.filter((_, axis) => this.isChanged(each, axis)).length;
    return margin(b) - margin(a) || changes(a) - changes(b);
  }
}

function within(index: number, { length }: unknown[]): number {
  return Math.min(length - 1, Math.max(0, index));
}
