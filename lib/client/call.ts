import type { z } from 'zod';
import type { Clock } from '../time/clock.ts';
import type { Random } from '../time/random.ts';
import type { Outcome } from './outcome.ts';
import type { Stop } from './stop.ts';

export interface Message {
  role: 'system' | 'user' | 'assistant';
  content: string;
}

export interface ChatRequest {
  readonly messages: readonly Message[];
  readonly stream: boolean;
  readonly maxTokens?: number;
  /** What the limiter goes by until the provider reports usage. */
  readonly inputTokens: number;
  readonly expectedOutputTokens: number;
}

/** A wait before an attempt, and what made it that long. */
export type Wait =
  | { reason: 'retry'; ms: number; layer: number; backoffMs: number; retryAfterMs?: number }
  | { reason: 'gate' | 'limiter'; ms: number };

export interface Observer {
  /** An attempt is leaving. Text shown from an earlier one no longer stands. */
  sent?(): void;
  /** `chunks` is above 1 where a transport hands over several at once, the last of which came at `at`. */
  text?(text: string, chunks: number, at: number): void;
  ended?(outcome: Outcome): void;
  waited?(wait: Wait): void;
}

/** Told of every sign of life from the provider. */
export interface Watchdog {
  /** A transport may hand over chunks in batches, as long as it is never silent for this long. */
  readonly patienceMs: number;
  heard(sign: 'event' | 'keep-alive'): void;
}

export interface CallContext {
  readonly request: ChatRequest;
  readonly stop: Stop;
  readonly random: Random;
  readonly observer: Observer;
  readonly idempotencyKey: string | undefined;
  readonly watchdog: Watchdog | undefined;
}

/** A transport, or a transport inside policies. Every way that a call can end is an outcome, not a throw. */
export type Call = (context: CallContext) => Promise<Outcome>;

/** A policy wraps a call in another. State shared between calls lives in `wrap`'s closure. */
export interface Policy<Schema extends z.ZodType> {
  options: Schema;
  wrap(next: Call, options: z.output<Schema>, clock: Clock): Call;
}

export function definePolicy<Schema extends z.ZodType>(policy: Policy<Schema>): Policy<Schema> {
  return policy;
}
