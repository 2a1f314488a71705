import * as z from 'zod';
import type { Timer } from '../../../lib/time/clock.ts';
import { duration } from '../../../lib/time/duration.ts';
import type { Entry } from '../item.ts';
import { isLog, name } from '../names.ts';
import type { Disposition, LaneControls } from './disposition.ts';

export const retryOptions = z.strictObject({
  kind: z.literal('retry'),
  wait: duration.describe('Between attempts'),
  attempts: z.int().min(1).max(1000).describe('Counts the first'),
  destination: name
    .refine(
      (place) => !isLog(place),
      'is a log, which does not count: name a list from which someone can take the item',
    )
    .describe('The named place that gets the item after the last attempt'),
  retryAfter: z.enum(['floor', 'ignore']).default('floor').describe('floor waits at least as long as told'),
});

export function retry(options: z.output<typeof retryOptions>, lane: LaneControls): Disposition {
  const { timers } = lane;
  const waits = new Map<Entry, Timer>();

  function runAfter(entry: Entry, ms: number): void {
    lane.move(entry, 'retrying');
    const timer = timers.at(timers.now() + ms, () => {
      waits.delete(entry);
      lane.run(entry);
    });
    waits.set(entry, timer);
  }

  return {
    hold(entry, retryAfterMs) {
      const { attempts, destination, wait } = options;
      const ms = options.retryAfter === 'floor' ? Math.max(wait, retryAfterMs) : wait;
      if (entry.refusals >= attempts)
        lane.end(entry, {
          state: 'failed',
          reason: `refused on attempt ${attempts} of ${attempts}`,
          destination,
        });
      else if (!lane.failIfTooLate(entry, ms, destination)) runAfter(entry, ms);
    },
    recover: (entry) => runAfter(entry, options.wait),
    forget(entry) {
      timers.cancel(waits.get(entry));
      waits.delete(entry);
    },
  };
}
