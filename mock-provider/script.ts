import type { ChatRequest, Message } from '../lib/client/call.ts';
import type { Ledger } from './ledger.ts';

const MARKER = /\[script (\d+)\]/;
/** One token whether a client counts words or four characters to the token. */
const FILLER = ' sea';
/** Node's timers count whole milliseconds, so an obedient client can be this early. */
const ROUNDING_MS = 1;

/**
 * A prompt whose size and answer the bench has chosen, with the provider's account of it. Over bytes it
 * is recognised by a marker in its text, so any client that passes its messages on is accounted for.
 */
export class Script {
  requests = 0;
  /** How many generations ran to their end: how often a side effect would have happened. */
  finished = 0;
  /** The billed tokens of the last generation whose text was all sent to a reader. */
  deliveredTokens = 0;
  /** Whether any reader was sent the whole answer, uncut by a fault or `max_tokens`. */
  deliveredWhole = false;
  /** Counts trips over the simulated network, to key their delays. */
  trips = 0;
  /** The end of the last Retry-After. */
  askedToWaitUntil = 0;

  constructor(
    readonly id: number,
    readonly inputTokens: number,
    readonly outputTokens: number,
    /** The ledger of the script's class of work, kept beside the provider's own. */
    readonly ledger: Ledger,
  ) {}

  noteRequest(now: number): void {
    const { ledger } = this;
    const retries = this.requests++;
    ledger.noteRequest(now, retries > 0);
    ledger.mostRetries = Math.max(ledger.mostRetries, retries);
    if (now < this.askedToWaitUntil - ROUNDING_MS) ledger.earlyRetries++;
    this.askedToWaitUntil = 0;
  }

  noteFinished(): void {
    this.finished++;
  }
}

/** Builds its messages only for a transport that needs them. */
export class ScriptedRequest implements ChatRequest {
  constructor(
    readonly script: Script,
    readonly stream: boolean,
    readonly maxTokens: number | undefined,
    readonly expectedOutputTokens: number,
  ) {}

  get inputTokens(): number {
    return this.script.inputTokens;
  }

  get messages(): Message[] {
    const marker = `[script ${this.script.id}]`;
    const fillers = Math.max(0, this.inputTokens - Math.ceil(marker.length / FILLER.length));
    return [{ role: 'user', content: marker + FILLER.repeat(fillers) }];
  }
}

export function scriptIdIn(text: string): number | undefined {
  const id = MARKER.exec(text)?.[1];
  return id === undefined ? undefined : Number(id);
}
