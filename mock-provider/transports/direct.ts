// The fast path: typed events with no bytes. It must end every call as the byte transports do.
// Only `settle` wakes a promise, so the timers that bring a request or its tokens are otherwise quiet.

import type { Call, CallContext } from '../../lib/client/call.ts';
import { DEFAULT_MAX_TOKENS } from '../../lib/client/dialects/anthropic.ts';
import type { Finish } from '../../lib/client/dialects/dialect.ts';
import { causeOfError, causeOfRefusal } from '../../lib/client/dialects/error.ts';
import type { Endpoint } from '../../lib/client/fetch-transport.ts';
import type { Cause, Outcome } from '../../lib/client/outcome.ts';
import { LINGER_MS, Reply } from '../../lib/client/reply.ts';
import { parseRetryAfter } from '../../lib/client/retry-after.ts';
import { RUNTIME_TIMEOUT_MS, runtimeTimeoutFor } from '../../lib/client/runtime-timeout.ts';
import { isPassingStatus } from '../../lib/client/triage.ts';
import type { Timer } from '../../lib/time/clock.ts';
import { STAND_IN_TOOL } from '../content.ts';
import { anthropic } from '../dialects/anthropic.ts';
import { inDialect, type ServerDialect } from '../dialects/dialect.ts';
import { openai } from '../dialects/openai.ts';
import { responses } from '../dialects/responses.ts';
import type { Exchange } from '../exchange.ts';
import type { Generation } from '../generation.ts';
import { isStrict } from '../like.ts';
import type { Provider } from '../provider.ts';
import type { Reader } from '../reader.ts';
import { errorRefusal, type Refusal } from '../refusal.ts';
import type { StopReason } from '../schedule.ts';
import type { ScriptedRequest } from '../script.ts';
import { overContext } from '../wire/context-window.ts';
import { limitReports } from '../wire/limit-headers.ts';
import { refusalReply } from '../wire/refusal-reply.ts';
import type { Link, Network, Peer } from './network.ts';

/** A token that is due at the very moment of a timeout comes too late, as it does token by token. */
const JUST_BEFORE_MS = 1e-6;

const FINISHES: { [Ending in StopReason]?: Finish } = {
  stop: 'complete',
  linger: 'complete',
  empty: 'complete',
  'cut-call': 'complete',
  length: 'truncated',
  filter: 'filtered',
  refusal: 'filtered',
  'finish-error': 'failed',
  abort: 'failed',
};

const DIALECTS = { openai, anthropic, responses };

/** The settings of the byte transports that have a meaning without bytes. */
type DirectOptions = Pick<Endpoint, 'dialect' | 'acceptDone' | 'acceptEmpty' | 'errors' | 'model'>;

/** The call's request must be a `ScriptedRequest`. */
export function directTransport(provider: Provider, network: Network, options: DirectOptions): Call {
  const dialect = DIALECTS[options.dialect];
  return (context) =>
    new Promise((resolve) => new DirectCall(provider, network, dialect, options, context, resolve));
}

/** Whether its status and Retry-After say all. Most refusals are such, and need no body written and read. */
function isPlain({ status, shortage, tooLarge, shouldRetry, retryDelay, code, body }: Refusal): boolean {
  const more = tooLarge ?? shouldRetry ?? retryDelay ?? code ?? body;
  return more === undefined && shortage !== 'quota' && isPassingStatus(status);
}

class DirectCall implements Peer, Reader {
  readonly finishesWithExchange = true;
  readonly patienceMs: number;
  readonly greets: boolean;
  private readonly request: ScriptedRequest;
  private readonly reply: Reply;
  private readonly link: Link;
  private generation: Generation | undefined;
  private received = 0;
  private lingering: Timer | undefined;
  /** What has come at the same instant as the headers, and waits for the limiter to act on them. */
  private unread: (() => void)[] | undefined;

  constructor(
    private readonly provider: Provider,
    network: Network,
    private readonly dialect: ServerDialect,
    private readonly options: DirectOptions,
    private readonly context: CallContext,
    private readonly resolve: (outcome: Outcome) => void,
  ) {
    this.patienceMs = Math.min(context.watchdog?.patienceMs ?? RUNTIME_TIMEOUT_MS, RUNTIME_TIMEOUT_MS);
    this.request = context.request as ScriptedRequest;
    this.greets = this.request.stream && dialect.greets === true;
    this.reply = new Reply(context);
    this.link = network.send(this.request.script, this);
    context.stop.listener = (cause) => this.abandon(cause);
  }

  arrive(): Exchange {
    const { provider, dialect } = this;
    const { script, stream } = this.request;
    const maxTokens = this.request.maxTokens ?? (dialect === anthropic ? DEFAULT_MAX_TOKENS : undefined);
    const problem = isStrict(provider.settings.like) && dialect.maxTokensProblem?.(maxTokens);
    const effect = problem
      ? ({ do: 'refuse', status: 400, message: problem } as const)
      : overContext(script.inputTokens, provider.settings, dialect);
    const key = this.context.idempotencyKey;
    const idempotency = key === undefined ? undefined : { key, fingerprint: `${script.id} ${maxTokens}` };
    const { model } = this.options;
    provider.clock.noteQuiet();
    return provider.handle(
      { script, inputTokens: script.inputTokens, maxTokens, stream, idempotency, model, effect },
      this,
    );
  }

