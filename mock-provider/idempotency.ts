import type { Idempotency } from './request.ts';

/** Remembers the work that answers each key. Past its capacity it forgets the oldest. */
export class KeyStore<Work> {
  private readonly stored = new Map<string, { fingerprint: string; work: Work }>();
  /** A live iterator, because a fresh one would walk past every deleted entry again. */
  private oldest: Iterator<string> | undefined;

  constructor(private readonly capacity: number) {}

  find({ key, fingerprint }: Idempotency): Work | 'conflict' | undefined {
    const found = this.stored.get(key);
    if (!found) return undefined;
    return found.fingerprint === fingerprint ? found.work : 'conflict';
  }

  remember({ key, fingerprint }: Idempotency, work: Work): void {
    this.stored.set(key, { fingerprint, work });
    if (this.stored.size <= this.capacity) return;
    this.oldest ??= this.stored.keys();
    this.stored.delete(this.oldest.next().value);
  }

  forget(key: string, work: Work): void {
    if (this.stored.get(key)?.work === work) this.stored.delete(key);
  }
}
