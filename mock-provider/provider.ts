// The provider's core, which knows no wire format. Only a request that starts a generation is billed.
//
//   request → fault rules → idempotency key → limits → generation → exchange → (gateway) → reader
//                 │               │             │          │
//          refuse, hang or     replay,       refuse      ledger
//            disconnect        or 422

import type { Reservation } from '../lib/limits/rate-limits.ts';
import type { Clock, Timer } from '../lib/time/clock.ts';
import type { Streams } from '../lib/time/random.ts';
import { Admission } from './admission.ts';
import { Answer } from './answer.ts';
import { PromptCache } from './cache.ts';
import { Exchange } from './exchange.ts';
import type { FaultEffect } from './faults/fault.ts';
import { FaultRules } from './faults/rules.ts';
import { Generation } from './generation.ts';
import { KeyStore } from './idempotency.ts';
import { Ledger } from './ledger.ts';
import { drawPace } from './pace.ts';
import type { Reader } from './reader.ts';
import { faultRefusal, limitRefusal, type Refusal } from './refusal.ts';
import type { Idempotency, ProviderRequest } from './request.ts';
import { type AnswerSize, applyFault, type Schedule, segmentsOf } from './schedule.ts';
import type { Script } from './script.ts';
import type { ProviderSettings } from './settings.ts';

const MOST_STORED_KEYS = 100_000;
/** Requests with no script count as the attempts of this one job. */
const UNSCRIPTED_JOB = -1;

export interface ProviderHooks {
  scriptWithId?(id: number): Script | undefined;
  /** Sizes the answer to the `nth` request, counted from 0, if it has no script. */
  answerSize?(nth: number): AnswerSize;
  /** Called before the request is answered. */
  onRequest?(exchange: Exchange): void;
  onUnknownRoute?(message: string): void;
  /** Further ledgers, such as one that several providers share. Scripts with one ledger get the same ones. */
  ledgersFor?(script: Script | undefined): readonly Ledger[];
}

export class Provider {
  readonly ledger = new Ledger();
  readonly answer: Answer;
  readonly admission: Admission;
  private readonly faults: FaultRules;
  private readonly paces: Streams;
  private readonly cache: PromptCache | undefined;
  private readonly ledgersByClass = new Map<Ledger | undefined, Ledger[]>();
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
    this.paces = streams.for('pace');
    this.cache = settings.cache && new PromptCache(settings.cache);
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
    const { settings, clock } = this;
    const { script, model } = request;
    const exchange = new Exchange(request, reader, clock, settings.gateway);
    const now = exchange.arrivedAt;
    const nth = script ? script.requestsTo(this) : this.ledger.requests;
    exchange.isRetry = this.noteRequest(request, now);
    this.hooks.onRequest?.(exchange);

