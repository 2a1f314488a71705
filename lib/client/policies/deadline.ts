import { positiveDuration } from '../../time/duration.ts';
import { definePolicy } from '../call.ts';

export const deadline = definePolicy({
  options: positiveDuration.describe('For the whole call: every attempt and every wait'),
  wrap: (next, ms, clock) => async (context) => {
    const stop = context.stop.child();
    stop.deadlineAt = Math.min(stop.deadlineAt, clock.now() + ms);
    const timer = clock.at(stop.deadlineAt, () => stop.fire({ type: 'timeout', timer: 'deadline' }));
    try {
      return await next({ ...context, stop });
    } finally {
      clock.cancel(timer);
    }
  },
});
