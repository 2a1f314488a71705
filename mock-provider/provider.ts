// The provider's core, which knows no wire format. A request meets, in order: the fault rules, its
// idempotency key, the limits. Only then does a generation start and get billed.

import statuses from 'statuses';
import type { Clock, Timer } from '../lib/time/clock.ts';
import type { Streams } from '../lib/time/random.ts';
import { Admission } from './admission.ts';
import { Answer } from './answer.ts';
import { Exchange, type Reader } from './exchange.ts';
import type { FaultEffect } from './faults/fault.ts';
import { FaultRules } from './faults/rules.ts';
import { Generation, type Schedule } from './generation.ts';
import { type Idempotency, KeyStore } from './idempotency.ts';
import { Ledger } from './ledger.ts';
import { type Refusal, retryHeaders, type Shortage } from './refusal.ts';
import type { Script } from './script.ts';
import type { ProviderSettings } from './settings.ts';

const MOST_STORED_KEYS = 100_000;
const SHORTAGE_MESSAGES: Record<Shortage, string> = {
  concurrency: 'Too many requests at once.',
  requests: 'Too many requests a minute.',
  tokens: 'Too many tokens a minute.',
  quota: 'The quota is used up.',
};

export interface ProviderRequest {
  script: Script | undefined;
  inputTokens: number;
  maxTokens: number | undefined;
  stream: boolean;
  idempotency: Idempotency | undefined;
  /** Set by a route to take the place of the fault rules or of the settings. */
  effect?: FaultEffect;
  tokenDelay?: number;
}

export interface ProviderHooks {
  scriptWithId?(id: number): Script | undefined;
  /** Called before the request is answered. */
  onRequest?(exchange: Exchange): void;
}

export class Provider {
  readonly ledger = new Ledger();
  readonly answer: Answer;
  readonly admission: Admission;
  private readonly faults: FaultRules;
  private readonly keys = new KeyStore(MOST_STORED_KEYS);

  constructor(
    readonly settings: ProviderSettings,
    readonly clock: Clock,
    streams: Streams,
    readonly hooks: ProviderHooks = {},
  ) {
    this.answer = new Answer(settings.answer);
    this.admission = new Admission(settings);
    this.faults = new FaultRules(settings.faults, streams.for('faults'));
  }

  get inflight(): number {
    return this.admission.running.size;
  }

  /** The ledger as `GET /ledger` gives it. */
  report(): Record<'requests' | 'rejected' | 'billed' | 'billed_tokens' | 'inflight', number> {
    const { requests, rejected, billed, inputTokens, outputTokens } = this.ledger;
    return { requests, rejected, billed, billed_tokens: inputTokens + outputTokens, inflight: this.inflight };
  }

  handle(request: ProviderRequest, reader: Reader): Exchange {
    const { script } = request;
    const exchange = new Exchange(script, request.stream, reader, this.clock);
    const now = exchange.arrivedAt;
    // Requests with no script count as the attempts of one job.
    const nth = script ? script.requests : this.ledger.requests;
    this.ledger.noteRequest(now, script !== undefined && nth > 0);
    script?.noteRequest(now);
    this.hooks.onRequest?.(exchange);

    const effect = request.effect ?? this.faults.effectOn(script?.id ?? -1, nth, now);
    if (effect?.do === 'refuse') this.refuse(exchange, this.refusalFor(effect));
    else if (effect?.do === 'disconnect') exchange.disconnect();
    else if (effect?.do !== 'hang') this.serve(exchange, request, effect);
    return exchange;
  }

  /** Ends and bills whatever is still being generated. */
  close(): void {
    const { running } = this.admission;
    for (let next = running.peek(); next; next = running.peek()) next.value.end(this.clock.now());
  }

  private serve(exchange: Exchange, request: ProviderRequest, effect: FaultEffect | undefined): void {
    const idempotency = this.settings.idempotencyKeys ? request.idempotency : undefined;
    const earlier = idempotency && this.keys.find(idempotency);
    if (earlier === 'conflict') {
      exchange.refuse({ status: 422, message: 'This idempotency key was used with another body.' });
      return;
    }
    const admitted = earlier ?? this.admit(request, effect, idempotency, exchange.arrivedAt);
    if (admitted instanceof Generation) {
      exchange.deliver(admitted, admitted === earlier, this.settings.afterDisconnect === 'stop');
    } else this.refuse(exchange, admitted);
  }

