export interface HeapEntry<T> {
  readonly priority: number;
  readonly order: number;
  readonly value: T;
  /** Where the entry sits in the heap, or -1 once it has left. */
  index: number;
}

/** A binary min-heap, ordered by priority and then by insertion, from which any entry can be removed. */
export class Heap<T> {
  private readonly entries: HeapEntry<T>[] = [];
  /** Beside their entries, because comparing neighbours in one array is faster than visiting each entry. */
  private readonly priorities: number[] = [];
  private inserted = 0;
  /** The top has left and its place is not yet filled. A push usually comes next, and fills it for less. */
  private isTopVacant = false;

  get size(): number {
    return this.entries.length - Number(this.isTopVacant);
  }

  peek(): HeapEntry<T> | undefined {
    this.fillTop();
    return this.entries[0];
  }

  push(priority: number, value: T): HeapEntry<T> {
    const entry = { priority, order: this.inserted++, value, index: this.entries.length };
    if (this.isTopVacant) {
      this.isTopVacant = false;
      this.rise(entry, this.sinkGap(0, priority));
    } else this.rise(entry, entry.index);
    return entry;
  }

  pop(): T | undefined {
    const first = this.peek();
    if (first) this.remove(first);
    return first?.value;
  }

  remove(entry: HeapEntry<T>): void {
    if (entry.index < 0) return;
    this.fillTop();
    if (entry.index === 0 && this.entries.length > 1) this.isTopVacant = true;
    else this.fill(entry.index);
    entry.index = -1;
  }

  private fillTop(): void {
    if (!this.isTopVacant) return;
    this.isTopVacant = false;
    this.fill(0);
  }

  /** Fills a gap with the last entry. */
  private fill(gap: number): void {
    const last = this.entries.pop() as HeapEntry<T>;
    this.priorities.pop();
    if (gap < this.entries.length) this.rise(last, this.sinkGap(gap, last.priority));
  }

  /** Puts `entry` in a gap, or as far above it as it belongs. */
  private rise(entry: HeapEntry<T>, from: number): void {
    const { priority, order } = entry;
    let gap = from;
    while (gap > 0) {
      const parent = (gap - 1) >> 1;
      const above = this.priorities[parent] as number;
      if (above < priority || (above === priority && this.orderAt(parent) < order)) break;
      this.move(parent, gap);
      gap = parent;
    }
    this.entries[gap] = entry;
    this.priorities[gap] = priority;
    entry.index = gap;
  }

  /** Moves a gap down past every entry of at most this priority. */
  private sinkGap(from: number, priority: number): number {
    const { priorities } = this;
    let gap = from;
    for (let child = 2 * gap + 1; child < priorities.length; child = 2 * gap + 1) {
      if (child + 1 < priorities.length) {
        const left = priorities[child] as number;
        const right = priorities[child + 1] as number;
        child += Number(left === right ? this.orderAt(child + 1) < this.orderAt(child) : right < left);
      }
      if ((priorities[child] as number) > priority) break;
      this.move(child, gap);
      gap = child;
    }
    return gap;
  }

  private orderAt(index: number): number {
    return (this.entries[index] as HeapEntry<T>).order;
  }

  private move(from: number, to: number): void {
    const entry = this.entries[from] as HeapEntry<T>;
    this.entries[to] = entry;
    this.priorities[to] = this.priorities[from] as number;
    entry.index = to;
  }
}
