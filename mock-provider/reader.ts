import type { Generation } from './generation.ts';
import type { Refusal } from './refusal.ts';

/** A transport's ear: the typed events of one response. */
export interface Reader {
  /** Tokens may come in batches, as long as no silence grows this long. 0 asks for each on time. */
  readonly patienceMs: number;
  refuse(refusal: Refusal): void;
  /** The headers: at once for a stream, with the text for a blocking answer. */
  open(generation: Generation, replayed: boolean): void;
  tokens(from: number, to: number): void;
  keepAlive(): void;
  /** The generation's scheduled ending, other than a reset or a stall. */
  end(): void;
  /** The connection is destroyed straight after these tokens are written. */
  reset(from: number, to: number): void;
}
