// The provider's core, which knows no wire format. Only a request that starts a generation is billed.
//
//   request → fault rules → idempotency key → limits → (queue) → generation → exchange → (gateway) → reader
//                 │               │             │         │          │
//          refuse, hang or     replay,       refuse    refuse      ledger
//            disconnect        or 422

import type { Reservation } from '../lib/limits/rate-limits.ts';
import type { Clock } from '../lib/time/clock.ts';
import { meanOf } from '../lib/time/distribution.ts';
import type { Streams } from '../lib/time/random.ts';
import { Admission } from './admission.ts';
import { Answer } from './answer.ts';
import { Batch } from './batch.ts';
import { BatchedGeneration } from './batched-generation.ts';
import { Exchange } from './exchange.ts';
import type { FaultEffect } from './faults/fault.ts';
import { FaultRules } from './faults/rules.ts';
import { Generation, type OnOver } from './generation.ts';
import { KeyStore } from './idempotency.ts';
import { Ledger } from './ledger.ts';
import { type Departure, Queue, Ticket } from './queue.ts';
import type { Reader } from './reader.ts';
import { faultRefusal, limitRefusal, memoryRefusal, type Refusal, type RefusalReason } from './refusal.ts';
import type { ProviderRequest } from './request.ts';
import { type AnswerSize, PROMPT_ONLY, type Schedule } from './schedule.ts';
import { type Order, Scheduler, UNSCRIPTED_JOB } from './scheduler.ts';
import type { Script } from './script.ts';
import type { ProviderSettings } from './settings.ts';

const MOST_STORED_KEYS = 100_000;

export interface ProviderHooks {
  /** Whether the client is taken to ask for caching, as ours is, whatever its requests say. */
  asksForCache?: boolean;
  scriptWithId?(id: number): Script | undefined;
  /** Sizes the answer to the `nth` request, counted from 0, if it has no script. */
  answerSize?(nth: number): AnswerSize;
  /** Called before the request is answered. */
  onRequest?(exchange: Exchange): void;
  onUnknownRoute?(message: string): void;
  /** A request has this parameter, which would change its answer or its bill but does not here. */
  onIgnored?(parameter: string): void;
  /** Further ledgers, such as one that several providers share. Scripts with one ledger get the same ones. */
  ledgersFor?(script: Script | undefined): readonly Ledger[];
}

export class Provider {
  readonly ledger = new Ledger();
  readonly answer: Answer;
  readonly admission: Admission;
  readonly faults: FaultRules;
  private readonly queue: Queue | undefined;
  private readonly batch: Batch | undefined;
  private readonly scheduler: Scheduler;
  private readonly ledgersByClass = new Map<Ledger | undefined, Ledger[]>();
  private readonly keys = new KeyStore<Generation | Ticket>(MOST_STORED_KEYS);

  constructor(
    readonly settings: ProviderSettings,
    readonly clock: Clock,
    streams: Streams,
    readonly hooks: ProviderHooks = {},
  ) {
    this.answer = new Answer(settings.answer);
    this.admission = new Admission(settings);
    const { queue, batching, afterDisconnect, tokenDelay } = settings;
    this.queue = queue && new Queue(queue, this.admission, clock, afterDisconnect !== 'stop');
    if (batching?.perRequest || batching?.perInputToken)
      this.batch = new Batch(batching.perRequest, meanOf(tokenDelay), clock);
    this.faults = new FaultRules(settings.faults, streams.for('faults'));
    const unscriptedSize = (nth: number): AnswerSize =>
      hooks.answerSize?.(nth) ?? { outputTokens: this.answer.length };
    this.scheduler = new Scheduler(settings, this.faults, streams.for('pace'), unscriptedSize);
  }

  get inflight(): number {
    return this.admission.running.size;
  }

  get queued(): number {
    return this.queue?.size ?? 0;
  }

