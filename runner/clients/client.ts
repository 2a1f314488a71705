// What the bench needs of a client that it did not write.

import { DUMMY_KEY } from '../../engine/run/stage.ts';
import type { Message } from '../../lib/client/call.ts';

export const DROPS_MESSAGES =
  'does not send the messages that it is given, so its requests cannot be matched to jobs. It may add to them, but must pass their text on.';

export interface Address {
  /** Ends in `/v1`. */
  baseURL: string;
  apiKey: string;
}

export interface Connection extends Address {
  fetch: typeof fetch;
  /** A scenario's `providers`, by name. */
  providers?: Record<string, Address>;
}

export function addressAt(origin: string): Address {
  return { baseURL: `${origin}/v1`, apiKey: DUMMY_KEY };
}

/** A lone `provider` has an empty name, and a client then gets no `providers`. */
export function addressesOf(names: string[], origins: string[]): Pick<Connection, 'providers'> {
  if (!names.some(Boolean)) return {};
  return {
    providers: Object.fromEntries(names.map((name, index) => [name, addressAt(origins[index] as string)])),
  };
}

export interface Prompt {
  messages: readonly Message[];
  signal: AbortSignal;
  stream: boolean;
  maxTokens: number | undefined;
}

/** What the client took for an answer. `truncated` is its own word that `max_tokens` cut it. */
export interface Completion {
  text: string;
  truncated: boolean;
}

/** One call. `show` gets each piece of text as the client makes it visible. */
export type Ask = (question: Prompt, show: (text: string) => void) => Promise<Completion>;
export type Connect = (connection: Connection) => Ask;

export interface ForeignClient {
  /** The SHA-256 of what it is made of, by name. */
  inputs: Record<string, string>;
  /** Whether it is known to reach for nothing but `fetch` and the sources that `Ambient` replaces. */
  isVetted: boolean;
  /** Each result has module-level state of its own. */
  load(): Promise<Connect>;
  /** The same SDK, used as its documentation advises. */
  advised?: { how: string; load(): Promise<Connect> };
}
