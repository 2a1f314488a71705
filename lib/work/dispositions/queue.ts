import { z } from 'zod';
import type { Entry } from '../item.ts';
import type { Desk, Disposition } from './disposition.ts';
import { Line, recheck } from './line.ts';

export const queueOptions = z.strictObject({
  kind: z.literal('queue'),
  capacity: z.int().min(1).describe('The most items that wait'),
  whenFull: z
    .enum(['fail-newest', 'fail-oldest'])
    .describe('Which item fails, visibly, when there is no room'),
  recheck,
});

export function queue(options: z.output<typeof queueOptions>, desk: Desk): Disposition {
  const line = new Line(desk, options.recheck);

  function enter(entry: Entry): void {
    const isFull = line.length >= options.capacity;
    const loser = isFull && (options.whenFull === 'fail-newest' ? entry : line.first);
    if (loser) desk.end(loser, { state: 'failed', reason: 'queue full' });
    if (loser !== entry) line.join(entry);
  }

  return {
    admit: (entry) => (line.length > 0 ? enter(entry) : desk.run(entry)),
    hold(entry, retryAfterMs) {
      // An item that the line let out to feel for capacity keeps its claim to a spot.
      const isReturning = line.hasReleased(entry);
      line.backOff(entry, retryAfterMs);
      if (isReturning) line.join(entry);
      else enter(entry);
    },
    recover: (entry) => line.join(entry),
    forget: (entry) => line.forget(entry),
  };
}
