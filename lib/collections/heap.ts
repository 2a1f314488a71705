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
  private inserted = 0;

  get size(): number {
    return this.entries.length;
  }

  peek(): HeapEntry<T> | undefined {
    return this.entries[0];
  }

  push(priority: number, value: T): HeapEntry<T> {
    const entry = { priority, order: this.inserted++, value, index: this.entries.length };
    this.entries.push(entry);
    this.rise(entry);
    return entry;
  }

  pop(): T | undefined {
    const first = this.entries[0];
    if (first) this.remove(first);
    return first?.value;
  }

  remove(entry: HeapEntry<T>): void {
    if (entry.index < 0) return;
    const last = this.entries.pop() as HeapEntry<T>;
    if (last !== entry) {
      last.index = this.sinkGap(entry.index);
      this.rise(last);
    }
    entry.index = -1;
  }

  private rise(entry: HeapEntry<T>): void {
    let index = entry.index;
    while (index > 0) {
      const parentIndex = (index - 1) >> 1;
      const parent = this.entries[parentIndex] as HeapEntry<T>;
      if (!precedes(entry, parent)) break;
      this.place(parent, index);
      index = parentIndex;
    }
    this.place(entry, index);
  }

  /** Moves a gap down to a leaf. What fills it seldom rises far, so this halves the comparisons. */
  private sinkGap(from: number): number {
    const { entries } = this;
    let gap = from;
    for (let child = 2 * gap + 1; child < entries.length; child = 2 * gap + 1) {
      if (child + 1 < entries.length) {
        child += Number(precedes(entries[child + 1] as HeapEntry<T>, entries[child] as HeapEntry<T>));
      }
      this.place(entries[child] as HeapEntry<T>, gap);
      gap = child;
    }
    return gap;
  }

  private place(entry: HeapEntry<T>, index: number): void {
    this.entries[index] = entry;
    entry.index = index;
  }
}

function precedes<T>(a: HeapEntry<T>, b: HeapEntry<T>): boolean {
  return a.priority < b.priority || (a.priority === b.priority && a.order < b.order);
}
