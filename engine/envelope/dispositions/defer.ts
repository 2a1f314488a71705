import * as z from 'zod';
import type { Timer } from '../../../lib/time/clock.ts';
import { duration, positiveDuration } from '../../../lib/time/duration.ts';
import type { Entry } from '../item.ts';
import { Backlog, recheck } from './backlog.ts';
import type { Disposition, LaneControls } from './disposition.ts';

const kind = z.literal('defer');

export const deferOptions = z.discriminatedUnion('until', [
  z.strictObject({
    kind,
    until: z.literal('schedule'),
    every: positiveDuration.describe('Counted from the start of the run'),
    recheck,
  }),
  z.strictObject({
    kind,
    until: z.literal('trigger'),
    at: duration.describe('When it fires; it then stays on'),
    recheck,
  }),
  z.strictObject({
    kind,
    until: z.literal('person'),
    after: duration
      .optional()
      .describe('How long after the first item is set aside they act; default: not in this run'),
    recheck,
  }),
]);
type DeferOptions = z.output<typeof deferOptions>;

/** Sets items aside. Once released they go through a backlog, since all at once would be refused again. */
export function defer(options: DeferOptions, lane: LaneControls): Disposition {
  const { timers } = lane;
  const backlog = new Backlog(lane, options.recheck);
  const setAside = new Set<Entry>();
  let nextRelease: Timer | undefined;
  let toldToWaitUntil = 0;

  function keep(entry: Entry): void {
    lane.move(entry, 'deferred');
    setAside.add(entry);
    const time = releaseTime(options, lane);
    if (time !== undefined && !nextRelease) nextRelease = timers.at(time, release);
  }

  function release(): void {
    const entries = [...setAside].sort((a, b) => a.position - b.position);
    nextRelease = undefined;
    setAside.clear();
    backlog.pauseUntil(toldToWaitUntil);
    for (const entry of entries) backlog.join(entry);
  }

  return {
    hold(entry, retryAfterMs) {
      if (lane.failIfTooLate(entry, retryAfterMs)) return;
      const isReleased =
        backlog.hasReleased(entry) || (options.until === 'trigger' && timers.now() >= options.at);
      if (isReleased) {
        backlog.backOff(entry, retryAfterMs);
        backlog.join(entry);
      } else {
        toldToWaitUntil = Math.max(toldToWaitUntil, timers.now() + retryAfterMs);
        keep(entry);
      }
    },
    recover: (entry) => (entry.place === 'deferred' ? keep(entry) : backlog.join(entry)),
    forget(entry) {
      setAside.delete(entry);
      backlog.forget(entry);
    },
  };
}

function releaseTime(options: DeferOptions, { timers, isVisible }: LaneControls): number | undefined {
  const now = timers.now();
  if (options.until === 'schedule') return (Math.floor(now / options.every) + 1) * options.every;
  if (options.until === 'trigger') return options.at;
  // A person cannot act on work that they cannot see.
  return options.after === undefined || !isVisible ? undefined : now + options.after;
}
