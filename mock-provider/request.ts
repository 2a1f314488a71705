import type { FaultEffect } from './faults/fault.ts';
import type { Form } from './schema/form.ts';
import type { Script } from './script.ts';

export interface Idempotency {
  key: string;
  /** Stands for the request's body. */
  fingerprint: string;
}

/** What a request asks of the words of its answer. */
export interface Phrasing {
  /** Of a structured answer. */
  answer?: Form;
  /** The tool to call, in a turn that calls one. */
  tool?: { name: string; form: Form };
  /** The first stop sequence in the plain answer: its place in the text, and the token that completes it. */
  stop?: { sequence: string; at: number; tokens: number };
}

/** A call that asks for no answer. */
export type SideCall = 'embedding' | 'count';

/** A prompt's text, with the places in it that matter to the cache. */
export interface PromptLayout {
  text: string;
  /** Where each message ends. */
  ends: number[];
  /** Where the job's message stands, if the client has left it whole. */
  message?: { from: number; to: number };
  /** Where the request asks for caching. Undefined if it need not ask. */
  breakpoints?: number[];
  /** Whether it goes on from a previous response, whose text it leaves out. */
  isFollowUp?: boolean;
}

/** A request as the core sees it, whatever its dialect and transport. */
export interface ProviderRequest {
  script: Script | undefined;
  inputTokens: number;
  maxTokens: number | undefined;
  stream: boolean;
  idempotency: Idempotency | undefined;
  model?: string;
  /** How many of the model's answers follow the script's prompt in the messages. */
  turn?: number;
  /** The same for requests that say the same. Undefined for one that holds the script's message alone. */
  call?: string;
  tools?: 'offered' | 'required';
  phrasing?: Phrasing;
  /** How many answers are made and billed at once. */
  choices?: number;
  side?: SideCall;
  /** Of a request that came as bytes, to a provider with a cache. */
  prompt?: PromptLayout;
  /** Set by a route to take the place of the fault rules or of the settings. */
  effect?: FaultEffect;
  tokenDelay?: number;
}
