const FEWEST = 20;
const MOST = 1000;

/** A percentile of the latest times. */
export class RecentTimes {
  private readonly inOrder: number[] = [];
  private readonly sorted: number[] = [];

  constructor(private readonly percent: number) {}

  /** By nearest rank, once there are enough times for one to lie above it. */
  get percentile(): number | undefined {
    const { length } = this.sorted;
    const rank = Math.ceil((length * this.percent) / 100);
    return length >= FEWEST && rank < length ? this.sorted[rank - 1] : undefined;
  }

  add(ms: number): void {
    const { inOrder, sorted } = this;
    if (inOrder.length === MOST) sorted.splice(sorted.indexOf(inOrder.shift() as number), 1);
    inOrder.push(ms);
    sorted.splice(sorted.findLastIndex((other) => other <= ms) + 1, 0, ms);
  }
}
