import type { Fields } from './tables.ts';

type Attempt = Pick<Fields<'attempts'>, 'sent_ms' | 'generation_start_ms' | 'queue_wait_ms'>;

/**
 * When a row of attempts.csv was in the provider's queue. A row does not say when its request arrived, so one
 * that was never served is counted from when it was sent.
 */
export function queueSpan(attempt: Attempt): { from: number; to: number } | undefined {
  const { sent_ms: sent, queue_wait_ms: waited, generation_start_ms: started } = attempt;
  if (!waited) return undefined;
  return started === undefined ? { from: sent, to: sent + waited } : { from: started - waited, to: started };
}
