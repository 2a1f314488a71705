import type { Cause } from './outcome.ts';

export function isPassingStatus(status: number): boolean {
  return status === 408 || status === 429 || status >= 500;
}

/** Whether the same request could succeed later. */
export function isTransient(cause: Cause): boolean {
  switch (cause.type) {
    case 'status':
      return cause.shouldRetry ?? isPassingStatus(cause.status);
    case 'timeout':
      return cause.timer !== 'deadline';
    case 'network':
    case 'unfinished':
    case 'empty':
    case 'malformed':
    case 'thrown':
      return true;
    default:
      return false;
  }
}

/** Whether our own side ended the call, which no retry setting overrides. */
export function isOwnDecision(cause: Cause): boolean {
  if (cause.type === 'timeout') return cause.timer === 'deadline';
  return cause.type === 'cancelled' || cause.type === 'breaker' || cause.type === 'limiter';
}

/** Whether the provider has said that the same request will never do, which no retry setting overrides. */
export function isRefusedForGood(cause: Cause): boolean {
  return cause.type === 'status' && cause.shouldRetry === false;
}

/** Whether the provider may have run and billed the request although no whole answer came back. */
export function mayHaveRun(cause: Cause): boolean {
  if (cause.type === 'network') return cause.sent;
  // A gateway's 502 or 504 says nothing of what happened behind it.
  if (cause.type === 'status') return cause.status === 502 || cause.status === 504;
  return isTransient(cause);
}

/** A refusal that waiting can mend. */
export function isRateLimit(cause: Cause): boolean {
  return cause.type === 'status' && cause.status === 429 && !isRefusedForGood(cause);
}

export function isOverload(cause: Cause): boolean {
  return (
    cause.type === 'status' && (cause.status === 503 || cause.status === 529) && !isRefusedForGood(cause)
  );
}

export function retryAfterOf(cause: Cause): number | undefined {
  return 'retryAfterMs' in cause ? cause.retryAfterMs : undefined;
}
