// Every request to the endpoint leaves through this file, and only if the allowance has room for it.

import { wireFor } from '../../engine/run/stage.ts';
import type { Cell } from '../../engine/scenario/plan.ts';
import type { Call, CallContext } from '../../lib/client/call.ts';
import { fetchTransport } from '../../lib/client/fetch-transport.ts';
import { type Cause, causeOf, type Outcome } from '../../lib/client/outcome.ts';
import { Stop } from '../../lib/client/stop.ts';
import { isTransient, mayHaveRun } from '../../lib/client/triage.ts';
import { InputError } from '../../lib/input/errors.ts';
import type { Clock } from '../../lib/time/clock.ts';
import { RealClock } from '../../lib/time/real-clock.ts';
import type { Allowance } from './allowance.ts';
import type { LiveEndpoint } from './endpoint.ts';
import { generatedPrompt, USUAL_TOKENS_PER_CHARACTER } from './prompts.ts';

/** OpenAI's Responses API refuses a smaller limit. */
const LEAST_RESPONSES_TOKENS = 16;
const TRIAL_CHARACTERS = 400;
/** What a chat template may add to a prompt. */
const TEMPLATE_TOKENS = 16;

export class Sender {
  private tokensPerCharacter = USUAL_TOKENS_PER_CHARACTER;

  constructor(
    private readonly endpoint: LiveEndpoint,
    readonly allowance: Allowance,
  ) {}

  /**
   * One small request goes first and alone. So a wrong key or model costs one request instead of a herd, the
   * connection is warm, and later prompts have their sizes in the endpoint's own tokens.
   */
  async trial(cell: Cell, signal: AbortSignal): Promise<void> {
    const clock = new RealClock();
    const stop = new Stop();
    signal.addEventListener('abort', () => stop.fire({ type: 'cancelled' }));
    const prompt = generatedPrompt(TRIAL_CHARACTERS);
    const inputTokens = TRIAL_CHARACTERS * USUAL_TOKENS_PER_CHARACTER;
    const request = { messages: [prompt], stream: cell.arm.stream, maxTokens: 1, inputTokens };
    const outcome = await this.send(cell, clock, {
      request: { ...request, expectedOutputTokens: 1 },
      stop,
      random: Math.random,
      observer: {},
      idempotencyKey: undefined,
      watchdog: undefined,
    });
    signal.throwIfAborted();
    const cause = outcome && causeOf(outcome);
    const problem = cause && (accountProblem(cause) ?? setUpProblem(cause));
    if (problem) throw problem;
    if (outcome && 'usage' in outcome && outcome.usage?.inputTokens)
      this.tokensPerCharacter = outcome.usage.inputTokens / prompt.content.length;
  }

  promptOfSize(tokens: number): ReturnType<typeof generatedPrompt> {
    return generatedPrompt(tokens / this.tokensPerCharacter);
  }

  /** Nothing is sent, and nothing given back, if the allowance has no room. */
  send(cell: Cell, clock: Clock, context: CallContext): Promise<Outcome> | undefined {
    const wire = wireFor(cell, 0);
    const { request } = context;
    const maxTokens = Math.max(
      request.maxTokens ?? 1,
      wire.dialect === 'responses' ? LEAST_RESPONSES_TOKENS : 1,
    );
    const promptTokens = Math.ceil(String(request.messages[0]?.content).length * this.tokensPerCharacter);
    const most = promptTokens + TEMPLATE_TOKENS + maxTokens;
    if (!this.allowance.take(most)) return undefined;
    const call: Call = fetchTransport({ ...wire, ...this.endpoint }, clock);
    return call({ ...context, request: { ...request, maxTokens } }).then((outcome) => {
      this.allowance.settle(most, billedTokens(outcome) ?? most);
      return outcome;
    });
  }
}

/** It is unknown for a request that may have run, unless its usage came back. */
export function billedTokens(outcome: Outcome): number | undefined {
  if (outcome.kind === 'failed') {
    const { cause } = outcome;
    const wasTurnedAway = cause.type === 'no-credit' || cause.type === 'status' || cause.type === 'network';
    return wasTurnedAway && !mayHaveRun(cause) ? 0 : undefined;
  }
  const usage = 'usage' in outcome ? outcome.usage : undefined;
  return usage && usage.inputTokens + usage.outputTokens;
}

/** What no later request can get past. The endpoint's own words are left out, since they may quote part of the key. */
export function accountProblem(cause: Cause): InputError | undefined {
  if (cause.type === 'no-credit') return new InputError(`The account has no credit (${cause.status}).`);
  if (cause.type !== 'status' || ![401, 403].includes(cause.status) || isTransient(cause)) return undefined;
  return new InputError(
    `The endpoint refused the key (${cause.status}). Name the variable that holds it with --key-env.`,
  );
}

function setUpProblem(cause: Cause): InputError | undefined {
  if (cause.type === 'network' && !cause.sent)
    return new InputError(`The endpoint cannot be reached: ${cause.message}. Check --url.`);
  if (cause.type !== 'malformed' && (cause.type !== 'status' || isTransient(cause))) return undefined;
  const status = cause.type === 'status' ? ` with ${cause.status}` : '';
  return new InputError(
    `A trial request failed${status}: ${cause.message}\nCheck --url, --model and the arm's dialect.`,
  );
}
