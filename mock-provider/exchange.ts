import type { Clock, Timer } from '../lib/time/clock.ts';
import { ANNOUNCED_BREAKS } from './faults/fault.ts';
import { Gateway } from './gateway.ts';
import type { Generation } from './generation.ts';
import type { Reader } from './reader.ts';
import { errorRefusal, type Refusal } from './refusal.ts';
import type { ProviderRequest } from './request.ts';
import type { Script } from './script.ts';
import type { ProviderSettings } from './settings.ts';

/** One request at the provider, and the delivery of its answer. */
export class Exchange {
  /** Undefined while no headers have been sent. */
  status: number | undefined;
  generation: Generation | undefined;
  replayed = false;
  isRetry = false;
  closedAt: number | undefined;
  readonly arrivedAt: number;
  readonly script: Script | undefined;
  /** Refused by its route, as for a bad key or body, and not by a limit or a fault. */
  readonly isInvalid: boolean;
  private readonly stream: boolean;
  private readonly turn: number;
  private readonly reader: Reader;
  private readonly gateway: Gateway | undefined;
  private sent = 0;
  private timer: Timer | undefined;
  private stopsWhenLeft = false;

  constructor(
    request: ProviderRequest,
    reader: Reader,
    private readonly clock: Clock,
    gateway: ProviderSettings['gateway'],
  ) {
    this.script = request.script;
    this.isInvalid = request.effect?.do === 'refuse';
    this.stream = request.stream;
    this.turn = request.turn ?? 0;
    this.arrivedAt = clock.now();
    this.gateway =
      gateway &&
      new Gateway(gateway, reader, clock, (status) => {
        this.status = status ?? this.status;
        this.leave();
      });
    this.reader = this.gateway ?? reader;
  }

  refuse(refusal: Refusal): void {
    this.status = refusal.status;
    this.close();
    this.reader.refuse(refusal);
  }

  disconnect(): void {
    this.close();
    this.reader.reset(0, 0);
  }

  deliver(generation: Generation, replayed: boolean, stopsWhenLeft: boolean): void {
    this.generation = generation;
    this.replayed = replayed;
    this.stopsWhenLeft = stopsWhenLeft || generation.schedule.ending === 'stall';
    generation.readers++;
    if (this.stream) this.open(generation);
    this.advance(generation);
  }

  /** The client has gone. */
  leave(): void {
    if (this.closedAt !== undefined) return;
    this.close();
    if (this.stopsWhenLeft && this.generation?.readers === 0) this.generation.end(this.clock.now());
  }

  private close(): void {
    this.closedAt = this.clock.now();
    this.clock.cancel(this.timer);
    this.gateway?.close();
    if (this.generation) this.generation.readers--;
  }

  private open(generation: Generation): void {
    this.status = 200;
    this.reader.open(generation, this.replayed);
  }

  private advance(generation: Generation): void {
    if (this.closedAt !== undefined) return;
    const now = this.clock.now();
    const { tokens, ending } = generation.schedule;
    // A reset takes the last token with it, so the ones before it get a turn of their own to leave.
    const due = this.stream
      ? Math.min(generation.tokensBy(now), ending === 'reset' ? tokens - 1 : tokens)
      : 0;
    const from = this.sent;
    const hasNews = due > from;
    const isOver = now >= generation.endsAt && !(hasNews && ending === 'reset');
    if (hasNews) this.sent = due;
    // Our timer is set before the reader can set its own, so ties fall the same way on every transport.
    if (!isOver) this.waitForNext(generation);
    if (hasNews) this.send(generation, from, due);
    if (isOver && this.closedAt === undefined) this.finish(generation);
  }

  private send({ schedule }: Generation, from: number, upTo: number): void {
    const { inputTokens, reasoningTokens, tokens, whole } = schedule;
    if (upTo === tokens) this.script?.noteDelivered(this.turn, inputTokens + reasoningTokens + tokens, whole);
    this.reader.tokens(from, upTo);
  }

  private waitForNext(generation: Generation): void {
    const { clock } = this;
    const { pause } = generation.schedule;
    const nextAt = this.nextDeliveryAt(generation);
    const keepAliveMs = this.stream && this.sent === pause?.after ? pause.keepAliveMs : undefined;
    if (keepAliveMs && clock.now() + keepAliveMs < nextAt) {
      this.timer = clock.after(keepAliveMs, () => {
        this.waitForNext(generation);
        this.reader.keepAlive();
      });
    } else if (Number.isFinite(nextAt)) this.timer = clock.at(nextAt, () => this.advance(generation));
  }

  /** The tokens on either side of a silence go on time, so that a batch never makes it look longer. */
  private nextDeliveryAt(generation: Generation): number {
    const { tokens, tokenDelay, pause, ending } = generation.schedule;
    const { sent } = this;
    if (!this.stream || sent === tokens) return generation.endsAt;
    if (sent === 0 || sent === pause?.after) return generation.timeOf(sent + 1);
    const boundary = pause?.after ?? (ending === 'reset' ? tokens - 1 : tokens);
    const stride = Math.floor(this.reader.patienceMs / 2 / tokenDelay) || 1;
    return generation.timeOf(Math.min(sent + stride, sent < boundary ? boundary : tokens));
  }

  private finish(generation: Generation): void {
    // The slot is free before the reader hears of it, or a gate's next request could be refused.
    generation.end(this.clock.now());
    const { tokens, ending, errorStatus } = generation.schedule;
    const hasFinishReason = generation.isSound || ANNOUNCED_BREAKS.some((each) => each === ending);
    // A blocking answer cannot break halfway: the fault takes all of it.
    if (!this.stream && ending === 'error') this.refuse(errorRefusal(errorStatus));
    else if (!this.stream && !hasFinishReason) this.disconnect();
    else if (ending === 'reset') {
      this.close();
      this.reader.reset(this.sent, tokens);
    } else {
      if (!this.stream) this.open(generation);
      this.close();
      if (!this.stream || tokens === 0) this.send(generation, 0, tokens);
      this.reader.end();
    }
  }
}
