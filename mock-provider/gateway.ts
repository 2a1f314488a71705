// A proxy in front of the provider. It stands between an exchange and any transport's reader.

import type * as z from 'zod';
import type { Clock, Timer } from '../lib/time/clock.ts';
import type { gatewaySettings } from './gateway-settings.ts';
import type { Generation } from './generation.ts';
import type { Reader } from './reader.ts';
import type { Refusal } from './refusal.ts';

/** About the size of a chat completion's chunk. One size for all, so that dialects and transports agree. */
const EVENT_BYTES = 200;

export class Gateway implements Reader {
  readonly patienceMs: number;
  private timer: Timer | undefined;
  /** The headers wait for the first bytes of the body, so until then a 504 can take their place. */
  private heldHeaders: [Generation, boolean] | undefined;
  private hasAnswered = false;
  private heldBytes = 0;
  private received = 0;
  private released = 0;

  constructor(
    private readonly settings: z.output<typeof gatewaySettings>,
    private readonly client: Reader,
    private readonly clock: Clock,
    /** Hangs up on the provider, with the status that the client gets in place of an answer, if any. */
    private readonly hangUp: (status?: number) => void,
  ) {
    const { buffer, timeout = Number.POSITIVE_INFINITY } = settings;
    this.patienceMs = buffer ? 0 : Math.min(client.patienceMs, timeout);
    this.watch();
  }

  refuse(refusal: Refusal): void {
    this.client.refuse(refusal);
  }

  open(generation: Generation, replayed: boolean): void {
    this.heldHeaders = [generation, replayed];
    if (this.client.greets && this.fills(1)) this.release();
  }

  tokens(from: number, to: number, madeAt?: number): void {
    this.released = Math.min(this.released, from);
    this.received = to;
    if (this.fills(to - from, madeAt)) this.release(madeAt);
  }

  keepAlive(): void {
    if (!this.fills(1)) return;
    this.release();
    this.client.keepAlive();
  }

  end(): void {
    this.release();
    this.client.end();
  }

  /** What was held back is lost. */
  reset(): void {
    this.client.reset(this.released, this.released);
  }

  /** The exchange is over, or the client has left. */
  close(): void {
    this.clock.cancel(this.timer);
    this.timer = undefined;
  }

  private fills(events: number, madeAt?: number): boolean {
    if (this.timer) this.watch(madeAt);
    this.heldBytes += events * EVENT_BYTES;
    return this.heldBytes >= (this.settings.buffer ?? 0);
  }

  private release(madeAt?: number): void {
    const from = this.released;
    if (this.heldHeaders && !this.hasAnswered) this.client.open(...this.heldHeaders);
    this.hasAnswered = true;
    this.heldBytes = 0;
    this.released = this.received;
    if (from < this.received) this.client.tokens(from, this.received, madeAt);
  }

  private watch(heardAt = this.clock.now()): void {
    const { timeout } = this.settings;
    this.close();
    if (timeout) this.timer = this.clock.at(heardAt + timeout, () => this.giveUp());
  }

  private giveUp(): void {
    this.hangUp(this.hasAnswered ? undefined : 504);
    if (this.hasAnswered) this.reset();
    else this.refuse({ status: 504, message: 'Gateway Timeout' });
  }
}
