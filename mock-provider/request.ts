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

/** A call that asks for no answer. `key` is the same for a request that is sent again. */
export interface SideCall {
  kind: 'embedding' | 'count';
  key: string;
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
  tools?: 'offered' | 'required';
  phrasing?: Phrasing;
  /** How many answers are made and billed at once. */
  choices?: number;
  side?: SideCall;
  /** The text, in which the cache finds the prefixes of a request with no script. */
  prompt?: string;
  /** Set by a route to take the place of the fault rules or of the settings. */
  effect?: FaultEffect;
  tokenDelay?: number;
}
