// The limit of an adaptive gate. Like TCP's window it grows fast until it meets overload, is then cut, and
// grows by one slot a round while it is near the level of that overload.

import * as z from 'zod';
import type { Cause } from './outcome.ts';
import { isOverload, isRateLimit } from './triage.ts';

const START = 4;
/** How many attempts, in the order sent, `tolerance` is a share of. */
const RECENT = 100;
const TOLERANCE = 0.25;
/** Overload refuses attempts in a row. Chance, even at one in ten, hardly ever makes such a burst. */
const BURST = { signs: 7, among: 10 };
/** Growth is slow between these multiples of the level at which overload last began. */
const NEAR = { from: 0.8, to: 2 };
/** A blocking call gives no sign before its end, so its rounds are long and each must count for more. */
const BLOCKING_GAIN = 5;

export const adaptiveOptions = z
  .strictObject({
    start: z
      .int()
      .min(1)
      .optional()
      .describe(
        `A level that you know to be about right, to grow slowly from. Without one the limit grows quickly from ${START}`,
      ),
    min: z.int().min(1).default(1).describe('The lowest that the limit goes'),
    max: z.int().min(1).default(1000).describe('The highest that it goes'),
    decrease: z
      .number()
      .gt(0)
      .lt(1)
      .default(0.5)
      .describe('The factor of a cut. Attempts sent before the last cut do not cause another'),
    tolerance: z
      .number()
      .min(0)
      .lt(1)
      .optional()
      .describe(
        `Signs of overload are ignored up to this share of ${RECENT} attempts, so 0 cuts at every sign; default: ${TOLERANCE}, unless they come in a burst`,
      ),
  })
  .refine(({ min, start = min, max }) => min <= start && start <= max, 'needs min ≤ start ≤ max');

export interface Sending {
  /** Its place in the order of sending. */
  number: number;
  /** The attempts in flight as it left, itself included. */
  level: number;
}

export class AdaptiveLimit {
  slots: number;
  /** Where overload last began. */
  private ceiling: number;
  /** Whether nothing has succeeded at the ceiling since, so that one more sign there is not chance. */
  private isCeilingFirm = false;
  private sent = 0;
  private sentBeforeCut = 0;
  private successes = 0;
  private signs: Sending[] = [];

  constructor(private readonly options: z.output<typeof adaptiveOptions>) {
    const { start, min, max } = options;
    this.slots = start ?? Math.min(max, Math.max(min, START));
    this.ceiling = start ?? 0;
  }

  get isGrowingFast(): boolean {
    return this.slots + 1 <= NEAR.from * this.ceiling || this.slots > NEAR.to * this.ceiling;
  }

  send(inFlight: number): Sending {
    return { number: ++this.sent, level: inFlight };
  }

  /** A stream's first text shows that the provider had room, long before the answer ends. */
  began({ number }: Sending, inFlight: number): void {
    if (this.isGrowingFast && number > this.sentBeforeCut) this.grow(1, inFlight);
  }

  succeeded({ number, level }: Sending, stream: boolean, inFlight: number): void {
    if (number <= this.sentBeforeCut) return;
    if (level >= this.ceiling) this.isCeilingFirm = false;
    if (this.isGrowingFast) this.grow(stream || this.slots < this.ceiling ? 1 : BLOCKING_GAIN, inFlight);
    else if (inFlight * 2 >= this.slots && ++this.successes >= this.slots) this.grow(1, inFlight);
  }

  failed(sending: Sending, cause: Cause, inFlight: number): void {
    // Attempts sent before the last cut report the same overload, so they do not count again.
    if (!showsOverload(cause) || sending.number <= this.sentBeforeCut) return;
    const evidence = this.evidenceWith(sending);
    if (!evidence) return;
    const { min, decrease } = this.options;
    this.ceiling = Math.min(...evidence.map(({ level }) => level));
    this.isCeilingFirm = true;
    // Fast growth runs ahead of what is used, and cutting idle slots would hold nothing back.
    const used = Math.min(this.slots, Math.max(inFlight, sending.level));
    this.slots = Math.max(min, Math.floor(used * decrease));
    this.sentBeforeCut = this.sent;
    this.successes = 0;
    this.signs = [];
  }

  /** Notes a sign of overload, and gives the signs that together are too many to be chance, if there are any. */
  private evidenceWith(sign: Sending): Sending[] | undefined {
    if (this.isCeilingFirm && sign.level >= this.ceiling && this.options.tolerance === undefined)
      return [sign];
    const near = (span: number): Sending[] =>
      this.signs.filter(({ number }) => Math.abs(number - sign.number) < span);
    this.signs = [...near(RECENT), sign];
    const { tolerance } = this.options;
    if (this.signs.length / RECENT > (tolerance ?? TOLERANCE)) return this.signs;
    const burst = near(BURST.among);
    return tolerance === undefined && burst.length >= BURST.signs ? burst : undefined;
  }

  /** Only while the slots are in use. */
  private grow(slots: number, inFlight: number): void {
    if (inFlight * 2 < this.slots) return;
    this.slots = Math.min(this.options.max, this.slots + slots);
    this.successes = 0;
  }
}

function showsOverload(cause: Cause): boolean {
  return isRateLimit(cause) || isOverload(cause) || (cause.type === 'timeout' && cause.timer !== 'deadline');
}
