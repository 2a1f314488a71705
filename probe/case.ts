import type { z } from 'zod';
import type { providerSettings } from '../mock-provider/settings.ts';

/** How one call ended, and when. */
export type Result = { at: number } & (
  | { ended: 'answer'; text: string }
  /** A crash is an error that the caller could not catch: thrown in a timer, or in a promise nobody awaits. */
  | { ended: 'error' | 'crash'; message: string }
  | { ended: 'never' }
);

/** All that a verdict may rest on: the provider's records and what came back. */
export interface Evidence {
  /** When each request reached the provider. */
  arrivals: number[];
  billed: number;
  /** Responses that the client had not finished or left when the case ended. */
  leftOpen: number;
  /** The whole answer, which differs from case to case and cannot be guessed from the prompt. */
  answer: string;
  result: Result;
}

/** A few words on what the client did wrong, or nothing. */
export type Rule = (evidence: Evidence) => string | undefined;

export interface Case {
  name: string;
  staged: string;
  why: string;
  mend: string;
  provider?: z.input<typeof providerSettings>;
  /** The provider stops after this many tokens, with the finish reason for `max_tokens`. */
  maxTokens?: number;
  /** The first request is run and billed, but its connection drops before any header. */
  losesFirstAnswer?: boolean;
  /** Its verdict turns on milliseconds, so no other command is started while it runs. */
  needsQuiet?: boolean;
  /** The client's local time zone. */
  timeZone?: string;
  /** What only a module can be asked: several calls at once, or a call that is then cancelled. */
  caller?: { calls?: number; cancelsAfterMs?: number };
  /** The first that is broken is the verdict. */
  rules: Rule[];
}
