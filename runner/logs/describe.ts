// How a log was read, so that its owner can see a column that was taken for the wrong thing.

import { formatNumber } from '../../engine/results/format.ts';
import { counted } from '../../engine/results/phrase.ts';
import type { Log } from './log.ts';
import { ROLES } from './roles.ts';

const PERIODS: Record<number, string> = { 1000: 'second', 60000: 'minute', 86400000: 'day' };

export function describeColumns({ sources, requests, notes: { retries, stampMs } }: Log): string {
  const taken = ROLES.flatMap((role) => (sources[role] ? `${role} = ${sources[role]}` : []));
  return [
    `Columns: ${taken.join(', ')}.`,
    !sources.status &&
      !sources.error &&
      'No status or error was found, so every request counts as served; --column status=NAME names one.',
    retries &&
      `${formatNumber(retries)} of the requests were retries, which leaves ${counted(requests.length - retries, 'job')}.`,
    stampMs &&
      `Its times are whole ${PERIODS[stampMs]}s, so the requests of each were spread evenly over it, and any burst within one is lost.`,
  ]
    .filter(Boolean)
    .join(' ');
}