  get runtimeTimeoutMs(): number {
    return runtimeTimeoutFor(this.context.watchdog);
  }

  timedOut(): void {
    this.settle({ type: 'timeout', timer: 'runtime' });
  }

  refuse(refusal: Refusal): void {
    this.reportLimits();
    this.toClient(() => this.settle(this.read(refusal)));
  }

  private read(refusal: Refusal): Cause {
    const { errors } = this.options;
    const { onResponse } = this.context;
    const date = this.provider.clock.date();
    if (!errors && !onResponse && isPlain(refusal)) {
      const { status, message, retryAfter, retryAfterMs } = inDialect(refusal, this.dialect);
      return {
        type: 'status',
        status,
        message,
        retryAfterMs: parseRetryAfter(retryAfter, retryAfterMs, date),
      };
    }
    const { status, headers, body } = refusalReply(refusal, this.dialect, '');
    const header = (name: string): string | undefined => headers[name];
    onResponse?.({ status, header });
    return causeOfRefusal(status, header, body, date, errors);
  }

  open(generation: Generation): void {
    this.reportLimits();
    this.toClient(() => {
      this.generation = generation;
      this.context.onResponse?.({ status: 200, header: () => undefined });
      if (this.greets) this.context.watchdog?.heard('event');
    });
  }

  tokens(from: number, to: number, madeAt?: number): void {
    this.toClient(() => {
      const { link } = this;
      const { clock } = this.provider;
      clock.noteQuiet();
      if (madeAt !== undefined) link.heardAt = madeAt + link.backMs;
      this.context.watchdog?.heard(from < 0 ? 'reasoning' : 'event', link.heardAt);
      this.receive(to, link.heardAt);
    });
  }

  keepAlive(): void {
    this.toClient(() => this.context.watchdog?.heard('keep-alive'));
  }

  end(): void {
    this.toClient(() => {
      const { reply, dialect } = this;
      const { schedule } = this.generation as Generation;
      const { ending, inputTokens, cachedTokens } = schedule;
      reply.finish = FINISHES[ending];
      reply.usage = { inputTokens, outputTokens: schedule.reasoningTokens + schedule.tokens };
      if (cachedTokens > 0) reply.usage.cachedTokens = cachedTokens;
      if (ending === 'error')
        reply.error = causeOfError(
          dialect.streamError(inDialect(errorRefusal(schedule.errorStatus), dialect)),
          this.options.errors,
        );
      if (ending === 'finish-error' && dialect.finishError)
        reply.error = causeOfError(dialect.finishError, this.options.errors);
      if (ending === 'garble') reply.error = { type: 'malformed', message: 'An event could not be read.' };
      reply.terminated = ending === 'done';
      // A client lingers for the end marker, in a dialect that has one.
      if (ending === 'linger' && this.request.stream && dialect.terminator) {
        this.context.watchdog?.heard('event');
        this.lingering = this.provider.clock.after(LINGER_MS, () => this.settle(undefined));
      } else this.settle(undefined);
    });
  }

  /** Assumed: what is written just before a reset never arrives. */
  reset(): void {
    this.toClient(() => this.settle({ type: 'network', message: 'The connection was reset.', sent: true }));
  }

  /** Only a limiter that follows the headers asks for them. */
  private reportLimits(): void {
    const { onLimits } = this.context;
    if (!onLimits) return;
    const reports = limitReports(this.provider);
    this.link.toClient(() => {
      this.provider.clock.noteWake();
      onLimits(reports);
      // As over bytes, a call that these headers let out leaves before the body behind them is read.
      this.unread = [];
      Promise.resolve().then(() => this.readBody());
    });
  }

  private readBody(): void {
    const { unread = [] } = this;
    this.unread = undefined;
    for (const receive of unread) this.link.toClient(receive);
  }

  private toClient(receive: () => void): void {
    if (this.unread) this.unread.push(receive);
    else this.link.toClient(receive);
  }

  private receive(upTo: number, at: number): void {
    if (upTo <= this.received) return;
    if (this.generation?.schedule.toolCall) {
      // Our requests offer no tool, so this is a call that was cut. A blocking message shows it with no input.
      const json = this.dialect === anthropic && !this.request.stream ? '{}' : '{';
      this.reply.addToolCalls([{ index: 0, id: 'call', name: STAND_IN_TOOL.name, arguments: json }], at);
      return;
    }
    const chunks = this.request.stream ? upTo - this.received : 1;
    const { answer } = this.provider;
    this.reply.addText(answer.text(this.received, upTo), chunks, at, answer.opening(upTo));
    this.received = upTo;
  }

  private abandon(cause: Cause): void {
    const { generation, link } = this;
    link.hangUp();
    if (generation && this.request.stream && !this.provider.settings.gateway?.buffer) {
      // Tokens come in batches, so take the part of the next batch that would have arrived by now.
      const made = generation.tokensBy(this.provider.clock.now() - link.backMs - JUST_BEFORE_MS);
      this.receive(made, generation.timeOf(made) + link.backMs);
    }
    this.settle(cause);
  }

  private settle(interruption: Cause | undefined): void {
    this.provider.clock.noteWake();
    this.provider.clock.cancel(this.lingering);
    this.link.finish();
    this.context.stop.listener = undefined;
    this.resolve(this.reply.outcome(this.options.acceptDone, interruption, this.options.acceptEmpty));
  }
}
