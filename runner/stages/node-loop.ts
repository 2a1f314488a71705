import { setImmediate } from 'node:timers';
import { type EventLoop, soon } from '../../lib/time/event-loop.ts';

export const NODE_LOOP: EventLoop = {
  afterPromises(callback) {
    // A tick queued from a microtask runs only once the microtask queue is empty.
    soon(() => process.nextTick(callback));
  },
  // Captured at load, because a run with a foreign client replaces the ambient timers.
  afterEvents: setImmediate,
};
