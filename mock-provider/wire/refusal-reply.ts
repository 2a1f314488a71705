import { inDialect, type ServerDialect } from '../dialects/dialect.ts';
import type { Refusal } from '../refusal.ts';

const RETRY_INFO = 'type.googleapis.com/google.rpc.RetryInfo';

/** A refusal as it goes on the wire, with only the headers that are its own. */
export function refusalReply(
  refusal: Refusal,
  dialect: ServerDialect,
  id: string,
): { status: number; headers: Record<string, string>; body: object } {
  const headers: Record<string, string> = {};
  if (refusal.retryAfter) headers['retry-after'] = refusal.retryAfter;
  if (refusal.retryAfterMs) headers['retry-after-ms'] = refusal.retryAfterMs;
  if (refusal.shouldRetry !== undefined) headers['x-should-retry'] = String(refusal.shouldRetry);
  const worded = inDialect(refusal, dialect);
  const body = dialect.error(worded, id);
  // As a server that passes Google's errors on names the wait.
  if (refusal.retryDelay) body.error.details = [{ '@type': RETRY_INFO, retryDelay: refusal.retryDelay }];
  return { status: worded.status, headers, body: refusal.body ?? body };
}
