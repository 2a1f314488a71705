// One run against the endpoint. There is no mock to keep the books, so they are kept from what the client
// sees, and what it cannot see is left empty.

import { randomUUID } from 'node:crypto';
import type { Metric, Metrics } from '../../engine/results/metrics.ts';
import { type RunOptions, type RunResult, runOnce } from '../../engine/run/run.ts';
import type { Lag, Stage, StageHooks } from '../../engine/run/stage.ts';
import type { Cell } from '../../engine/scenario/plan.ts';
import type { CallContext, Message } from '../../lib/client/call.ts';
import { causeOf, failure, type Outcome } from '../../lib/client/outcome.ts';
import { retryAfterOf } from '../../lib/client/triage.ts';
import { RealClock } from '../../lib/time/real-clock.ts';
import type { Script, ScriptedRequest } from '../../mock-provider/script.ts';
import { watchLag } from '../../runner/stages/lag.ts';
import type { SentRequest } from './request-log.ts';
import { accountProblem, billedTokens, reportedUsage, type Sender } from './sender.ts';

/** Only the provider knows these. */
const NEVER_KNOWN: Metric[] = [
  'false_completions',
  'repeated_side_effects',
  'queue_wait_ms',
  'abandoned_tokens',
];
const PRICED: Metric[] = ['cost', 'cost_per_1000'];
const BILLED: Metric[] = ['billed', 'billed_tokens', 'wasted_tokens', 'cached_tokens', ...PRICED];

/** Ends a run once a cap is reached and the requests that were under way have come back. */
export class CapReached extends Error {}

export class LiveRun {
  private readonly clock = new RealClock();
  /** Calls and their idempotency keys are numbered alike in every run, and the endpoint must not confuse them. */
  private readonly id = randomUUID();
  private readonly prompts = new WeakMap<Script, Message>();
  private readonly underWay = new Set<Promise<unknown>>();
  private readonly unknown = new Set(NEVER_KNOWN);
  private isOver = false;

  constructor(
    private readonly cell: Cell,
    private readonly sender: Sender,
    private readonly onRequest: (request: Omit<SentRequest, 'arm' | 'concurrency'>) => void,
  ) {}

  async play(run: number, options: RunOptions): Promise<RunResult> {
    const result = await runOnce(this.cell, (_cell, _streams, hooks) => this.stage(hooks), run, options);
    const { metrics, classes = {}, providers = {} } = result;
    for (const figures of [metrics, ...Object.values(classes), ...Object.values(providers)] as Metrics[])
      for (const metric of this.unknown) figures[metric] = undefined;
    return result;
  }

  private stage(hooks: StageHooks): Stage {
    const { clock } = this;
    const open = new Set<CallContext>();
    let lag: Lag | undefined;
    return {
      clock,
      providers: [],
      carriesScripts: true,
      transport: () => (context) => {
        open.add(context);
        return this.attempt(context, hooks).finally(() => open.delete(context));
      },
      drive: async (play) => {
        clock.restart();
        lag = watchLag(clock);
        try {
          await play();
        } finally {
          this.isOver = true;
          clock.close();
          for (const { stop } of open) stop.fire({ type: 'cancelled' });
          await Promise.all(this.underWay);
        }
      },
      isCarrying: () => false,
      isStill: () => false,
      lag: () => lag,
    };
  }

  private async attempt(context: CallContext, hooks: StageHooks): Promise<Outcome> {
    const sending = this.isOver ? undefined : this.send(context, hooks);
    if (!sending) {
      await Promise.all(this.underWay);
      hooks.fail(new CapReached());
      return failure({ type: 'cancelled' });
    }
    this.underWay.add(sending);
    const outcome = await sending.finally(() => this.underWay.delete(sending));
    const cause = causeOf(outcome);
    const problem = cause && accountProblem(cause);
    if (problem) {
      this.isOver = true;
      hooks.fail(problem);
    }
    return outcome;
  }

  /** A real model cannot be told how long to write, so the token limit cuts its answer at the job's size. */
  private send(context: CallContext, hooks: StageHooks): Promise<Outcome> | undefined {
    const { clock, sender } = this;
    const {
      script,
      stream,
      maxTokens: armLimit = Number.POSITIVE_INFINITY,
    } = context.request as ScriptedRequest;
    const { inputTokens } = script;
    const size = script.outputTokens + script.reasoningTokens;
    const maxTokens = Math.min(size, armLimit);
    const prompt = this.prompts.get(script) ?? sender.promptOfSize(inputTokens);
    this.prompts.set(script, prompt);
    const [date, sentAt] = [clock.date(), clock.now()];
    let firstTextMs: number | undefined;
    const sending = sender.send(this.cell, clock, {
      ...context,
      request: { messages: [prompt], stream, maxTokens, inputTokens, expectedOutputTokens: size },
      idempotencyKey: context.idempotencyKey && `${this.id}-${context.idempotencyKey}`,
      observer: {
        text(text, chunks, at) {
          if (stream) firstTextMs ??= at - sentAt;
          context.observer.text?.(text, chunks, at);
        },
      },
    });
    if (!sending) return undefined;
    const settle = this.openAccount(script, hooks);
    const call = { job: `${this.id.slice(0, 8)}-${script.id}`, attempt: script.requests, inputTokens };
    return sending.then((outcome) => {
      const latencyMs = clock.now() - sentAt;
      this.onRequest({ ...call, date, outputTokens: maxTokens, firstTextMs, latencyMs, outcome });
      const isWhole = outcome.kind === 'truncated' && maxTokens === size;
      const asPlanned: Outcome = isWhole ? { ...outcome, kind: 'complete' } : outcome;
      settle(asPlanned);
      return asPlanned;
    });
  }

  /** Enters a request in the ledgers as the mock would, and gives the way to enter its outcome. */
  private openAccount(script: Script, hooks: StageHooks): (outcome: Outcome) => void {
    const { clock } = this;
    const ledgers = [script.ledger, ...(hooks.forProvider(0).ledgersFor?.(script) ?? [])];
    const visits = script.visitsTo(this);
    const isRetry = script.noteRequest(script, visits, clock.now());
    for (const ledger of ledgers) ledger.noteRequest(clock.now(), isRetry);
    const { input = 0, output = 0 } = this.cell.provider.price ?? {};

    return (outcome) => {
      const cause = causeOf(outcome);
      const tokens = billedTokens(outcome);
      const usage = reportedUsage(outcome);
      const wait = cause && retryAfterOf(cause);
      if (wait) visits.askedToWaitUntil = clock.now() + wait;
      if (!cause) script.noteDelivered(script, tokens ?? 0, outcome.kind === 'complete');
      if (tokens === undefined) for (const metric of BILLED) this.unknown.add(metric);
      // What the endpoint charges for a cached token cannot be seen.
      if (usage?.cachedTokens) for (const metric of PRICED) this.unknown.add(metric);
      for (const ledger of ledgers) {
        if (cause && 'status' in cause && cause.status === 429) ledger.rejected++;
        if (!usage) continue;
        ledger.noteGeneration(usage.inputTokens, usage.cachedTokens ?? 0, usage.inputTokens * input);
        ledger.noteOutput(usage.outputTokens, usage.outputTokens * output, 0);
      }
    };
  }
}
