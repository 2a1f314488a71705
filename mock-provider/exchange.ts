import type { Clock, Timer } from '../lib/time/clock.ts';
import type { CallAccount } from './call-account.ts';
import { ANNOUNCED_BREAKS } from './faults/fault.ts';
import { Gateway } from './gateway.ts';
import type { Generation, TokenWatch } from './generation.ts';
import type { Reader } from './reader.ts';
import { errorRefusal, type Refusal, type RefusalReason } from './refusal.ts';
import type { Phrasing, ProviderRequest, SideCall } from './request.ts';
import type { Script } from './script.ts';
import type { ProviderSettings } from './settings.ts';

/** One request at the provider, and the delivery of its answer. */
export class Exchange {
  /** Undefined while no headers have been sent. */
  status: number | undefined;
  refusedFor: RefusalReason | undefined;
  generation: Generation | undefined;
  replayed = false;
  isRetry = false;
  closedAt: number | undefined;
  /** How long it was in the provider's queue. Undefined if it never was, or still is. */
  queuedMs: number | undefined;
  readonly arrivedAt: number;
  readonly script: Script | undefined;
  /** Which of the script's calls it is a request for. */
  readonly call: CallAccount | undefined;
  readonly side: SideCall | undefined;
  readonly phrasing: Phrasing | undefined;
  /** Refused by its route, as for a bad key or body, and not by a limit or a fault. */
  readonly isInvalid: boolean;
  private readonly stream: boolean;
  private readonly reader: Reader;
  private readonly gateway: Gateway | undefined;
  private readonly streamsReasoning: boolean;
  /** The place before the first token to send, which is below 0 if reasoning is sent. */
  private start = 0;
  private sent = 0;
  private timer: Timer | undefined;
  private watch: TokenWatch | undefined;
  private stopsWhenLeft = false;
  private onLeaveQueue: (() => void) | undefined;

