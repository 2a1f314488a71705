// What a response says now of each limit that is set.

import { LIMIT_NAMES, type LimitReport } from '../../lib/client/dialects/limit-headers.ts';
import { remaining, type ServerDialect } from '../dialects/dialect.ts';
import type { Provider } from '../provider.ts';

export function limitHeaders({ admission, clock }: Provider, dialect: ServerDialect): Record<string, string> {
  const headers = {};
  for (const [counted, name] of LIMIT_NAMES) {
    const window = admission.limits?.windows[counted];
    if (window) Object.assign(headers, dialect.limitHeaders(name, window, clock.now(), clock.date()));
  }
  return headers;
}

/** What a client reads from those headers in any dialect, without the cost of writing and parsing them. */
export function limitReports({ admission, clock }: Provider): LimitReport[] {
  const reports: LimitReport[] = [];
  for (const [counted] of LIMIT_NAMES) {
    const window = admission.limits?.windows[counted];
    if (window) reports.push({ counted, limit: window.limit, remaining: remaining(window, clock.now()) });
  }
  return reports;
}
