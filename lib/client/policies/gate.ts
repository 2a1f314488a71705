import * as z from 'zod';
import { AdaptiveLimit, adaptiveOptions } from '../adaptive-limit.ts';
import { type CallContext, definePolicy, type Observer } from '../call.ts';
import { causeOf, failure, type Outcome } from '../outcome.ts';
import { WaitingLine } from '../waiting-line.ts';

export const gate = definePolicy({
  options: z
    .union([z.int().min(1), adaptiveOptions])
    .describe('The most attempts in flight: a number, or the bounds of a limit that adapts'),
  wrap(next, options, clock) {
    const limit = typeof options === 'number' ? { slots: options } : new AdaptiveLimit(options);
    const line = new WaitingLine<true, boolean>('gate', clock, (resolve, slot) => resolve(slot ?? false));
    let inFlight = 0;

    function admit(): void {
      // A slot is taken here, not when its waiter wakes, so that a new call cannot jump the line.
      for (; inFlight < limit.slots && line.first; inFlight++) line.admitFirst(true);
    }

    async function sendAndLearn(context: CallContext, adaptive: AdaptiveLimit): Promise<Outcome> {
      const { stream } = context.request;
      const sending = adaptive.send(inFlight);
      if (stream && adaptive.isGrowingFast) {
        const observer = tellingOfFirstText(context.observer, () => {
          adaptive.began(sending, inFlight);
          clock.noteWake();
          admit();
        });
        context = { ...context, observer };
      }
      const outcome = await next(context);
      const cause = causeOf(outcome);
      if (cause) adaptive.failed(sending, cause, inFlight);
      else adaptive.succeeded(sending, stream, inFlight);
      return outcome;
    }

    return async (context) => {
      if (context.stop.cause) return failure(context.stop.cause);
      if (inFlight < limit.slots) inFlight++;
      else if (!(await line.join(context, next))) return failure(context.stop.cause ?? { type: 'cancelled' });
      try {
        return await (limit instanceof AdaptiveLimit ? sendAndLearn(context, limit) : next(context));
      } finally {
        inFlight--;
        admit();
      }
    };
  },
});

function tellingOfFirstText(observer: Observer, onFirstText: () => void): Observer {
  let hasText = false;
  return {
    turnedAway: (by, provider) => observer.turnedAway?.(by, provider),
    waited: (wait, isCopy) => observer.waited?.(wait, isCopy),
    sent(attempt) {
      const listener = observer.sent?.(attempt) || observer;
      return {
        text(text, chunks, at) {
          listener.text?.(text, chunks, at);
          if (!hasText) onFirstText();
          hasText = true;
        },
        ended: (outcome) => listener.ended?.(outcome),
      };
    },
  };
}
