import type { Generation } from './generation.ts';
import type { Idempotency } from './request.ts';

/** Remembers which generation answered each key. Past its capacity it forgets the oldest. */
export class KeyStore {
  private readonly stored = new Map<string, { fingerprint: string; generation: Generation }>();
  /** A live iterator, because a fresh one would walk past every deleted entry again. */
  private oldest: Iterator<string> | undefined;

  constructor(private readonly capacity: number) {}

  find({ key, fingerprint }: Idempotency): Generation | 'conflict' | undefined {
    const found = this.stored.get(key);
    if (!found) return undefined;
    return found.fingerprint === fingerprint ? found.generation : 'conflict';
  }

  remember({ key, fingerprint }: Idempotency, generation: Generation): void {
    this.stored.set(key, { fingerprint, generation });
    if (this.stored.size <= this.capacity) return;
    this.oldest ??= this.stored.keys();
    this.stored.delete(this.oldest.next().value);
  }

  forget(key: string, generation: Generation): void {
    if (this.stored.get(key)?.generation === generation) this.stored.delete(key);
  }
}
