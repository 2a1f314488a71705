// What the providers sent for each job, to hold against the text or the error that another client gives.

import { type OwnErrors, providersOn, type StageHooks } from '../../engine/run/stage.ts';
import type { Cell } from '../../engine/scenario/plan.ts';
import type { Cause } from '../../lib/client/outcome.ts';
import type { Clock } from '../../lib/time/clock.ts';
import type { Streams } from '../../lib/time/random.ts';
import type { Answer } from '../../mock-provider/answer.ts';
import type { Exchange } from '../../mock-provider/exchange.ts';
import type { Provider, ProviderHooks } from '../../mock-provider/provider.ts';
import type { Script } from '../../mock-provider/script.ts';
import { isFalseAnswer, type Sent } from './answers.ts';
import { causeOfThrown, lineOfThrown } from './thrown.ts';

/** Past the 10 minutes after which the SDKs give up on a request. */
const LONGEST_OPEN_REQUEST_MS = 11 * 60_000;

export class Deliveries {
  /** Whether any request has come, and whether one that belongs to no job has. */
  hasHeard = false;
  hasUnmarked = false;
  /** The latest one. An embedding need not hold a job's message, and a job may fail of it all the same. */
  private unmarkedSideCall: Exchange | undefined;
  private readonly sent = new Map<Script, Sent[]>();
  /** The calls whose latest error is the client's own, each with its first such message. */
  private readonly ownMessages = new Map<Script, string>();

  /** The cell's providers, with every request to them noted here. */
  providersOn(cell: Cell, clock: Clock, streams: Streams, hooks: StageHooks): Provider[] {
    const forProvider = (index: number): ProviderHooks => {
      const own = hooks.forProvider(index);
      const onRequest = (exchange: Exchange): void => {
        this.note(exchange, (providers[index] as Provider).answer);
        own.onRequest?.(exchange);
      };
      return { ...own, onRequest };
    };
    const providers = providersOn(cell, clock, streams, { ...hooks, forProvider });
    return providers;
  }

  private note(exchange: Exchange, answer: Answer): void {
    const { script } = exchange;
    this.hasHeard = true;
    if (script) {
      if (!this.sent.get(script)?.push({ exchange, answer })) this.sent.set(script, [{ exchange, answer }]);
    } else if (exchange.side) this.unmarkedSideCall = exchange;
    else this.hasUnmarked = true;
  }

  /** Until when a client has had a reason to wait: a request still open, or a wait that it was asked for. */
  waitsUntil(script: Script, now: number): number {
    return (this.sent.get(script) ?? []).reduce(
      (latest, { exchange: { arrivedAt, closedAt } }) =>
        Math.max(latest, closedAt ?? Math.min(now, arrivedAt + LONGEST_OPEN_REQUEST_MS)),
      script.askedToWaitUntil,
    );
  }

  /** The cause of a client's error. No table has its message, so one that the provider does not explain is kept. */
  failed(script: Script, thrown: unknown, date: number): Cause {
    const cause = causeOfThrown(thrown, date);
    const exchanges = this.sent.get(script)?.map(({ exchange }) => exchange) ?? [];
    const last = exchanges.at(-1) ?? this.unmarkedSideCall;
    // Of several calls, the one that went wrong need not be the last that was sent.
    const lastOfEach = [...new Map(exchanges.map((each) => [each.call, each])).values()];
    const isOwn =
      !last || last.isInvalid || (cause.type === 'thrown' && [last, ...lastOfEach].every(isFaultless));
    if (!isOwn) this.ownMessages.delete(script);
    else if (!this.ownMessages.has(script)) this.ownMessages.set(script, lineOfThrown(thrown));
    return cause;
  }

  ownErrors(): OwnErrors | undefined {
    const [message] = this.ownMessages.values();
    return message === undefined ? undefined : { calls: this.ownMessages.size, message };
  }

  /** A provider may have sent it all, and the client still have stopped short or kept a broken attempt's text. */
  check(script: Script, text: string): void {
    if (isFalseAnswer(text, this.sent.get(script) ?? [])) script.deliveredWhole = false;
    this.sent.delete(script);
    this.ownMessages.delete(script);
  }
}

/** The answer need not be over: a client may stumble on the first piece of a stream. */
function isFaultless({ generation, status = 200 }: Exchange): boolean {
  if (!generation?.isSound || status !== 200) return false;
  return !generation.schedule.pause && generation.schedule.ending !== 'linger';
}
