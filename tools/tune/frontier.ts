// Where the objective is a varied path, such as a quota, each choice of the other settings has an edge: the
// best value of that path that it can bear. This search pushes the best candidate to its edge, and then sends
// a scout past it. Inside the edge all settings look alike, since nothing fails. Beyond it they differ
// plainly, so a few trials show which of them would move the edge.

import { SAFE_CHANCE } from '../search/sample.ts';
import type { Axis } from './axis.ts';
import type { Candidate } from './candidate.ts';
import type { Moves, Position } from './moves.ts';

/** A scout starts this share of the objective's axis past the edge. */
const LEAD = 1 / 20;
/** Its first steps are this share of each other axis. */
const FIRST_STEP = 1 / 3;
/** Scouts start with this share of the stage's trials, and get twice as many after a round that gains nothing. */
const SCOUT_TRIALS = 1 / 3;
/** The search ends after this many rounds in a row have brought no gain, which is enough to reach its finest steps. */
const PATIENCE = 8;

/** This is what a frontier needs of the search that it serves. */
interface Racing {
  readonly best: Candidate | undefined;
  readonly trials: number;
  readonly canSpend: boolean;
  readonly moves: Moves;
  extend(positions: Position[], trials: number): Promise<Candidate[]>;
  race(positions: Position[]): Promise<boolean>;
  isFeasible(candidate: Candidate): boolean;
  breakTie(a: Candidate, b: Candidate, trials: number): number;
}

export class Frontier {
  private readonly others: number[];
  private readonly steps: number[];
  private readonly length: number;
  private scoutTrials = 1;

  /** `axis` is the objective's, and `direction` the way along it in which the objective improves. */
  constructor(
    private readonly search: Racing,
    private readonly axes: Axis[],
    private readonly axis: number,
    private readonly direction: 1 | -1,
  ) {
    this.others = [...axes.keys()].filter((each) => each !== axis);
    this.steps = axes.map(({ values }) => Math.ceil(values.length * FIRST_STEP));
    this.length = axes[axis]?.values.length as number;
  }

  /** Counts the values of the objective that are better than this candidate's. */
  roomBeyond({ position }: Candidate): number {
    const index = position[this.axis] as number;
    return this.direction > 0 ? this.length - 1 - index : index;
  }

  /** More trials often show that the best is just past its edge, so this steps back in ever longer strides. */
  async retreat(): Promise<void> {
    const { position } = this.best;
    const room = this.length - 1 - this.roomBeyond(this.best);
    for (let stride = 1; stride <= Math.min(room, this.length * LEAD + 1); stride *= 2) {
      if (this.search.isFeasible(this.best)) return;
      await this.search.race([
        position.with(this.axis, (position[this.axis] as number) - this.direction * stride),
      ]);
    }
  }

  /** The best must be feasible. `reach` is the share of the objective's axis that the first push tries. */
  async advance(reach: number): Promise<void> {
    const { search, steps } = this;
    await this.push(this.best.position, Math.ceil(this.length * reach));
    let lead = Math.ceil(this.length * LEAD);
    this.scoutTrials = Math.ceil(search.trials * SCOUT_TRIALS);
    let mended = this.best.position;
    for (let idle = 0; idle < PATIENCE && this.others.length > 0 && search.canSpend; ) {
      const before = this.best;
      if (this.roomBeyond(before) === 0) return;
      const scout = await this.sendScout(mended, lead);
      if (!scout) return;
      // A scout that breaks nothing, even at the end of the range, cannot tell the settings apart.
      const isBlind = this.violation(scout) === 0;
      const wereSmallest = lead === 1 && this.others.every((each) => steps[each] === 1);
      mended = (isBlind ? scout : await this.mend(scout, wereSmallest)).position;
      await this.push(mended, lead);
      // Settings that do no worse past the edge are sturdier or simpler, even if they gain nothing.
      await search.race([this.beyond(mended, 0)]);
      const hasGained = this.roomBeyond(this.best) < this.roomBeyond(before);
      idle = hasGained ? 0 : idle + 1;
      lead = hasGained ? Math.min(2 * lead, Math.ceil(this.length * FIRST_STEP)) : Math.ceil(lead / 2);
      if (!hasGained) this.scoutTrials = Math.min(search.trials, 2 * this.scoutTrials);
    }
  }