    const effect = request.effect ?? this.faults.effectOn(script?.id ?? UNSCRIPTED_JOB, nth, now, model);
    if (effect?.do === 'refuse') this.refuse(exchange, request, faultRefusal(effect, settings, clock.date()));
    else if (effect?.do === 'disconnect') exchange.disconnect();
    else if (effect?.do !== 'hang') this.serve(exchange, request, nth, effect);
    return exchange;
  }

  /** Enters a request in every ledger, and says whether it is a retry. */
  noteRequest(
    { script, model, turn }: Pick<ProviderRequest, 'script' | 'model' | 'turn'>,
    now: number,
  ): boolean {
    const isRetry = script?.noteRequest(script.visitsTo(this, model), now, turn) ?? false;
    for (const ledger of this.ledgersOf(script)) ledger.noteRequest(now, isRetry);
    return isRetry;
  }

  /** Ends and bills whatever is still being generated. */
  close(): void {
    const { running } = this.admission;
    for (let next = running.peek(); next; next = running.peek()) next.value.end(this.clock.now());
  }

  private serve(
    exchange: Exchange,
    request: ProviderRequest,
    nth: number,
    effect: FaultEffect | undefined,
  ): void {
    const idempotency = this.settings.idempotencyKeys ? request.idempotency : undefined;
    const earlier = idempotency && this.keys.find(idempotency);
    if (earlier === 'conflict') {
      exchange.refuse({ status: 422, message: 'This idempotency key was used with another body.' });
      return;
    }
    const admitted = earlier ?? this.admit(request, nth, effect, idempotency, exchange.arrivedAt);
    if (admitted instanceof Generation) {
      exchange.deliver(admitted, admitted === earlier, this.settings.afterDisconnect === 'stop');
    } else this.refuse(exchange, request, admitted);
  }

  private admit(
    request: ProviderRequest,
    nth: number,
    effect: FaultEffect | undefined,
    idempotency: Idempotency | undefined,
    now: number,
  ): Generation | Refusal {
    const { settings, cache } = this;
    const { script, inputTokens } = request;
    const size = script ?? this.hooks.answerSize?.(nth) ?? { outputTokens: this.answer.length };
    const { reasoningTokens, tokens, toolCall, whole, ending } = segmentsOf(
      request,
      size,
      settings.toolCalls ?? 0,
    );
    const prefixes = cache?.prefixesOf(request);
    const cachedTokens = (prefixes && cache?.find(prefixes, now)) ?? 0;
    const counted = this.countedInput(inputTokens, cachedTokens);
    const room = this.admission.admit(counted, reasoningTokens + tokens, request.maxTokens, now);
    if ('shortage' in room) return limitRefusal(room, settings, this.clock.date());

    const job = script?.id ?? UNSCRIPTED_JOB;
    const pace = drawPace(settings, this.paces, job, nth);
    const slowness = request.effect ? 1 : this.faults.slownessOf(job, nth, now, request.model);
    const promptMs = pace.firstTokenDelay + inputTokens * (settings.inputTokenDelay ?? 0);
    const saved = cachedTokens && ((settings.cache?.saves ?? 0) * cachedTokens) / inputTokens;
    const schedule: Schedule = {
      startedAt: now,
      leadMs: (promptMs * (1 - saved) + settings.slowdown * this.inflight) * slowness,
      tokenDelay: (request.tokenDelay ?? pace.tokenDelay) * slowness,
      inputTokens,
      cachedTokens,
      cacheWriteTokens: (prefixes?.at(-1)?.tokens ?? 0) - cachedTokens,
      reasoningTokens,
      tokens,
      toolCall,
      whole,
      ending,
    };
    if (effect) applyFault(schedule, effect);
    if (prefixes) cache?.keep(prefixes, now, now + schedule.leadMs);
    return this.generate(schedule, room, script, idempotency);
  }

  /** The input tokens that count against the limits. */
  private countedInput(inputTokens: number, cachedTokens: number): number {
    return this.settings.cache?.countsAgainstLimits ? inputTokens : inputTokens - cachedTokens;
  }

  private generate(
    schedule: Schedule,
    reservation: Reservation,
    script: Script | undefined,
    idempotency: Idempotency | undefined,
  ): Generation {
    const { clock, admission, settings } = this;
    const { inputTokens, cachedTokens } = schedule;
    const ledgers = this.ledgersOf(script);
    let timer: Timer | undefined;
    const generation = new Generation(schedule, (tokens, finished) => {
      clock.cancel(timer);
      admission.running.remove(slot);
      admission.settle(reservation, this.countedInput(inputTokens, cachedTokens), tokens, clock.now());
      for (const ledger of ledgers) ledger.noteOutput(tokens, tokens * (settings.price?.output ?? 0));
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
    for (const ledger of ledgers)
      ledger.noteGeneration(inputTokens, cachedTokens, inputPrice(schedule, settings));
    // A generation that will break is not kept, or every retry would replay the break.
    if (idempotency && generation.isSound) this.keys.remember(idempotency, generation);
    return generation;
  }

  private refuse(exchange: Exchange, { script, model }: ProviderRequest, refusal: Refusal): void {
    if (refusal.status === 429) for (const ledger of this.ledgersOf(script)) ledger.rejected++;
    if (script) script.visitsTo(this, model).askedToWaitUntil = exchange.arrivedAt + (refusal.waitMs ?? 0);
    exchange.refuse(refusal);
  }

  private ledgersOf(script: Script | undefined): Ledger[] {
    let ledgers = this.ledgersByClass.get(script?.ledger);
    if (!ledgers) {
      const further = this.hooks.ledgersFor?.(script) ?? [];
      ledgers = script ? [this.ledger, script.ledger, ...further] : [this.ledger, ...further];
      this.ledgersByClass.set(script?.ledger, ledgers);
    }
    return ledgers;
  }
}

/** In millionths. */
function inputPrice(
  { inputTokens, cachedTokens, cacheWriteTokens }: Schedule,
  { price, cache }: ProviderSettings,
): number {
  const adjustment = cache ? cachedTokens * (cache.read - 1) + cacheWriteTokens * (cache.write - 1) : 0;
  return (inputTokens + adjustment) * (price?.input ?? 0);
}
