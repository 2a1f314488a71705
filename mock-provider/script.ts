import type { ChatRequest, Message } from '../lib/client/call.ts';
import { CallAccount, type Visits } from './call-account.ts';
import type { Ledger } from './ledger.ts';

const MARKER_START = '[script ';
const MARKER_END = /(\d+)\]/y;
/** One token whether a client counts words or four characters to the token. */
const FILLER = ' sea';
/** Node's timers count whole milliseconds, so an obedient client can be this early. */
const ROUNDING_MS = 1;
/** In place of a model: counts the requests of a script's other calls, which have their own accounts. */
const OTHER_CALLS = Symbol('other calls');

/** The start of a prompt, as a cache knows it. */
export interface Prefix {
  key: string;
  tokens: number;
}

/**
 * A prompt whose size and answer the bench has chosen, with the provider's account of it. Over bytes it
 * is recognised by a marker in its text, so any client that passes its messages on is accounted for.
 *
 * It is itself the account of the call that sends its message alone. A client that adds words of its own
 * can make any number of other calls for it.
 */
export class Script extends CallAccount {
  reasoningTokens = 0;
  /** Shared by scripts whose prompts continue one another, so that a cache knows them. */
  prefix: string | number | undefined;
  // These two are only declared, so that they take no memory in a script that has neither.
  /** What other jobs' prompts begin with too. */
  declare sharedPrefix?: Prefix;
  /** Of a parallel call: the tokens of its conversation, after which it differs from the calls beside it. */
  declare branchesAt?: number;
  requests = 0;
  /** How many generations have run to their end since the latest turn began. */
  finished = 0;
  /** Whether any reader was sent a whole answer in the latest turn, uncut by a fault or `max_tokens`. */
  deliveredWhole = false;
  /** Counts trips over the simulated network, to key their delays. */
  trips = 0;
  private copiesOnTheirWay = 0;
  private turn = 0;
  private otherCalls: Map<string, CallAccount> | undefined;
  /** Those that had no answer when the latest attempt began, and have not been made again. */
  declare private unanswered?: Set<CallAccount>;

  constructor(
    readonly id: number,
    readonly inputTokens: number,
    readonly outputTokens: number,
    /** The ledger of the script's class of work, kept beside the provider's own. */
    readonly ledger: Ledger,
  ) {
    super();
  }

  /** The billed tokens of the answers that its calls ended with. */
  get deliveredTokens(): number {
    let tokens = this.answerTokens ?? 0;
    if (this.otherCalls)
      for (const call of new Set(this.otherCalls.values())) tokens += call.answerTokens ?? 0;
    return tokens;
  }

  override get askedToWaitUntil(): number {
    let until = super.askedToWaitUntil;
    for (const call of this.otherCalls?.values() ?? []) until = Math.max(until, call.askedToWaitUntil);
    return until;
  }

  /** The parts of its prompt that a cache may hold, the shortest first. The last is all of its `tokens`. */
  prefixes(tokens: number): Prefix[] {
    const { sharedPrefix, prefix, branchesAt } = this;
    const parts = sharedPrefix ? [{ ...sharedPrefix, tokens: Math.min(tokens, sharedPrefix.tokens) }] : [];
    if (prefix !== undefined) parts.push({ key: `prefix ${prefix}`, tokens: branchesAt ?? tokens });
    if (prefix === undefined || branchesAt !== undefined) parts.push({ key: `script ${this.id}`, tokens });
    return parts;
  }

  /** `key` is a request's `call`. */
  accountFor(key: string | undefined): CallAccount {
    if (key === undefined) return this;
    this.otherCalls ??= new Map();
    const call = this.otherCalls.get(key) ?? this.unanswered?.values().next().value ?? new CallAccount();
    this.otherCalls.set(key, call);
    this.unanswered?.delete(call);
    return call;
  }

  /** A policy is calling the client again, which may word its calls anew, as with a timestamp in the prompt. */
  expectAttempt(): void {
    if (this.otherCalls)
      this.unanswered = new Set(
        [...this.otherCalls.values()].filter((call) => call.answerTokens === undefined),
      );
  }

  /** The client is sending a hedge or a failover, which nothing in the request tells from a retry. */
  expectCopy(): void {
    this.copiesOnTheirWay++;
  }

  /** Says whether it is a retry: a request that this model of this provider has had before. */
  noteRequest(call: CallAccount, visits: Visits, now: number, turn = 0): boolean {
    if (turn > this.turn && (this.finished > 0 || this.requests === 0)) {
      this.turn = turn;
      this.finished = 0;
      this.deliveredWhole = false;
    }
    // Going on from a broken answer is another try at the same turn, though its words are new.
    const goesOn = turn > this.turn && this.requestsTo(visits.provider) > 0;
    const isCopy = this.copiesOnTheirWay > 0;
    const isRetry = !isCopy && (visits.requests > 0 || goesOn);
    if (isCopy) this.copiesOnTheirWay--;
    if (isRetry) this.noteRetry(goesOn ? this : call);
    this.requests++;
    this.noteVisit(call, visits, now);
    return isRetry;
  }

  /** A side call is no try at the answer. It is a retry only of itself, if it has not come through yet. */
  noteSideRequest(call: CallAccount, visits: Visits, now: number): boolean {
    const isRetry = visits.requests > 0 && call.answerTokens === undefined;
    if (isRetry) this.noteRetry(call);
    this.noteVisit(call, visits, now);
    return isRetry;
  }

  noteDelivered(call: CallAccount, tokens: number, whole: boolean): void {
    call.answerTokens = tokens;
    this.deliveredWhole ||= whole;
  }

  noteFinished(call: CallAccount): void {
    call.hasFinished = true;
    this.finished++;
  }

  private noteRetry(call: CallAccount): void {
    this.ledger.mostRetries = Math.max(this.ledger.mostRetries, ++call.retries);
  }

  private noteVisit(call: CallAccount, visits: Visits, now: number): void {
    if (now < visits.askedToWaitUntil - ROUNDING_MS) this.ledger.earlyRetries++;
    visits.requests++;
    visits.askedToWaitUntil = 0;
    if (call !== this) this.visitsTo(visits.provider, OTHER_CALLS).requests++;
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
