import { messageOf } from '../input/errors.ts';
import type { Cause } from './outcome.ts';

const RUNTIME_TIMEOUTS = ['UND_ERR_HEADERS_TIMEOUT', 'UND_ERR_BODY_TIMEOUT'];
const NEVER_CONNECTED = ['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN', 'UND_ERR_CONNECT_TIMEOUT'];

/** The cause for what `fetch`, or the body that it returned, threw. */
export function causeOfFetchError(error: unknown): Cause {
  const inner: { code?: string; message?: string } = Object(Object(error).cause);
  if (RUNTIME_TIMEOUTS.includes(inner.code ?? '')) return { type: 'timeout', timer: 'runtime' };
  const message = [messageOf(error), inner.code ?? inner.message].filter(Boolean).join(': ');
  return { type: 'network', message, sent: !NEVER_CONNECTED.includes(inner.code ?? '') };
}
