export type TimerName = 'total' | 'first-event' | 'first-text' | 'idle' | 'deadline' | 'runtime';

/** Why a call did not complete. */
export type Cause =
  /** An error status, or an error event that stands for one. `shouldRetry` overrules what the status suggests. */
  | { type: 'status'; status: number; message: string; retryAfterMs?: number; shouldRetry?: boolean }
  | { type: 'no-credit'; status: number; message: string }
  /** `runtime` is the timer that Node's `fetch` applies by itself. */
  | { type: 'timeout'; timer: TimerName }
  | { type: 'cancelled' }
  /** `sent` is false when no connection was made, so the request cannot have run. */
  | { type: 'network'; message: string; sent: boolean }
  /** The stream ended without a finish reason, or with one that says it broke off. */
  | { type: 'unfinished' }
  /** A clean ending with no text, under `acceptEmpty: false`. */
  | { type: 'empty' }
  | { type: 'malformed'; message: string }
  | { type: 'filtered' }
  | { type: 'breaker'; retryAfterMs: number }
  | { type: 'limiter'; retryAfterMs?: number }
  /** A wrapped client threw something that names no status. */
  | { type: 'thrown'; message: string };

export interface Usage {
  inputTokens: number;
  /** Reasoning included. */
  outputTokens: number;
  /** The part of `inputTokens` that was read from the provider's cache, if any was. */
  cachedTokens?: number;
}

export interface ToolCall {
  id: string;
  name: string;
  /** JSON, as the model wrote it. */
  arguments: string;
}

/** `truncated` was cut by `max_tokens`, and leaves out a tool call that was cut. A `partial` text may be shown, never saved as complete. */
export type Success = { kind: 'complete' | 'truncated'; text: string; usage?: Usage; toolCalls?: ToolCall[] };
export type Failure<Why = Cause> =
  { kind: 'partial'; text: string; cause: Why } | { kind: 'failed'; cause: Why };
export type Outcome = Success | Failure;

export function failure(cause: Cause, text = ''): Failure {
  return text === '' ? { kind: 'failed', cause } : { kind: 'partial', text, cause };
}

export function causeOf(outcome: Outcome): Cause | undefined {
  return outcome.kind === 'failed' || outcome.kind === 'partial' ? outcome.cause : undefined;
}

/** One word for a table: `429`, `timeout:idle`, `network`. */
export function nameCause(cause: Cause): string {
  if (cause.type === 'status') return String(cause.status);
  return cause.type === 'timeout' ? `timeout:${cause.timer}` : cause.type;
}
