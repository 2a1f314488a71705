// This is a pattern search with racing. From the best candidate so far it tries a step each way along each
// axis, and a few random moves of several axes, which let it slide along a constraint. Where the objective is
// a path, `Frontier` takes over once a candidate is feasible. There are three stages of ever more trials: the
// first finds the region cheaply, and the last finds the margin that the noise calls for.
//
// These invariants hold throughout:
// - All candidates run on one seed, and two are ranked on the same trials, so a few trials tell most apart.
// - A challenger replaces the best only after it has run all of the stage's trials.
// - A feasible candidate outranks any infeasible one, whatever their objectives.
// - A position has one candidate, which keeps its trials, so no run is made twice.

import { standardDeviation } from 'simple-statistics';
import type { Budget } from '../search/budget.ts';
import { SAFE_CHANCE, totalViolation } from '../search/sample.ts';
import { Candidate } from './candidate.ts';
import { Frontier } from './frontier.ts';
import { Moves, type Position } from './moves.ts';
import { isMetric, losses } from './objective.ts';
import type { Problem } from './problem.ts';

/**
 * A stage has a share of the last stage's `trials`, runs `until` a share of what the first stage left is spent,
 * and starts with a `step` of a share of each axis.
 */
const STAGES = [
  { trials: 1 / 15, until: 0, step: 1 / 4 },
  { trials: 1 / 4, until: 0.45, step: 1 / 8 },
  { trials: 1, until: 1, step: 1 / 64 },
];
/** The first stage gets these trials for each axis, within these shares of the allowance. */
const FIRST_STAGE = { perAxis: 12, least: 0.3, most: 0.6 };
/** The random starting positions take this share of the allowance at most. */
const MOST_ON_STARTS = 0.06;
/** A candidate gets at most this share of the allowance, so that the last stage can afford a handful of them. */
const MOST_PER_CANDIDATE = 0.06;
/** A stage ends after this many rounds at the smallest steps have brought no gain. */
const PATIENCE = 12;
/** A challenger may trail by this much. It is little, because the shared seed cancels much of the noise. */
const LUCK_IN_STANDARD_ERRORS = 0.5;

export class Search {
  best: Candidate | undefined;
  /** A candidate needs this many trials to lead in the current stage. */
  trials = 1;
  private readonly known = new Map<string, Candidate>();
  readonly moves: Moves;
  private readonly frontier: Frontier | undefined;
  /** A candidate needs this many trials to lead in the last stage. */
  private readonly lastTrials: number;
  private limit = 0;

  /** It spends at most `allowance` trials of the budget. */
  constructor(
    private readonly problem: Problem,
    private readonly budget: Budget,
    private readonly allowance: number,
  ) {
    const { axes, objective, own } = problem;
    this.moves = new Moves(problem);
    const affordable = Math.floor(allowance * MOST_PER_CANDIDATE);
    this.lastTrials = Math.max(2, Math.min(affordable, Math.max(60, 2 * own.scenario.runs)));
    const axis = axes.findIndex(({ path, isOrdered }) => isOrdered && path === objective.name);
    if (axis >= 0) this.frontier = new Frontier(this, axes, axis, objective.goal === 'minimize' ? -1 : 1);
  }

  get canSpend(): boolean {
    return this.budget.spent < this.limit;
  }

  /** Lists the candidates that were run or set aside, in the order in which they were proposed. */
  get candidates(): Candidate[] {
    return [...this.known.values()].filter(({ trials, setAside }) => trials.length > 0 || setAside);
  }

  candidateAt(position: Position): Candidate {
    // A run that is ended early has no sound metrics, so it cannot serve an objective that is one.
    const decidedBy = this.frontier && this.lastTrials;
    const candidate = this.known.get(String(position)) ?? new Candidate(this.problem, position, decidedBy);
    this.known.set(String(position), candidate);
    return candidate;
  }

  /** Runs the candidates at these positions up to `trials`, and returns those that the stage could afford. */
  extend(positions: Position[], trials: number): Promise<Candidate[]> {
    const candidates = new Set(positions.map((position) => this.candidateAt(position)));
    return this.budget.extend([...candidates], trials, this.limit);
  }

  async run(): Promise<void> {
    const { allowance, frontier } = this;
    const { perAxis, least, most } = FIRST_STAGE;
    const first = Math.min(most * allowance, Math.max(least * allowance, perAxis * this.problem.axes.length));
    for (const stage of STAGES) {
      this.trials = Math.ceil(this.lastTrials * stage.trials);
      this.limit = Math.floor(first + (allowance - first) * stage.until);
      if (!(await this.start())) continue;
      const canAdvance = (): boolean => {
        const best = this.best as Candidate;
        return frontier !== undefined && this.isFeasible(best) && frontier.roomBeyond(best) > 0;
      };
      await frontier?.retreat();
      await this.climb(stage.step, canAdvance);
      if (!canAdvance()) continue;
      await frontier?.advance(stage.step);
      // At the end of the objective's range, only the margin is left to gain.
      await this.climb(stage.step, canAdvance);
    }
  }

  isChanged({ position }: Candidate, axis: number): boolean {
    return position[axis] !== this.moves.own[axis];
  }

  /** If the objective is a varied path, gives a candidate at each of its values, with all else unchanged. */
  alongObjective({ position }: Candidate): Candidate[] {
    const { axes, objective } = this.problem;
    const axis = axes.findIndex(({ path }) => path === objective.name);
    return axes[axis]?.values.map((_, index) => this.candidateAt(position.with(axis, index))) ?? [];
  }

