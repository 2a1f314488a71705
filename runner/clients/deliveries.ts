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
import { causeOfThrown, lineOfThrown } from './thrown.ts';

/** Past the 10 minutes after which the SDKs give up on a request. */
const LONGEST_OPEN_REQUEST_MS = 11 * 60_000;
/** What a client surely read of a stream that lost its last tokens on the way. */
const SURE_TOKENS = 2;

export class Deliveries {
  /** Whether any request has come, and whether one that belongs to no job has. */
  hasHeard = false;
  hasUnmarked = false;
  private answers: Answer[] = [];
  private readonly exchanges = new Map<Script, Exchange[]>();
  /** The calls whose latest error is the client's own, each with its first such message. */
  private readonly ownMessages = new Map<Script, string>();

  /** The cell's providers, with every request to them noted here. */
  providersOn(cell: Cell, clock: Clock, streams: Streams, hooks: StageHooks): Provider[] {
    const forProvider = (index: number): ProviderHooks => {
      const own = hooks.forProvider(index);
      const onRequest = (exchange: Exchange): void => {
        this.note(exchange);
        own.onRequest?.(exchange);
      };
      return { ...own, onRequest };
    };
    const providers = providersOn(cell, clock, streams, { ...hooks, forProvider });
    this.answers = providers.map(({ answer }) => answer);
    return providers;
  }

  private note(exchange: Exchange): void {
    const { script } = exchange;
    this.hasHeard = true;
    if (!script) this.hasUnmarked = true;
    else if (!this.exchanges.get(script)?.push(exchange)) this.exchanges.set(script, [exchange]);
  }

  /** Until when a client has had a reason to wait: a request still open, or a wait that it was asked for. */
  waitsUntil(script: Script, now: number): number {
    return (this.exchanges.get(script) ?? []).reduce(
      (latest, { arrivedAt, closedAt }) =>
        Math.max(latest, closedAt ?? Math.min(now, arrivedAt + LONGEST_OPEN_REQUEST_MS)),
      script.askedToWaitUntil,
    );
  }

  /** The cause of a client's error. No table has its message, so one that the provider does not explain is kept. */
  failed(script: Script, thrown: unknown, date: number): Cause {
    const cause = causeOfThrown(thrown, date);
    const last = this.exchanges.get(script)?.at(-1);
    const isOwn = !last || last.isInvalid || (cause.type === 'thrown' && isFaultless(last));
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
    const exchanges = this.exchanges.get(script) ?? [];
    this.exchanges.delete(script);
    this.ownMessages.delete(script);
    for (const answer of this.answers) {
      const whole = answer.text(0, script.outputTokens);
      const isCut = text.trim().length < whole.length && whole.startsWith(text.trim());
      if (isCut || (exchanges.length > 1 && keepsBrokenText(text, whole, answer, exchanges)))
        script.deliveredWhole = false;
    }
  }
}

/**
 * Whether the text holds what a broken attempt sent, beside the whole answers. Anything else around them,
 * and any rewriting, is the client's own business.
 */
function keepsBrokenText(text: string, whole: string, answer: Answer, exchanges: Exchange[]): boolean {
  const pieces = exchanges.map(tokensOfBroken).filter((tokens) => tokens > 0);
  if (pieces.length === 0) return false;
  const wanted = squash(whole);
  let before = squash(text);
  if (!before.includes(wanted)) return false;
  const rest: string[] = [];
  // From the end, because a long answer repeats itself, and so may seem to start inside the broken piece.
  for (let wholes = exchanges.filter(isWhole).length; wholes > 0 && before.includes(wanted); wholes--) {
    const at = before.lastIndexOf(wanted);
    rest.push(before.slice(at + wanted.length));
    before = before.slice(0, at);
  }
  return pieces.some((tokens) => {
    const piece = squash(answer.text(0, tokens));
    // One short word can be part of any label.
    return tokens === 1 ? before.endsWith(piece) : [before, ...rest].some((part) => part.includes(piece));
  });
}

/** The answer need not be over: a client may stumble on the first piece of a stream. */
function isFaultless({ generation, status = 200 }: Exchange): boolean {
  if (!generation?.isSound || status !== 200) return false;
  return !generation.schedule.pause && generation.schedule.ending !== 'linger';
}

function isWhole({ generation, closedAt = Number.POSITIVE_INFINITY }: Exchange): boolean {
  if (!generation?.isSound || closedAt < generation.endsAt) return false;
  // A tool call that precedes the answer is a turn of its own, not a broken attempt.
  return generation.schedule.whole || generation.schedule.toolCall;
}

function tokensOfBroken(exchange: Exchange): number {
  const { generation, status, closedAt = 0 } = exchange;
  if (!generation || status !== 200 || isWhole(exchange)) return 0;
  const sent = generation.tokensBy(closedAt);
  if (generation.schedule.ending === 'reset') return Math.min(sent - 1, SURE_TOKENS);
  return closedAt < generation.endsAt ? Math.min(sent, SURE_TOKENS) : sent;
}

function squash(text: string): string {
  return text.replace(/\s+/g, '').toLowerCase();
}