  private get best(): Candidate {
    return this.search.best as Candidate;
  }

  /** Gives these settings with an objective that is `lead` values better than the best's. */
  private beyond(settings: Position, lead: number): Position {
    const distance = Math.min(lead, this.roomBeyond(this.best));
    return settings.with(this.axis, (this.best.position[this.axis] as number) + this.direction * distance);
  }

  /** Finds the edge of these settings, if it is past the best's. It strides until one fails, and then bisects. */
  private async push(settings: Position, stride: number): Promise<void> {
    for (let hasFailed = false; stride > 0 && this.roomBeyond(this.best) > 0; ) {
      stride = Math.min(stride, this.roomBeyond(this.best));
      const hasGained = await this.search.race([this.beyond(settings, stride)]);
      hasFailed ||= !hasGained;
      stride = !hasFailed ? 2 * stride : stride === 1 && !hasGained ? 0 : Math.ceil(stride / 2);
    }
  }

  /** Finds a candidate past the edge that breaks a bound, with the best's settings or the last scout's. */
  private async sendScout(mended: Position, lead: number): Promise<Candidate | undefined> {
    const positions = [this.best.position, mended].map((each) => this.beyond(each, lead));
    const scouts = await this.search.extend(positions, this.scoutTrials);
    // A tie goes to the best's settings, or scouts would drift across ground where every choice fails alike.
    const [scout] = scouts.sort((a, b) => this.violation(a) - this.violation(b));
    const isTelling = !scout || this.violation(scout) > 0 || this.roomBeyond(scout) === 0;
    return isTelling ? scout : this.sendScout(mended, 2 * lead);
  }

  /** Makes one round of steps along the other axes, and gives the scout that then misses by least. */
  private async mend(scout: Candidate, isStuck: boolean): Promise<Candidate> {
    const { moves } = this.search;
    for (const axis of this.others) {
      const step = this.steps[axis] as number;
      const next = await this.leastMiss(scout, moves.neighbours(scout.position, axis, step));
      const longest = Math.ceil((this.axes[axis]?.values.length as number) / 2);
      const isNearer = this.violation(next) < this.violation(scout);
      this.steps[axis] = isNearer ? Math.min(2 * step, longest) : Math.ceil(step / 2);
      scout = next;
    }
    const { position } = scout;
    const leaps = Array.from({ length: isStuck ? 4 : 0 }, () => moves.leap(position, 1 / 2));
    const tries = [...leaps, ...moves.simpler(position)];
    return this.leastMiss(
      scout,
      tries.map((each) => each.with(this.axis, position[this.axis] as number)),
    );
  }

  /** Doubles the rivals' trials, and drops those that miss by more than the scout does on the same trials. */
  private async leastMiss(scout: Candidate, positions: Position[]): Promise<Candidate> {
    for (let trials = 1; trials < this.scoutTrials; trials *= 2) {
      const rivals = await this.search.extend(positions, trials);
      positions = rivals
        .filter((each) => this.violation(each, trials) <= this.violation(scout, trials))
        .map(({ position }) => position);
    }
    const finished = await this.search.extend(positions, this.scoutTrials);
    return [scout, ...finished].sort((a, b) => this.compare(a, b))[0] as Candidate;
  }

  private violation(candidate: Candidate, trials = this.scoutTrials): number {
    return candidate.violation(SAFE_CHANCE, trials);
  }

  private compare(a: Candidate, b: Candidate): number {
    return this.violation(a) - this.violation(b) || this.search.breakTie(a, b, this.scoutTrials);
  }
}
