// How each request ended, as an HTTP status.

import {
  CANCELLED,
  RATE_LIMITED,
  SUCCEEDED,
  UNKNOWN_FAILURE,
  UNREACHED,
  UNREADABLE,
} from './status-codes.ts';
import type { Table } from './table.ts';

const WORDS: [RegExp, number][] = [
  [
    /^(?:[23]\d\d\b.*|(?:status_code_)?(?:ok|unset)|succe\w+|completed?|done|default|debug|warning)?$/i,
    SUCCEEDED,
  ],
  [/^(?:stop|length|tool_calls|content_filter)$/i, SUCCEEDED],
  [/rate.?limit|too.?many.?requests|throttl/i, RATE_LIMITED],
  [
    /ENOTFOUND|EAI_AGAIN|ECONNREFUSED|E(?:HOST|NET)UNREACH|getaddrinfo|(?:\b|_)dns(?:\b|_|error)|name.?resolution|name or service not known|nodename nor servname|no such host|(?:not|failed to) (?:resolve|connect)|connection.?refused|(?:network|host) is unreachable|no route to host|connect(?:or|ion)?.?error|connect.?time.?out|certificate|handshake/i,
    UNREACHED,
  ],
  [/cancel|abort/i, CANCELLED],
  [/error|fail|time.?out|timed.?out|^(?:0|-\d+)$/i, UNKNOWN_FAILURE],
];
/** At the start or after a word that announces it, since a message can hold other numbers. */
const HTTP_ERROR = /(?:^|(?:code|status|http|error)\W{1,3})([45]\d\d)\b/i;
const NO_ERROR = /^(?:0|false|no|-|[23]\d\d)?$/i;

export function readStatuses(table: Table): Uint16Array {
  const [status, error, cancelled] = (['status', 'error', 'cancelled'] as const).map(
    (role) => table.column(role)?.cells,
  );
  const { statuses = {} } = table.layout.format;
  return new Uint16Array(table.lines.length).map((_, row) => {
    if (/^true$/i.test(cancelled?.[row] ?? '')) return CANCELLED;
    const [said, detail] = [status?.[row] ?? '', error?.[row] ?? ''];
    const stated = Object.hasOwn(statuses, said) ? (statuses[said] as number) : statusIn(said);
    const needsDetail = said === '' ? !NO_ERROR.test(detail) : stated === UNKNOWN_FAILURE;
    if (!needsDetail) return stated;
    const detailed = statusIn(detail);
    return detailed >= 400 || detailed === UNREACHED ? detailed : UNKNOWN_FAILURE;
  });
}

function statusIn(text: string): number {
  const code = HTTP_ERROR.exec(text)?.[1];
  return code ? Number(code) : (WORDS.find(([word]) => word.test(text))?.[1] ?? UNREADABLE);
}
