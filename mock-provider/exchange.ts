import type { Clock, Timer } from '../lib/time/clock.ts';
import type { Generation } from './generation.ts';
import type { Refusal } from './refusal.ts';
import type { Script } from './script.ts';

/** A transport's ear: the typed events of one response. */
export interface Reader {
  /** Tokens may come in batches, as long as no silence grows this long. 0 asks for each on time. */
  readonly patienceMs: number;
  refuse(refusal: Refusal): void;
  /** The headers: at once for a stream, with the text for a blocking answer. */
  open(generation: Generation, replayed: boolean): void;
  tokens(from: number, to: number): void;
  keepAlive(): void;
  /** The generation's planned ending, other than a reset or a stall. */
  end(): void;
  /** The connection is destroyed straight after these tokens are written. */
  reset(from: number, to: number): void;
}

/** One request at the provider, and the delivery of its answer. */
export class Exchange {
  /** Undefined while no headers have been sent. */
  status: number | undefined;
  generation: Generation | undefined;
  replayed = false;
  closedAt: number | undefined;
  readonly arrivedAt: number;
  private sent = 0;
  private timer: Timer | undefined;
  private stopsWhenLeft = false;

  constructor(
    readonly script: Script | undefined,
    private readonly stream: boolean,
    private readonly reader: Reader,
    private readonly clock: Clock,
  ) {
    this.arrivedAt = clock.now();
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
    this.stopsWhenLeft = stopsWhenLeft || generation.plan.ending === 'stall';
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
    if (this.generation) this.generation.readers--;
  }

  private open(generation: Generation): void {
    this.status = 200;
    this.reader.open(generation, this.replayed);
  }

  private advance(generation: Generation): void {
    if (this.closedAt !== undefined) return;
    const now = this.clock.now();
    const { tokens, ending } = generation.plan;
    // A reset takes the last token with it, so the ones before it get a turn of their own to leave.
    const due = this.stream
      ? Math.min(generation.tokensBy(now), ending === 'reset' ? tokens - 1 : tokens)
      : 0;
    const hasNews = due > this.sent;
    if (hasNews) this.send(generation, due);
    if (this.closedAt !== undefined) return;

    if (now >= generation.endsAt && !(hasNews && ending === 'reset')) this.finish(generation);
    else if (this.stream) this.waitForNext(generation, now);
    else this.wakeAt(generation.endsAt, generation);
  }

  private send({ plan }: Generation, upTo: number): void {
    const from = this.sent;
    this.sent = upTo;
    if (this.script && upTo === plan.tokens) {
      this.script.deliveredTokens = plan.inputTokens + plan.tokens;
      this.script.deliveredWhole ||= plan.whole;
    }
    this.reader.tokens(from, upTo);
  }

  private waitForNext(generation: Generation, now: number): void {
    const { tokens, tokenDelay, pause, ending } = generation.plan;
    const { sent } = this;
    const boundary = pause?.after ?? (ending === 'reset' ? tokens - 1 : tokens);
    const lastBeforeSilence = sent < boundary ? boundary : tokens;
    const stride = sent === 0 ? 1 : Math.max(1, Math.floor(this.reader.patienceMs / 2 / tokenDelay) || 1);
    const nextAt =
      sent < tokens ? generation.timeOf(Math.min(sent + stride, lastBeforeSilence)) : generation.endsAt;

    if (pause?.keepAliveMs && sent === pause.after && now + pause.keepAliveMs < nextAt) {
      this.timer = this.clock.after(pause.keepAliveMs, () => {
        this.reader.keepAlive();
        this.advance(generation);
      });
    } else this.wakeAt(nextAt, generation);
  }

  private wakeAt(time: number, generation: Generation): void {
    if (Number.isFinite(time)) this.timer = this.clock.at(time, () => this.advance(generation));
  }

  private finish(generation: Generation): void {
    // The slot is free before the reader hears of it, or a gate's next request could be refused.
    generation.end(this.clock.now());
    const { tokens, ending } = generation.plan;
    // A blocking answer cannot break halfway: the fault takes all of it.
    if (!this.stream && ending === 'error') this.refuse({ status: 503, message: 'Overloaded.' });
    else if (!this.stream && !generation.isSound) this.disconnect();
    else if (ending === 'reset') {
      this.close();
      this.reader.reset(this.sent, tokens);
    } else {
      if (!this.stream) this.open(generation);
      this.close();
      if (!this.stream || tokens === 0) this.send(generation, tokens);
      this.reader.end();
    }
  }
}
