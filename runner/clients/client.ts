// What the bench needs of a client that it did not write.

import type { Message } from '../../lib/client/call.ts';

export interface Connection {
  fetch: typeof fetch;
  /** Ends in `/v1`. */
  baseURL: string;
  apiKey: string;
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
}