  private admit(
    request: ProviderRequest,
    effect: FaultEffect | undefined,
    idempotency: Idempotency | undefined,
    now: number,
  ): Generation | Refusal {
    const { settings } = this;
    const { inputTokens, maxTokens } = request;
    const wanted = request.script?.outputTokens ?? this.answer.length;
    const allowed = Math.min(wanted, maxTokens ?? wanted);
    const noRoom = this.admission.admit(inputTokens, allowed, maxTokens, now);
    if (noRoom) return this.tooMany(noRoom.shortage, noRoom.waitMs);

    const tokens = effect?.do === 'break' ? Math.min(effect.after, allowed) : allowed;
    const schedule: Schedule = {
      startedAt: now,
      leadMs: settings.firstTokenDelay + settings.slowdown * this.inflight,
      tokenDelay: request.tokenDelay ?? settings.tokenDelay,
      inputTokens,
      tokens,
      whole: tokens === wanted,
      ending: effect?.do === 'break' ? effect.how : allowed < wanted ? 'length' : 'stop',
      pause:
        effect?.do === 'pause' ? { ...effect.pause, after: Math.min(effect.pause.after, tokens) } : undefined,
    };
    return this.generate(schedule, request.script, idempotency);
  }

  private generate(
    schedule: Schedule,
    script: Script | undefined,
    idempotency: Idempotency | undefined,
  ): Generation {
    const { clock, admission } = this;
    let timer: Timer | undefined;
    const generation = new Generation(schedule, (tokens, finished) => {
      clock.cancel(timer);
      admission.running.remove(slot);
      this.ledger.outputTokens += tokens;
      if (script) script.ledger.outputTokens += tokens;
      if (finished) script?.noteFinished();
      if (idempotency && !finished) this.keys.forget(idempotency.key, generation);
    });
    const slot = admission.running.push(generation.endsAt, generation);
    if (Number.isFinite(generation.endsAt)) {
      timer = clock.at(generation.endsAt, () => {
        generation.end(clock.now());
        clock.noteQuiet();
      });
    }
    this.ledger.noteGeneration(schedule.inputTokens);
    script?.ledger.noteGeneration(schedule.inputTokens);
    // A generation that will break is not kept, or every retry would replay the break.
    if (idempotency && generation.isSound) this.keys.remember(idempotency, generation);
    return generation;
  }

  private refuse(exchange: Exchange, refusal: Refusal): void {
    if (refusal.status === 429) {
      this.ledger.rejected++;
      if (exchange.script) exchange.script.ledger.rejected++;
    }
    if (exchange.script) exchange.script.askedToWaitUntil = exchange.arrivedAt + (refusal.waitMs ?? 0);
    exchange.refuse(refusal);
  }

  private refusalFor({ status, quota, message, retryAfterMs }: FaultEffect & { do: 'refuse' }): Refusal {
    const refusal: Refusal = quota
      ? { status, shortage: 'quota', message: SHORTAGE_MESSAGES.quota }
      : { status, message: message ?? statuses.message[status] ?? 'Overloaded' };
    const { retryAfter } = this.settings;
    const usual = status === 429 && !quota && typeof retryAfter === 'number' ? retryAfter : undefined;
    return this.withWait(refusal, retryAfterMs ?? usual);
  }

  private tooMany(shortage: Shortage, exactMs: number): Refusal {
    const { retryAfter } = this.settings;
    const refusal = { status: 429, shortage, message: SHORTAGE_MESSAGES[shortage] };
    if (retryAfter === 'none') return refusal;
    return this.withWait(refusal, retryAfter === 'exact' ? exactMs : retryAfter);
  }

  private withWait(refusal: Refusal, ms: number | undefined): Refusal {
    if (ms === undefined || !Number.isFinite(ms)) return refusal;
    if (this.settings.retryAfterFormat !== 'junk') refusal.waitMs = ms;
    return Object.assign(refusal, retryHeaders(ms, this.settings.retryAfterFormat, this.clock.date()));
  }
}
