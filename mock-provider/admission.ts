import { Heap } from '../lib/collections/heap.ts';
import { type RateWindow, rateWindow } from '../lib/limits/rate-window.ts';
import { chargedTokens } from '../lib/limits/token-charge.ts';
import type { Generation } from './generation.ts';
import type { Shortage } from './refusal.ts';
import type { ProviderSettings } from './settings.ts';

export interface NoRoom {
  shortage: Shortage;
  /** Until there is room; infinite if there never will be. */
  waitMs: number;
}

/** The concurrency limit and the limits a minute. */
export class Admission {
  readonly requests: RateWindow | undefined;
  readonly tokens: RateWindow | undefined;
  /** The generations in flight, the next to end first. */
  readonly running = new Heap<Generation>();

  constructor(private readonly settings: ProviderSettings) {
    const { limits } = settings;
    if (limits?.rpm) this.requests = rateWindow(limits.window, limits.rpm);
    if (limits?.tpm) this.tokens = rateWindow(limits.window, limits.tpm);
  }

  /** Charges the request to the limits, or says why it does not fit. */
  admit(
    inputTokens: number,
    outputTokens: number,
    maxTokens: number | undefined,
    now: number,
  ): NoRoom | undefined {
    const { limits } = this.settings;
    const tokens = chargedTokens(limits?.charge ?? 'used', inputTokens, outputTokens, maxTokens);
    const noRoom = this.noRoomFor(tokens, now);
    if (!noRoom || limits?.countRejected) this.requests?.take(1, now);
    if (!noRoom) this.tokens?.take(tokens, now);
    else if (limits?.countRejected)
      noRoom.waitMs = Math.max(noRoom.waitMs, this.requests?.waitFor(1, now) ?? 0);
    return noRoom;
  }

  private noRoomFor(tokens: number, now: number): NoRoom | undefined {
    const { concurrency } = this.settings;
    const isFull = concurrency !== 'unlimited' && this.running.size >= concurrency;
    const forRequests = this.requests?.waitFor(1, now) ?? 0;
    const forTokens = this.tokens?.waitFor(tokens, now) ?? 0;
    if (!isFull && forRequests === 0 && forTokens === 0) return undefined;

    const forSlot = isFull ? Math.max(0, (this.running.peek()?.priority ?? now) - now) : 0;
    const shortage = forRequests > 0 ? 'requests' : forTokens > 0 ? 'tokens' : 'concurrency';
    return { shortage, waitMs: Math.max(forSlot, forRequests, forTokens) };
  }
}
