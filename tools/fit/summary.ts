// What was read, so that the log's owner can see a column that was taken for the wrong thing.

import { formatNumber } from '../../engine/results/format.ts';
import { counted } from '../../engine/results/phrase.ts';
import { formatSpan } from '../../engine/scenario/trace.ts';
import type { Log } from '../../runner/logs/log.ts';
import { ROLES } from '../../runner/logs/roles.ts';

const PERIODS: Record<number, string> = { 1000: 'second', 60000: 'minute', 86400000: 'day' };

export function summaryOf(
  file: string,
  { format, sources, requests, notes: { filled, assumedUnit, skipped, retries, stampMs } }: Log,
): string {
  const spanMs = requests.at(-1)?.timeMs;
  const span = spanMs === undefined ? 'with no timestamps' : `over ${formatSpan(spanMs)}`;
  const given = [
    filled?.inputTokens !== undefined && `${filled.inputTokens} input`,
    filled?.outputTokens !== undefined && `${filled.outputTokens} output`,
  ];
  const columns = ROLES.map((role) => sources[role] && `${role} = ${sources[role]}`);
  return joined(' ', [
    `Read ${counted(requests.length, 'request')} ${span} from ${file} (${format} format).`,
    `Columns: ${joined(', ', columns)}.`,
    !sources.status &&
      !sources.error &&
      'No status or error was found, so every request counts as served; --column status=NAME names one.',
    retries &&
      `Its retries (${formatNumber(retries)}) were folded in, which leaves ${counted(requests.length - retries, 'job')}.`,
    stampMs &&
      `Its times are whole ${PERIODS[stampMs]}s, so the requests of each were spread evenly over it.`,
    filled &&
      `Rows without a token count (${formatNumber(filled.rows)}) were given the median: ${joined(' and ', given)} tokens.`,
    assumedUnit && `Its times were read in ${assumedUnit}, as that format has them.`,
    skipped && `Rows that are no call to a chat model (${formatNumber(skipped)}) were left out.`,
  ]);
}

function joined(separator: string, parts: (string | false | 0 | undefined)[]): string {
  return parts.filter(Boolean).join(separator);
}
