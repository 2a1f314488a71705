import { Heap, type HeapEntry } from '../lib/collections/heap.ts';
import { type Amounts, amountsOf, RateLimits, type Reservation } from '../lib/limits/rate-limits.ts';
import type { Generation } from './generation.ts';
import type { NoRoom } from './refusal.ts';
import type { ProviderSettings } from './settings.ts';

const NOTHING_TO_REFUND: Reservation = [];

/** What a request asks of the provider. */
export interface Need {
  /** The input tokens that count against the limits. */
  countedInput: number;
  outputTokens: number;
  maxTokens: number | undefined;
  /** The tokens that it holds from start to end: all its input and all its output. */
  memory: number;
}

/** The slots, the memory and the limits a minute. */
export class Admission {
  /** The generations in flight, the one that was expected to end soonest first. */
  readonly running = new Heap<Generation>();
  readonly limits: RateLimits | undefined;
  readonly memory: number;
  memoryHeld = 0;
  private readonly slots: number;

  constructor(private readonly settings: ProviderSettings) {
    const { limits, concurrency, batching } = settings;
    this.limits = limits && new RateLimits(limits);
    this.slots = concurrency === 'unlimited' ? Number.POSITIVE_INFINITY : concurrency;
    this.memory = batching?.memory ?? Number.POSITIVE_INFINITY;
  }

  /** Charges the request to the limits, or says why it does not fit. */
  admit(need: Need, now: number): NoRoom | Reservation {
    const { limits } = this;
    const isFull = !this.hasRoom(need);
    const forSlot = isFull ? Math.max(0, (this.running.peek()?.value.expectedEnd() ?? now) - now) : 0;
    if (!limits)
      return isFull ? { shortage: 'concurrency', waitMs: forSlot, tooLarge: false } : NOTHING_TO_REFUND;

    const demand = demandOf(limits, need);
    let forLimits = limits.waitFor(demand, now);
    if (!isFull && forLimits === 0) return this.charge(need, now);
    const shortage = limits.shortageOf(demand, now) ?? 'concurrency';
    if (this.settings.limits?.countRejected) {
      limits.takeRequest(now);
      forLimits = limits.waitFor(demand, now);
    }
    return { shortage, waitMs: Math.max(forSlot, forLimits), tooLarge: !Number.isFinite(forLimits) };
  }

  /** Whether a slot and enough memory are free. */
  hasRoom({ memory }: Need): boolean {
    return this.running.size < this.slots && this.memoryHeld + memory <= this.memory;
  }

  /** 0 if the request fits the limits now, and infinite if it never can. */
  waitForLimits(need: Need, now: number): number {
    return this.limits?.waitFor(demandOf(this.limits, need), now) ?? 0;
  }

  charge(need: Need, now: number): Reservation {
    const reservation = this.limits?.take(demandOf(this.limits, need), now);
    return reservation && this.settings.limits?.refund ? reservation : NOTHING_TO_REFUND;
  }

  occupy(generation: Generation, { memory }: Need): HeapEntry<Generation> {
    this.memoryHeld += memory;
    return this.running.push(generation.expectedEnd(), generation);
  }

  vacate(slot: HeapEntry<Generation>, { memory }: Need): void {
    this.memoryHeld -= memory;
    this.running.remove(slot);
  }

  /** A request is over, having used this much of its reservation. */
  settle(reservation: Reservation, inputTokens: number, outputTokens: number, now: number): void {
    if (reservation !== NOTHING_TO_REFUND)
      this.limits?.refund(reservation, amountsOf(inputTokens, outputTokens), now);
  }
}

function demandOf(limits: RateLimits, { countedInput, outputTokens, maxTokens }: Need): Amounts {
  return limits.demandOf(countedInput, outputTokens, maxTokens);
}
