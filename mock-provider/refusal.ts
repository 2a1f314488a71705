import type { ProviderSettings } from './settings.ts';

/** What a 429 is short of. */
export type Shortage = 'concurrency' | 'requests' | 'tokens' | 'quota';

export interface Refusal extends RetryHeaders {
  status: number;
  shortage?: Shortage;
  message: string;
  /** What the retry headers ask for, before any rounding. */
  waitMs?: number;
}

interface RetryHeaders {
  retryAfter?: string;
  retryAfterMs?: string;
}

const WEEKDAYS = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday'];

/** Every format rounds up, so a client that obeys is never early. */
export function retryHeaders(
  ms: number,
  format: ProviderSettings['retryAfterFormat'],
  date: number,
): RetryHeaders {
  const seconds = String(Math.ceil(ms / 1000));
  const milliseconds = String(Math.ceil(ms));
  if (format === 'auto')
    return { retryAfter: seconds, retryAfterMs: ms % 1000 === 0 ? undefined : milliseconds };
  if (format === 'seconds') return { retryAfter: seconds };
  if (format === 'ms') return { retryAfterMs: milliseconds };
  if (format === 'junk') return { retryAfter: 'soon' };

  const until = new Date(Math.ceil((date + ms) / 1000) * 1000);
  if (format === 'date') return { retryAfter: until.toUTCString() };
  const weekday = WEEKDAYS[until.getUTCDay()] as string;
  const [, day, month, year = '', time] = until.toUTCString().split(' ');
  return {
    retryAfter:
      format === 'rfc850'
        ? `${weekday}, ${day}-${month}-${year.slice(2)} ${time} GMT`
        : `${weekday.slice(0, 3)} ${month} ${String(until.getUTCDate()).padStart(2)} ${time} ${year}`,
  };
}
