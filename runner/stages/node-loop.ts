import { setImmediate } from 'node:timers';
import type { EventLoop } from '../../lib/time/event-loop.ts';

const RESOLVED = Promise.resolve();

export const NODE_LOOP: EventLoop = {
  afterPromises(callback) {
    // A tick queued from a microtask runs only once the microtask queue is empty.
    RESOLVED.then(() => process.nextTick(callback));
  },
  // Captured at load, because a run with a foreign client replaces the ambient timers.
  afterEvents: setImmediate,
};
