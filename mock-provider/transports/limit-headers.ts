import type { ServerDialect } from '../dialects/dialect.ts';
import type { Provider } from '../provider.ts';

const NAMES = [
  ['requests', 'requests'],
  ['tokens', 'tokens'],
  ['inputTokens', 'input-tokens'],
  ['outputTokens', 'output-tokens'],
] as const;

/** The state of each limit that is set, as the dialect reports it now. */
export function limitHeaders({ admission, clock }: Provider, dialect: ServerDialect): Record<string, string> {
  const headers = {};
  for (const [counted, name] of NAMES) {
    const window = admission[counted];
    if (window) Object.assign(headers, dialect.limitHeaders(name, window, clock.now(), clock.date()));
  }
  return headers;
}