  /** Gives the best this stage's trials, or finds a first best. It returns false if the budget allows neither. */
  private async start(): Promise<boolean> {
    const [kept] = this.best ? await this.extend([this.best.position], this.trials) : [];
    if (this.best && !this.best.setAside) return kept !== undefined;
    const earlier = this.candidates.filter(({ setAside }) => !setAside).map(({ position }) => position);
    const pool = earlier.length > 0 ? earlier : this.moves.spread(this.allowance * MOST_ON_STARTS);
    const tried = await this.extend(pool, this.trials);
    this.best = tried.toSorted((a, b) => this.compare(a, b))[0];
    return this.best !== undefined;
  }

  private async climb(firstStep: number, isDone: () => boolean): Promise<void> {
    const { axes } = this.problem;
    const steps = axes.map(({ values }) => Math.ceil(values.length * firstStep));
    for (let idle = 0; idle < PATIENCE && this.canSpend; ) {
      const before = this.best;
      const wereSmallest = steps.every((step) => step === 1);
      for (const [index, step] of steps.entries()) {
        if (isDone()) return;
        const { position } = this.best as Candidate;
        const hasMoved = await this.race(this.moves.neighbours(position, index, step));
        const longest = axes[index]?.values.length as number;
        steps[index] = hasMoved ? Math.min(2 * step, longest) : Math.ceil(step / 2);
      }
      if (axes.length > 1) await this.race([...this.repairs(), ...this.leaps(firstStep)]);
      idle = this.best === before && wereSmallest ? idle + 1 : 0;
    }
  }

  private leaps(firstStep: number): Position[] {
    const best = this.best as Candidate;
    const leap = (): Position => this.moves.leap(best.position, Math.min(1 / 2, 8 * firstStep));
    return [leap(), leap(), ...this.moves.simpler(best.position)];
  }

  /** Moves the settings of the nearest miss with a better objective, in case that makes it feasible. */
  private repairs(): Position[] {
    const best = this.best as Candidate;
    const [miss] = this.candidates
      .filter((each) => !each.setAside && each.violation() > 0 && each.loss() < best.loss(each.trials.length))
      .sort((a, b) => a.violation() - b.violation());
    if (!miss || !this.isFeasible(best)) return [];
    return this.problem.axes.flatMap(({ values }, axis) =>
      this.moves.neighbours(miss.position, axis, Math.ceil(values.length / 8)),
    );
  }

  /** Doubles the challengers' trials, dropping those that fall behind, and says whether one took the lead. */
  async race(positions: Position[]): Promise<boolean> {
    const best = this.best as Candidate;
    const isKnownWorse = (each: Candidate): boolean =>
      !isMetric(this.problem.objective.name) && this.isFeasible(best) && each.loss() > best.loss();
    let challengers = [...new Set(positions.map((position) => this.candidateAt(position)))].filter(
      (each) => each !== best && !isKnownWorse(each),
    );
    for (let trials = 1; trials < this.trials; trials *= 2) {
      const running = await this.budget.extend(challengers, trials, this.limit);
      challengers = running.filter((each) => this.mayWin(each, trials));
    }
    const finished = await this.budget.extend(challengers, this.trials, this.limit);
    this.best = [best, ...finished].sort((a, b) => this.compare(a, b))[0];
    return this.best !== best;
  }

  /** Says whether a challenger's first trials, set against the same trials of the best, leave it a chance. */
  private mayWin(challenger: Candidate, trials: number): boolean {
    const best = this.best as Candidate;
    const early = challenger.forecastExcesses(SAFE_CHANCE, trials);
    const bestEarly = best.forecastExcesses(SAFE_CHANCE, trials);
    const bestFull = best.forecastExcesses(SAFE_CHANCE, this.trials);
    // The challenger's full result is guessed as the best's plus their gap so far, discounted for few trials.
    const weight = trials / (trials + 2);
    const likely = bestFull.map(
      (full, index) => full + weight * (Number(early[index]) - Number(bestEarly[index]) || 0),
    );
    if (!this.isFeasible(best)) {
      const gain = totalViolation(bestFull) - totalViolation(likely);
      // Trials in which neither breaks a bound cannot tell the two apart, so the challenger goes on.
      return gain > 0 || (gain === 0 && totalViolation([...early, ...bestEarly]) === 0);
    }
    if (likely.some((excess, index) => excess > 0 && Number(early[index]) > 0)) return false;
    if (this.compareFeasible(challenger, best, trials) < 0) return true;
    // A worse objective so far may be no more than the noise of so few trials.
    const noise =
      standardDeviation(losses(this.problem.objective, best).slice(0, this.trials)) / Math.sqrt(trials);
    const gap = challenger.loss(trials) - best.loss(trials);
    return gap > 0 && gap < LUCK_IN_STANDARD_ERRORS * noise;
  }

  isFeasible(candidate: Candidate): boolean {
    return candidate.violation(SAFE_CHANCE, this.trials) === 0;
  }

  /** The result is negative if `a` is better. Being nearer to feasible comes before the objective. */
  private compare(a: Candidate, b: Candidate): number {
    const violation = (each: Candidate): number => each.violation(SAFE_CHANCE, this.trials);
    return violation(a) - violation(b) || this.compareFeasible(a, b, this.trials);
  }

  private compareFeasible(a: Candidate, b: Candidate, trials: number): number {
    return a.loss(trials) - b.loss(trials) || this.breakTie(a, b, trials);
  }

  /** Prefers more margin, then fewer changed settings. Margins are rounded, or noise would settle every tie. */
  breakTie(a: Candidate, b: Candidate, trials = this.trials): number {
    const margin = (each: Candidate): number => Math.floor(100 * each.margin(trials));
    const changes = (each: Candidate): number =>
      this.moves.own.filter((_, axis) => this.isChanged(each, axis)).length;
    return margin(b) - margin(a) || changes(a) - changes(b);
  }
}
