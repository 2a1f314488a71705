import type * as z from 'zod';
import type { providerSettings } from '../../mock-provider/settings.ts';
import type { Advice, Flaw } from './flaws.ts';

/** How one call ended, and when. */
export type CallEnd = { at: number } & (
  | { ended: 'answer'; text: string }
  /** A crash is an error that the caller could not catch: thrown in a timer, or in a promise nobody awaits. */
  | { ended: 'error' | 'crash'; message: string }
  /** `later` is what came of it when it was left alone, which only virtual time can afford to see. */
  | { ended: 'never'; isLooping: boolean; later?: CallEnd }
);

/** All that a verdict may rest on: the provider's records and what came back. */
export interface CaseRecord {
  /** When each request reached the provider. */
  arrivals: number[];
  /** Whether any of them asked for a stream. */
  streamed: boolean;
  billed: number;
  /** Responses that the client had not finished or left when the case ended. */
  leftOpen: number;
  /** The whole answer, which differs from case to case and cannot be guessed from the prompt. */
  answer: string;
  result: CallEnd;
}

/** What the client did wrong, or nothing. */
export type Rule<Seen = CaseRecord> = (evidence: Seen) => Flaw | undefined;

export interface Case extends Pick<Advice, 'mend'> {
  name: string;
  staged: string;
  /** Default: that of the first flaw that it is about. */
  why?: string;
  /** The flaws that its advice is for. Any other comes with its own. */
  about: Flaw[];
  /** What a client must do at all for the case to test it. */
  needs?: 'stream' | 'retry';
  provider?: z.input<typeof providerSettings>;
  /** The provider stops after this many tokens, with the finish reason for `max_tokens`. */
  maxTokens?: number;
  /** How long the model reasons in answer to each request, counted from 0. */
  reasoningTokens?(request: number): number;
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
