import type { Generation } from './generation.ts';
import type { Refusal } from './refusal.ts';

/**
 * Each transport implements this to receive one response from the provider, as events that know no wire
 * format. A response is a refusal, or else `open`, then tokens, then `end`. A fault may reset it or leave it
 * silent instead.
 */
export interface Reader {
  /**
   * The provider may hand several tokens over at once to save timers, if no gap grows this long. With 0, each
   * token comes on time.
   */
  readonly patienceMs: number;
  /** Whether it sends an event with the headers. */
  readonly greets?: boolean;
  refuse(refusal: Refusal): void;
  /** Sends the headers. A stream gets them at once, and a blocking answer gets them with its text. */
  open(generation: Generation, replayed: boolean): void;
  /**
   * Tokens are counted from the end of the reasoning, so streamed reasoning has the places below 0. `madeAt`
   * is given if the last of them was made before now. A silence counts from then.
   */
  tokens(from: number, to: number, madeAt?: number): void;
  keepAlive(): void;
  /** Ends the response as the generation's schedule says. It is not called after a reset or a stall. */
  end(): void;
  /** The connection is destroyed straight after these tokens are written. */
  reset(from: number, to: number): void;
}
