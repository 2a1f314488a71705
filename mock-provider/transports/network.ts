// The simulated network between a client and the provider, with what it assumes of real sockets.

import * as z from 'zod';
import { RUNTIME_TIMEOUT_MS } from '../../lib/client/runtime-timeout.ts';
import type { Clock, Timer } from '../../lib/time/clock.ts';
import { distributionOf, draw } from '../../lib/time/distribution.ts';
import { duration } from '../../lib/time/duration.ts';
import { exponential, type Streams } from '../../lib/time/random.ts';
import type { Exchange } from '../exchange.ts';
import type { Script } from '../script.ts';

export const networkSettings = z.strictObject({
  latency: distributionOf(duration).default(0).describe('One way, for a request and again for its response'),
  dispatch: duration
    .default(0)
    .describe(
      'The mean time that one sender, shared by all clients, spends on a request; drawn exponentially',
    ),
});

/** The client's end of one request. */
export interface Peer {
  /** True if it is sure to finish the link as soon as the end of the exchange reaches it. */
  readonly finishesWithExchange?: boolean;
  /** How long its runtime bears with silence, if that is not Node's default. */
  readonly runtimeTimeoutMs?: number;
  /** Hands the request to the provider. Undefined if it was answered without reaching the core. */
  arrive(): Exchange | undefined;
  /** The runtime's own timer has fired, and the link is closed. */
  timedOut(): void;
}

export class Network {
  /** Requests and hang-ups that are on their way to the provider. */
  inTransit = 0;
  private senderFreeAt = 0;
  private unscriptedTrips = 0;
  private readonly streams: Streams;

  constructor(
    private readonly settings: z.output<typeof networkSettings>,
    readonly clock: Clock,
    streams: Streams,
  ) {
    this.streams = streams.for('network');
  }

  /** When a request sent now arrives, and how long its response will take to come back. */
  roundTrip(script: Script | undefined): { arrivesAt: number; backMs: number } {
    const { latency, dispatch } = this.settings;
    const now = this.clock.now();
    if (dispatch === 0 && typeof latency === 'number') return { arrivesAt: now + latency, backMs: latency };
    const trip = script ? script.trips++ : this.unscriptedTrips++;
    const random = this.streams
      .for(script?.id ?? -1)
      .for(trip)
      .random();
    this.senderFreeAt = Math.max(now, this.senderFreeAt) + exponential(random, dispatch);
    return { arrivesAt: this.senderFreeAt + draw(latency, random), backMs: draw(latency, random) };
  }

  send(script: Script | undefined, peer: Peer): Link {
    const { arrivesAt, backMs } = this.roundTrip(script);
    return new Link(this, peer, arrivesAt, backMs);
  }
}

/** One request's connection. */
export class Link {
  /** When the client last heard from the provider. */
  heardAt: number;
  private exchange: Exchange | undefined;
  private isOpen = true;
  private isAnswered = false;
  private runtimeTimer: Timer | undefined;

  constructor(
    private readonly network: Network,
    private readonly peer: Peer,
    private readonly arrivesAt: number,
    readonly backMs: number,
  ) {
    this.heardAt = network.clock.now();
    network.inTransit++;
    network.clock.at(arrivesAt, () => this.arrive());
  }

  /** Runs `receive` at the client's end, unless the client has left by then. */
  toClient(receive: () => void): void {
    if (this.backMs === 0) this.hand(receive);
    else this.network.clock.after(this.backMs, () => this.hand(receive));
  }

  /** The response is over, so there is nothing to hang up on. */
  finish(): void {
    this.isAnswered = true;
    this.hangUp();
  }

  hangUp(): void {
    if (!this.isOpen) return;
    const { network } = this;
    this.isOpen = false;
    network.clock.cancel(this.runtimeTimer);
    if (this.isAnswered) return;
    network.inTransit++;
    network.clock.at(Math.max(this.arrivesAt, network.clock.now() + this.backMs), () => {
      network.inTransit--;
      this.exchange?.leave();
    });
  }

  private arrive(): void {
    this.network.inTransit--;
    this.exchange = this.peer.arrive();
    const endsAt = this.exchange?.closedAt ?? this.exchange?.generation?.endsAt ?? Number.POSITIVE_INFINITY;
    // Most calls are over long before the runtime could give up on them, and need no timer for it.
    const isBrief = endsAt + this.backMs < this.heardAt + RUNTIME_TIMEOUT_MS / 2;
    if (!(isBrief && this.peer.finishesWithExchange)) this.watch();
  }

  private hand(receive: () => void): void {
    if (!this.isOpen) return;
    this.heardAt = this.network.clock.now();
    receive();
  }

  private watch(): void {
    if (!this.isOpen) return;
    const { clock } = this.network;
    const limit = this.heardAt + (this.peer.runtimeTimeoutMs ?? RUNTIME_TIMEOUT_MS);
    if (clock.now() < limit) {
      this.runtimeTimer = clock.at(limit, () => this.watch());
      return;
    }
    this.hangUp();
    this.peer.timedOut();
  }
}
