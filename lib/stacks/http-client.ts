// What the Python libraries get from the HTTP client beneath them: a pool of connections, a timeout for each
// read, and a stream that is handed over as soon as its headers have come.

import type { Call, CallContext, ResponseHead, Sign, Watchdog } from '../client/call.ts';
import { type Cause, causeOf, failure, type Outcome } from '../client/outcome.ts';
import type { Stop } from '../client/stop.ts';
import type { Clock, Timer } from '../time/clock.ts';
import { Slots } from './slots.ts';

/** A request that has ended, or a stream that has begun. A failure with no `head` never had a whole response. */
export type HttpResult =
  { isOpen: false; outcome: Outcome; head?: ResponseHead } | { isOpen: true; outcome: Promise<Outcome> };

export function failedWith(cause: Cause): HttpResult {
  return { isOpen: false, outcome: failure(cause) };
}

export function isRetriedStatus(status: number): boolean {
  return status === 408 || status === 409 || status === 429 || status >= 500;
}

export class HttpClient {
  private readonly pool: Slots;

  constructor(
    private readonly transport: Call,
    private readonly clock: Clock,
    connections: number,
  ) {
    this.pool = new Slots(connections);
  }

  send(context: CallContext, timeoutMs: number): Promise<HttpResult> {
    return new Promise((resolve, reject) => {
      let head: ResponseHead | undefined;
      const outcome = this.request(context, timeoutMs, (heard) => {
        head = heard;
        if (!context.request.stream || heard.status >= 300) return;
        this.clock.noteWake();
        resolve({ isOpen: true, outcome });
      });
      outcome.then((ended) => {
        const type = causeOf(ended)?.type;
        resolve({
          isOpen: false,
          outcome: ended,
          head: type === 'timeout' || type === 'network' ? undefined : head,
        });
      }, reject);
    });
  }

  private async request(
    context: CallContext,
    timeoutMs: number,
    onHead: (head: ResponseHead) => void,
  ): Promise<Outcome> {
    const stop = context.stop.child();
    const watchdog = new ReadTimer(timeoutMs, stop, this.clock, context.watchdog);
    const hasConnection = await this.pool.take(stop);
    // Calls that share a deadline free each other's slots as they expire. None of them may be sent.
    if (this.clock.now() >= stop.deadlineAt) context.stop.fire({ type: 'timeout', timer: 'deadline' });
    watchdog.restart();
    const onResponse = (head: ResponseHead): void => {
      watchdog.restart();
      onHead(head);
    };
    const outcome = stop.cause
      ? failure(stop.cause)
      : await this.transport({ ...context, stop, watchdog, onResponse });
    watchdog.clear();
    context.stop.listener = undefined;
    if (hasConnection) this.pool.release();
    return unchecked(outcome);
  }
}

/** The libraries throw nothing when an answer ends early but cleanly, so a plain loop takes it for whole. */
function unchecked(outcome: Outcome): Outcome {
  const type = causeOf(outcome)?.type;
  if (type !== 'unfinished' && type !== 'filtered') return outcome;
  return { kind: 'complete', text: 'text' in outcome ? outcome.text : '' };
}

/** Any bytes restart it. What it hears is passed on to the timers of our own policies around the library. */
class ReadTimer implements Watchdog {
  readonly patienceMs: number;
  readonly longestMs: number;
  private timer: Timer | undefined;

  constructor(
    private readonly ms: number,
    private readonly stop: Stop,
    private readonly clock: Clock,
    private readonly outer: Watchdog | undefined,
  ) {
    this.patienceMs = Math.min(ms, outer?.patienceMs ?? ms);
    this.longestMs = Math.max(ms, outer?.longestMs ?? ms);
    this.restart();
  }

  heard(sign: Sign, at?: number): void {
    this.restart(at);
    this.outer?.heard(sign, at);
  }

  heardText(): void {
    this.outer?.heardText();
  }

  restart(from = this.clock.now()): void {
    this.clear();
    this.timer = this.clock.at(from + this.ms, () => this.stop.fire({ type: 'timeout', timer: 'total' }));
  }

  clear(): void {
    this.clock.cancel(this.timer);
  }
}