  constructor(
    request: ProviderRequest,
    reader: Reader,
    private readonly clock: Clock,
    { gateway, streamReasoning = false }: ProviderSettings,
  ) {
    this.script = request.script;
    this.call = request.script?.accountFor(request.call);
    this.side = request.side;
    this.phrasing = request.phrasing;
    this.streamsReasoning = streamReasoning && request.stream;
    this.isInvalid = request.effect?.do === 'refuse';
    this.stream = request.stream;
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

  get isWaiting(): boolean {
    return this.onLeaveQueue !== undefined;
  }

  /** It has joined the queue, which is told if the client goes. */
  wait(onLeave: () => void): void {
    this.onLeaveQueue = onLeave;
  }

  stopWaiting(): void {
    this.onLeaveQueue = undefined;
    this.queuedMs = this.clock.now() - this.arrivedAt;
  }

  /** If the client left while it waited, this only records which generation was made for it. */
  deliver(generation: Generation, replayed: boolean, stopsWhenLeft: boolean): void {
    this.generation = generation;
    this.replayed = replayed;
    if (this.closedAt !== undefined) return;
    this.stopsWhenLeft = stopsWhenLeft || generation.schedule.ending === 'stall';
    generation.readers++;
    generation.billedWhenLeft = undefined;
    if (this.streamsReasoning) this.start -= generation.schedule.reasoningTokens;
    this.sent = this.start;
    if (this.stream) this.open(generation);
    this.advance(generation);
  }

  /** The client has gone. */
  leave(): void {
    if (this.closedAt !== undefined) return;
    this.close();
    this.onLeaveQueue?.();
    const { generation } = this;
    if (generation?.readers !== 0) return;
    const now = this.clock.now();
    if (this.stopsWhenLeft) generation.end(now);
    else generation.billedWhenLeft = generation.schedule.inputTokens + generation.madeBy(now);
  }

  private close(): void {
    this.closedAt = this.clock.now();
    this.stopTimers();
    this.gateway?.close();
    if (this.generation) this.generation.readers--;
  }

  private stopTimers(): void {
    this.clock.cancel(this.timer);
    if (this.watch) this.generation?.unwatch(this.watch);
    this.watch = undefined;
  }

  private open(generation: Generation): void {
    this.status = 200;
    this.reader.open(generation, this.replayed);
  }

  private advance(generation: Generation, isPoll = false): void {
    if (this.closedAt !== undefined) return;
    const now = this.clock.now();
    const { tokens, ending } = generation.schedule;
    // A reset takes the last token with it, so the ones before it get a turn of their own to leave.
    const due = this.stream
      ? Math.min(generation.tokensBy(now, this.start), ending === 'reset' ? tokens - 1 : tokens)
      : 0;
    const from = this.sent;
    const hasNews = due > from;
    const isOver = now >= generation.endsAt && !(hasNews && ending === 'reset');
    if (hasNews) this.sent = due;
    // Our timer is set before the reader can set its own, so ties fall the same way on every transport.
    if (!isOver) this.waitForNext(generation);
    if (hasNews) this.send(generation, from, due, isPoll ? generation.timeOf(due) : undefined);
    if (isOver && this.closedAt === undefined) this.finish(generation);
  }

  private send({ schedule }: Generation, from: number, upTo: number, madeAt?: number): void {
    const { inputTokens, reasoningTokens, tokens, choices, whole } = schedule;
    if (upTo === tokens)
      this.script?.noteDelivered(
        this.call as CallAccount,
        inputTokens + (reasoningTokens + tokens) * choices,
        whole,
      );
    this.reader.tokens(from, upTo, madeAt);
  }

  private waitForNext(generation: Generation): void {
    const { clock, sent } = this;
    const { pause, tokenDelay } = generation.schedule;
    const onTime = this.nextOnTime(generation);
    const stride = Math.floor(this.reader.patienceMs / 2 / tokenDelay) || 1;
    const nextAt = Number.isFinite(onTime)
      ? generation.timeOf(Math.min(sent + stride, onTime))
      : generation.endsAt;
    const keepAliveMs = this.stream && sent === pause?.after ? pause.keepAliveMs : undefined;
    if (keepAliveMs && clock.now() + keepAliveMs < nextAt) {
      this.timer = clock.after(keepAliveMs, () => {
        this.stopTimers();
        this.waitForNext(generation);
        this.reader.keepAlive();
      });
    } else if (Number.isFinite(nextAt)) this.timer = clock.at(nextAt, () => this.advance(generation));
    if (!Number.isFinite(nextAt)) this.watchFor(generation, onTime);
  }

  /**
   * The next token that must go the moment that it is made, or infinity for the end. The tokens on either
   * side of a silence must, so that handing several over at once never makes it look longer.
   */
  private nextOnTime({ schedule }: Generation): number {
    const { tokens, pause, ending } = schedule;
    const { sent } = this;
    if (!this.stream || sent === tokens) return Number.POSITIVE_INFINITY;
    if (sent === this.start || sent === 0 || sent === pause?.after) return sent + 1;
    const boundary = pause?.after ?? (ending === 'reset' ? tokens - 1 : tokens);
    if (sent < 0 && boundary > 0) return 0;
    return sent < boundary ? boundary : tokens;
  }

  /**
   * Under batching nobody knows when a token will come. So we look for new ones when half of the reader's
   * patience has passed, and if there are none, we wait for the very next.
   */
  private watchFor(generation: Generation, onTime: number): void {
    const { clock, sent } = this;
    let token = onTime;
    if (Number.isFinite(onTime) && onTime > sent + 1) {
      const { patienceMs } = this.reader;
      const pollAt =
        patienceMs > 2 * generation.schedule.tokenDelay ? generation.timeOf(sent) + patienceMs / 2 : 0;
      if (pollAt <= clock.now()) token = sent + 1;
      else {
        this.timer = clock.at(pollAt, () => {
          this.stopTimers();
          this.advance(generation, true);
        });
      }
    }
    this.watch = {
      token,
      callback: () => {
        this.watch = undefined;
        this.stopTimers();
        this.advance(generation);
      },
    };
    generation.watch(this.watch);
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
