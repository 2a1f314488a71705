import type * as z from 'zod';
import type { Rates } from '../limits/rate-limits.ts';
import type { Clock } from '../time/clock.ts';
import type { Random } from '../time/random.ts';
import type { LimitReport } from './dialects/limit-headers.ts';
import type { Extras } from './extras.ts';
import type { Fleet } from './fleet.ts';
import type { Outcome } from './outcome.ts';
import type { Stop } from './stop.ts';

export type Message = { role: 'system' | 'user' | 'assistant'; content: string };

/** A message in any dialect, or an item of the Responses API, which has a `type` in place of a role. */
export type ChatMessage = { role?: string; [field: string]: unknown };

export interface ChatRequest extends Extras {
  readonly messages: readonly ChatMessage[];
  readonly stream: boolean;
  readonly maxTokens?: number;
  /** What the limiter goes by until the provider reports usage. */
  readonly inputTokens: number;
  readonly expectedOutputTokens: number;
}

/** A wait before an attempt, and what made it that long. */
export type Wait =
  | { reason: 'retry'; ms: number; layer: number; backoffMs: number; retryAfterMs?: number }
  | { reason: 'gate' | 'limiter' | 'cooldown'; ms: number };

export interface Attempt {
  readonly provider: string;
  readonly reason: 'first' | 'retry' | 'failover' | 'hedge';
  /** Whether it is a hedge, or follows from one that failed. */
  readonly isCopy: boolean;
}

export interface AttemptObserver {
  /** `chunks` is above 1 where a transport hands over several at once, the last of which came at `at`. */
  text?(text: string, chunks: number, at: number): void;
  ended?(outcome: Outcome): void;
}

export interface Observer extends AttemptObserver {
  /**
   * An attempt is leaving. Text shown from an earlier one no longer stands. A hedged call has two attempts
   * open at once: to tell them apart, return an observer, which then hears of this attempt instead.
   */
  // biome-ignore lint/suspicious/noConfusingVoidType: most observers return nothing
  sent?(attempt: Attempt): AttemptObserver | void;
  waited?(wait: Wait, isCopy?: boolean): void;
  /** One of the client's own policies refused to send an attempt to this provider. */
  turnedAway?(by: 'breaker' | 'limiter', provider?: string): void;
}

export type Sign = 'event' | 'reasoning' | 'keep-alive';

/** Told of every sign of life from the provider. */
export interface Watchdog {
  /** A transport may hand over chunks in batches, as long as it is never silent for this long. */
  readonly patienceMs: number;
  /** The longest of its timers, which the runtime's own must not cut short. */
  readonly longestMs: number;
  /** `at` is when the last chunk of a batch would have come by itself. Default: now. */
  heard(sign: Sign, at?: number): void;
  /** Text or a tool call has begun. */
  heardText(): void;
}

export interface ResponseHead {
  readonly status: number;
  header(name: string): string | null | undefined;
}

export interface CallContext {
  readonly request: ChatRequest;
  readonly stop: Stop;
  readonly random: Random;
  readonly observer: Observer;
  readonly idempotencyKey: string | undefined;
  readonly watchdog: Watchdog | undefined;
  /** Higher goes first at a gate or a limiter. The default is 0. */
  readonly priority?: number;
  /** Chooses among the policies set for each class. */
  readonly className?: string;
  /** Names the conversation that the call belongs to. Only a sticky route asks. */
  readonly conversation?: () => string;
  /** Why the attempt is sent, unless it is the first. */
  readonly reason?: Attempt['reason'];
  /** The providers that either copy of a hedged call has gone to. */
  readonly tried?: string[];
  /** A transport calls it when any response begins, with the limits that its headers report. */
  readonly onLimits?: (reports: LimitReport[]) => void;
  /** The same, for a model of a library that goes by the status and the headers on retrying alone. */
  readonly onResponse?: (head: ResponseHead) => void;
}

/** A transport, or a transport inside policies. Every way that a call can end is an outcome, not a throw. */
export type Call = (context: CallContext) => Promise<Outcome>;

/** A provider, as a client knows it. */
export interface Upstream {
  readonly name: string;
  readonly transport: Call;
  /** The provider's own limits, of which a limiter's may be a share. */
  readonly limits?: Rates;
}

/** Where a policy stands. */
export interface Site {
  /** The same for this policy in each client of the fleet, and for no other. */
  readonly id: string;
  readonly fleet: Fleet;
  /** The name of the provider beneath it. */
  readonly provider?: string;
  /** The limits of the provider beneath it. */
  readonly limits?: Rates;
}

/** A policy wraps a call in another. State shared between calls lives in `wrap`'s closure. */
export interface Policy<Schema extends z.ZodType> {
  options: Schema;
  wrap(next: Call, options: z.output<Schema>, clock: Clock, site: Site): Call;
}

export function definePolicy<Schema extends z.ZodType>(policy: Policy<Schema>): Policy<Schema> {
  return policy;
}
