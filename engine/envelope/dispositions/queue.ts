import * as z from 'zod';
import type { Entry } from '../item.ts';
import { Backlog, recheck } from './backlog.ts';
import type { Disposition, LaneControls } from './disposition.ts';

export const queueOptions = z.strictObject({
  kind: z.literal('queue'),
  capacity: z.int().min(1).describe('The most items that it holds. One keeps its room until it has ended'),
  whenFull: z
    .enum(['fail-newest', 'fail-oldest'])
    .describe('Which item fails, visibly, when there is no room'),
  recheck,
});

export function queue(options: z.output<typeof queueOptions>, lane: LaneControls): Disposition {
  const backlog = new Backlog(lane, options.recheck);

  function enter(entry: Entry): void {
    const loser = backlog.size >= options.capacity ? loserAgainst(entry) : undefined;
    if (loser) lane.end(loser, { state: 'failed', reason: 'queue full' });
    if (loser !== entry) backlog.join(entry);
  }

  /** An item that kept its position may itself be the oldest. */
  function loserAgainst(entry: Entry): Entry {
    const { first } = backlog;
    return options.whenFull === 'fail-oldest' && first && first.position < entry.position ? first : entry;
  }

  return {
    admit: (entry) => (backlog.first ? enter(entry) : lane.run(entry)),
    hold(entry, retryAfterMs) {
      // The others must not be paused for an item that could not use the wait.
      if (lane.failIfTooLate(entry, retryAfterMs)) return;
      const isReturning = backlog.hasReleased(entry);
      backlog.backOff(entry, retryAfterMs);
      if (isReturning) backlog.join(entry);
      else enter(entry);
    },
    recover: enter,
    forget: (entry) => backlog.forget(entry),
  };
}
