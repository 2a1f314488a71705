const MOST_BINS = 20_000;
const COARSER = 10;

/** Totals over time in fixed memory: the bins start 1 ms wide, and widen tenfold whenever time outgrows them. */
export class Bins {
  total = 0;
  private width = 1;
  private totals = new Float64Array(MOST_BINS);

  add(ms: number, amount = 1): void {
    this.total += amount;
    while (ms >= this.width * MOST_BINS) this.widen();
    const bin = Math.max(0, Math.floor(ms / this.width));
    this.totals[bin] = (this.totals[bin] as number) + amount;
  }

  /** The totals of consecutive steps. `step` is 1, 2 or 5 times a power of ten, and no finer than the bins. */
  totalsBy(step: number, until: number): number[] {
    const steps = new Array<number>(Math.max(1, Math.ceil(until / step))).fill(0);
    for (const [bin, total] of this.totals.entries()) {
      const index = Math.min(steps.length - 1, Math.floor((bin * this.width) / step));
      steps[index] = (steps[index] as number) + total;
    }
    return steps;
  }

  private widen(): void {
    const merged = new Float64Array(MOST_BINS);
    for (const [bin, total] of this.totals.entries()) {
      const into = Math.floor(bin / COARSER);
      merged[into] = (merged[into] as number) + total;
    }
    this.totals = merged;
    this.width *= COARSER;
  }
}

/** How many spans are open over time, from nothing but their starts and ends. */
export class Occupancy {
  /** The length of all the spans together. */
  totalMs = 0;
  private readonly changes = new Bins();
  private readonly moments = new Bins();

  add(from: number, to: number): void {
    this.totalMs += to - from;
    this.changes.add(from, 1);
    this.changes.add(to, -1);
    this.moments.add(from, from);
    this.moments.add(to, -to);
  }

  /** The mean number open in each step: a change at time t counts for the rest of its step. */
  meansBy(step: number, until: number): number[] {
    const moments = this.moments.totalsBy(step, until);
    let open = 0;
    return this.changes.totalsBy(step, until).map((change, index) => {
      const mean = open + (change * (index + 1) * step - (moments[index] as number)) / step;
      open += change;
      return Math.max(0, mean);
    });
  }
}
