import * as z from 'zod';
import { show } from '../input/check.ts';

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, sec: 1000, m: 60_000, min: 60_000, h: 3_600_000 };
const DURATION = /^ *(\d{1,15}(?:\.\d{1,20})?|\.\d{1,20}) ?([mM][sS]|[sS]|[mM]|[hH]|sec|min) *$/;
const LONGEST_MS = 10_000 * 3_600_000;

/** Milliseconds, or undefined if the text is not a number with a unit. */
export function parseDuration(text: string): number | undefined {
  const [, amount, unit = ''] = DURATION.exec(text) ?? [];
  const scale = UNIT_MS[unit.toLowerCase()];
  // 1.1 × 1000 is not 1100 in floating point; a nanosecond is finer than anything here needs.
  return scale === undefined ? undefined : Number((Number(amount) * scale).toFixed(6));
}

/** The exact spelling of a duration in a scenario. */
export function spellDuration(ms: number): string {
  const unit = ['h', 'm', 's'].find((name) => ms > 0 && ms % (UNIT_MS[name] as number) === 0) ?? 'ms';
  return `${ms / (UNIT_MS[unit] as number)}${unit}`;
}

function complaint({ input }: { input?: unknown }): string {
  if (input === undefined) return 'is missing: it needs a duration, such as 250ms, 1.5s, 2m or 1h';
  const text = typeof input === 'string' || typeof input === 'number' ? String(input).trim() : '';
  if (/^-[\d.]{1,20} ?[a-z]{0,3}$/i.test(text)) return `a duration cannot be negative, as ${text} is`;
  return /^[\d.]{1,20}$/.test(text)
    ? `${text} has no unit: write ${text}ms or ${text}s`
    : `${show(input)} is not a duration, such as 250ms, 1.5s, 2m or 1h`;
}

function durationOf(milliseconds: z.ZodNumber): z.ZodCodec<z.ZodString, z.ZodNumber> {
  return z.codec(
    z.string({ error: complaint }).regex(DURATION, { error: complaint }),
    milliseconds.max(LONGEST_MS, 'must be at most 10000h'),
    { decode: (text) => parseDuration(text) as number, encode: spellDuration },
  );
}

/** Text with a unit in a scenario, milliseconds in the code. */
export const duration = durationOf(z.number());
export const positiveDuration = durationOf(z.number().positive('must be longer than 0ms'));
