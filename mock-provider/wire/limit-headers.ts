import type { ServerDialect } from '../dialects/dialect.ts';
import type { Provider } from '../provider.ts';

const LIMIT_NAMES = [
  ['requests', 'requests'],
  ['tokens', 'tokens'],
  ['inputTokens', 'input-tokens'],
  ['outputTokens', 'output-tokens'],
] as const;

/** What a response says now of each limit that is set. */
export function limitHeaders({ admission, clock }: Provider, dialect: ServerDialect): Record<string, string> {
  const headers = {};
  for (const [key, name] of LIMIT_NAMES) {
    const window = admission.limits?.windows[key];
    if (window) Object.assign(headers, dialect.limitHeaders(name, window, clock.now(), clock.date()));
  }
  return headers;
}