  /** The ledger as `GET /ledger` gives it. */
  report(): Record<'requests' | 'rejected' | 'billed' | 'billed_tokens' | 'inflight', number> & {
    queued?: number;
  } {
    const { requests, rejected, billed, inputTokens, outputTokens } = this.ledger;
    const { inflight, queued } = this;
    const report = { requests, rejected, billed, billed_tokens: inputTokens + outputTokens, inflight };
    return this.queue ? { ...report, queued } : report;
  }

  handle(request: ProviderRequest, reader: Reader): Exchange {
    const { settings, clock } = this;
    const { script, model } = request;
    const exchange = new Exchange(request, reader, clock, settings);
    const now = exchange.arrivedAt;
    const nth = script ? script.requestsTo(this) : this.ledger.requests;
    exchange.isRetry = this.noteRequest(request, now);
    this.hooks.onRequest?.(exchange);

    const effect = request.effect ?? this.faults.effectOn(script?.id ?? UNSCRIPTED_JOB, nth, now, model);
    if (effect?.do === 'refuse')
      this.refuse(exchange, request, faultRefusal(effect, settings, clock.date()), 'fault');
    else if (effect?.do === 'disconnect') exchange.disconnect();
    else if (effect?.do !== 'hang') this.serve(exchange, request, nth, effect);
    return exchange;
  }

  /** Enters a request in every ledger, and says whether it is a retry. */
  noteRequest(
    {
      script,
      call: key,
      model,
      turn,
      side,
    }: Pick<ProviderRequest, 'script' | 'call' | 'model' | 'turn' | 'side'>,
    now: number,
  ): boolean {
    let isRetry = false;
    if (script) {
      const call = script.accountFor(key);
      const visits = call.visitsTo(this, model);
      isRetry = side
        ? script.noteSideRequest(call, visits, now)
        : script.noteRequest(call, visits, now, turn);
    }
    for (const ledger of this.ledgersOf(script)) ledger.noteRequest(now, isRetry);
    return isRetry;
  }

