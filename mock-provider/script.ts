import type { ChatRequest, Message } from '../lib/client/call.ts';
import type { Ledger } from './ledger.ts';

const MARKER_START = '[script ';
const MARKER_END = /(\d+)\]/y;
/** One token whether a client counts words or four characters to the token. */
const FILLER = ' sea';
/** Node's timers count whole milliseconds, so an obedient client can be this early. */
const ROUNDING_MS = 1;

/** A script's requests for one model of one provider. */
export interface Visits {
  /** Stands for the provider. */
  readonly provider: object;
  readonly model: string | undefined;
  requests: number;
  /** The script's `turnsAnswered` at the latest of them. */
  turnsAnswered: number;
  /** The end of the last Retry-After. */
  askedToWaitUntil: number;
  readonly next: Visits | undefined;
}

/**
 * A prompt whose size and answer the bench has chosen, with the provider's account of it. Over bytes it
 * is recognised by a marker in its text, so any client that passes its messages on is accounted for.
 */
export class Script {
  reasoningTokens = 0;
  /** Shared by scripts whose prompts continue one another, so that a cache knows them. */
  prefix: string | number | undefined;
  requests = 0;
  /** How many generations of the latest turn ran to their end: how often a side effect would have happened. */
  finished = 0;
  /** The billed tokens of the last generation whose text was all sent to a reader, summed over the turns. */
  deliveredTokens = 0;
  /** Whether any reader was sent the whole answer to the latest turn, uncut by a fault or `max_tokens`. */
  deliveredWhole = false;
  /** Counts trips over the simulated network, to key their delays. */
  trips = 0;
  private retries = 0;
  private copiesOnTheirWay = 0;
  private furthestTurn = 0;
  private turnsAnswered = 0;
  /** Made only for a client that takes more than one turn, or makes side calls, which stand under their keys. */
  private deliveredByTurn: Map<number | string, number> | undefined;
  private visits: Visits | undefined;

  constructor(
    readonly id: number,
    readonly inputTokens: number,
    readonly outputTokens: number,
    /** The ledger of the script's class of work, kept beside the provider's own. */
    readonly ledger: Ledger,
  ) {}

  get prefixKey(): string {
    return this.prefix === undefined ? `script ${this.id}` : `prefix ${this.prefix}`;
  }

  /** The end of the latest Retry-After that any provider has given. */
  get askedToWaitUntil(): number {
    let until = 0;
    for (let each = this.visits; each; each = each.next) until = Math.max(until, each.askedToWaitUntil);
    return until;
  }

  /** The client is sending a hedge or a failover, which nothing in the request tells from a retry. */
  expectCopy(): void {
    this.copiesOnTheirWay++;
  }

  requestsTo(provider: object): number {
    let requests = 0;
    for (let each = this.visits; each; each = each.next)
      if (each.provider === provider) requests += each.requests;
    return requests;
  }

  visitsTo(provider: object, model?: string): Visits {
    for (let each = this.visits; each; each = each.next)
      if (each.provider === provider && each.model === model) return each;
    this.visits = { provider, model, requests: 0, turnsAnswered: 0, askedToWaitUntil: 0, next: this.visits };
    return this.visits;
  }

  /** Says whether it is a retry: a request that this model of this provider has had before. */
  noteRequest(visits: Visits, now: number, turn = 0): boolean {
    const { ledger } = this;
    // Going on from a broken answer is another try at the same turn.
    if (turn > this.furthestTurn && this.finished > 0) {
      this.turnsAnswered++;
      this.finished = 0;
      this.deliveredWhole = false;
    }
    this.furthestTurn = Math.max(this.furthestTurn, turn);
    const isCopy = this.copiesOnTheirWay > 0;
    const isRetry = !isCopy && visits.requests > 0 && visits.turnsAnswered === this.turnsAnswered;
    if (isCopy) this.copiesOnTheirWay--;
    if (isRetry) ledger.mostRetries = Math.max(ledger.mostRetries, ++this.retries);
    if (now < visits.askedToWaitUntil - ROUNDING_MS) ledger.earlyRetries++;
    this.requests++;
    visits.requests++;
    visits.turnsAnswered = this.turnsAnswered;
    visits.askedToWaitUntil = 0;
    return isRetry;
  }

  /** A side call is no try at the answer. It is a retry only of itself, if it has not come through yet. */
  noteSideRequest(visits: Visits, now: number, key: string): boolean {
    const { ledger } = this;
    const isRetry = visits.requests++ > 0 && !this.deliveredByTurn?.has(key);
    if (isRetry) ledger.mostRetries = Math.max(ledger.mostRetries, ++this.retries);
    if (now < visits.askedToWaitUntil - ROUNDING_MS) ledger.earlyRetries++;
    visits.askedToWaitUntil = 0;
    return isRetry;
  }

  /** It takes the place of any earlier answer to the same turn, which was then waste. */
  noteDelivered(turn: number | string, tokens: number, whole: boolean): void {
    if (turn !== 0) this.deliveredByTurn ??= new Map([[0, this.deliveredTokens]]);
    const replaced = this.deliveredByTurn ? (this.deliveredByTurn.get(turn) ?? 0) : this.deliveredTokens;
    this.deliveredByTurn?.set(turn, tokens);
    this.deliveredTokens += tokens - replaced;
    this.deliveredWhole ||= whole;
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

/** The last marker counts, since a client may resend the earlier steps as its history. */
export function scriptIdIn(text: string): number | undefined {
  let id: number | undefined;
  for (let at = text.indexOf(MARKER_START); at >= 0; at = text.indexOf(MARKER_START, at + 1)) {
    MARKER_END.lastIndex = at + MARKER_START.length;
    const digits = MARKER_END.exec(text)?.[1];
    if (digits) id = Number(digits);
  }
  return id;
}