  /** Ends and bills whatever is still being generated, and lets go of what still waits. */
  close(): void {
    this.queue?.close();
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
    } else if (earlier instanceof Ticket) this.queue?.join(earlier, exchange);
    else if (earlier) this.deliver(exchange, earlier, true);
    else this.admit(exchange, this.scheduler.orderFor(request, nth, effect, idempotency, exchange.arrivedAt));
  }

  /** Starts the request, queues it or refuses it. */
  private admit(exchange: Exchange, order: Order): void {
    const { admission, queue } = this;
    const { request, need } = order;
    const now = exchange.arrivedAt;
    if (need.memory > admission.memory) {
      this.refuse(exchange, request, memoryRefusal(need.memory, admission.memory), 'memory');
    } else if (queue?.holdsBack(need, now)) this.enqueue(queue, exchange, order);
    else {
      const room = admission.admit(need, now);
      if ('shortage' in room) {
        this.refuse(exchange, request, limitRefusal(room, this.settings, this.clock.date()));
        return;
      }
      if (queue) for (const ledger of this.ledgersOf(request.script)) ledger.noteAccepted(0);
      this.deliver(exchange, this.generate(order, room, now), false);
    }
  }

  private enqueue(queue: Queue, exchange: Exchange, order: Order): void {
    const { request, need, idempotency, effect } = order;
    if (queue.isFull) {
      this.refuse(exchange, request, this.queueRefusal('The queue is full.'), 'queue-full');
      return;
    }
    const ticket: Ticket = new Ticket(need, (departure) => this.dequeue(ticket, order, departure));
    if (idempotency && effect?.do !== 'break') this.keys.remember(idempotency, ticket);
    queue.join(ticket, exchange);
    queue.add(ticket, exchange.arrivedAt);
  }

  private dequeue(ticket: Ticket, order: Order, departure: Departure): void {
    const { request, idempotency } = order;
    const { exchanges, isAbandoned } = ticket;
    const [first] = exchanges as [Exchange];
    for (const ledger of this.ledgersOf(request.script)) ledger.noteAccepted(first.queuedMs as number);
    if (idempotency) this.keys.forget(idempotency.key, ticket);
    if (departure === 'timed-out') {
      const refusal = this.queueRefusal('The request waited too long in the queue.');
      for (const exchange of exchanges)
        if (exchange.closedAt === undefined) this.refuse(exchange, request, refusal, 'queue-timeout');
    } else if (departure === 'admitted') {
      const now = this.clock.now();
      const isPromptOnly = isAbandoned && this.settings.afterDisconnect === 'prompt';
      const wanted = isPromptOnly ? { ...order, segments: PROMPT_ONLY, effect: undefined } : order;
      const generation = this.generate(wanted, ticket.reservation as Reservation, now);
      if (isAbandoned) generation.billedWhenLeft = 0;
      for (const exchange of exchanges) this.deliver(exchange, generation, exchange !== first);
      // A stall lasts until its client leaves, and this one's has.
      if (isAbandoned && generation.schedule.ending === 'stall') generation.end(now);
    }
  }

  private queueRefusal(message: string): Refusal {
    const status = this.settings.queue?.status as number;
    return faultRefusal({ do: 'refuse', status, message }, this.settings, this.clock.date());
  }

  private deliver(exchange: Exchange, generation: Generation, replayed: boolean): void {
    exchange.deliver(generation, replayed, this.settings.afterDisconnect !== 'continue');
  }

  private generate(order: Order, reservation: Reservation, now: number): Generation {
    const { clock, admission, settings, scheduler } = this;
    const { need, idempotency } = order;
    const { script, call, side } = order.request;
    const schedule = scheduler.scheduleFor(order, now, this.inflight);
    const { inputTokens, cachedTokens } = schedule;
    const ledgers = this.ledgersOf(script);
    const generation: Generation = this.newGeneration(schedule, !side, (tokens, finished) => {
      admission.vacate(slot, need);
      admission.settle(reservation, scheduler.countedInput(inputTokens, cachedTokens), tokens, clock.now());
      const abandoned = inputTokens + tokens - (generation.billedWhenLeft ?? inputTokens + tokens);
      for (const ledger of ledgers)
        ledger.noteOutput(tokens, tokens * (settings.price?.output ?? 0), abandoned);
      if (finished && !side) {
        if (script) script.noteFinished(script.accountFor(call));
        else if (generation.isSound && generation.billedWhenLeft === undefined)
          for (const ledger of ledgers) ledger.joblessTokens += inputTokens + tokens;
      }
      if (idempotency && !finished) this.keys.forget(idempotency.key, generation);
      this.queue?.advance();
    });
    generation.start();
    const slot = admission.occupy(generation, need);
    for (const ledger of ledgers) {
      if (!side) ledger.noteGeneration(inputTokens, cachedTokens, inputPrice(schedule, settings));
      else if (side === 'embedding') ledger.noteEmbedding(inputTokens, embeddingPrice(settings), !script);
    }
    // A generation that will break is not kept, or every retry would replay the break.
    if (idempotency && generation.isSound) this.keys.remember(idempotency, generation);
    return generation;
  }

  private newGeneration(schedule: Schedule, joinsBatch: boolean, onOver: OnOver): Generation {
    const { batch, clock } = this;
    return batch && joinsBatch
      ? new BatchedGeneration(schedule, onOver, batch)
      : new Generation(schedule, onOver, clock);
  }

  private refuse(
    exchange: Exchange,
    { script, model }: ProviderRequest,
    refusal: Refusal,
    reason?: RefusalReason,
  ): void {
    exchange.refusedFor = refusal.shortage ?? reason;
    if (refusal.status === 429) for (const ledger of this.ledgersOf(script)) ledger.rejected++;
    const refusedAt = exchange.arrivedAt + (exchange.queuedMs ?? 0);
    if (exchange.call)
      exchange.call.visitsTo(this, model).askedToWaitUntil = refusedAt + (refusal.waitMs ?? 0);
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

function embeddingPrice({ price }: ProviderSettings): number {
  return price?.embedding ?? price?.input ?? 0;
}
