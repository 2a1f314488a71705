// Every request to the endpoint leaves through this file, and only if the allowance has room for it.

import { wireFor } from '../../engine/run/stage.ts';
import type { Cell } from '../../engine/scenario/plan.ts';
import type { Call, CallContext, Message } from '../../lib/client/call.ts';
import { fetchTransport } from '../../lib/client/fetch-transport.ts';
import { type Cause, causeOf, type Outcome, type Usage } from '../../lib/client/outcome.ts';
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
/** The first is as short as a prompt can be. */
const TRIAL_CHARACTERS = [0, 400];
export const TRIALS = TRIAL_CHARACTERS.length;
/** A trial asks for one token, so an answer this long shows that the endpoint ignores the limit. */
const OVERLONG = { tokens: 50, characters: 400 };
/** Kept free for a prompt that counts for more than was reckoned. */
const MARGIN_TOKENS = 16;

export class Sender {
  private tokensPerCharacter = USUAL_TOKENS_PER_CHARACTER;
  /** What the endpoint's chat template or system prompt adds to every prompt. */
  private addedTokens = 0;
  private isCalibrated = false;

  constructor(
    private readonly endpoint: LiveEndpoint,
    readonly allowance: Allowance,
  ) {}

  /**
   * Two small requests go first, one at a time. So a wrong key or model costs one request instead of a herd,
   * and the connection is warm. Their two sizes tell what a character costs from what every prompt costs.
   */
  async sendTrials(cell: Cell, signal: AbortSignal): Promise<void> {
    const sizes: { characters: number; tokens: number }[] = [];
    for (const prompt of TRIAL_CHARACTERS.map(generatedPrompt)) {
      const outcome = await this.sendTrial(cell, prompt, signal);
      const usage = outcome && reportedUsage(outcome);
      if (!usage) return;
      sizes.push({ characters: prompt.content.length, tokens: usage.inputTokens });
    }
    const [short, long] = sizes;
    if (!short || !long || long.tokens <= short.tokens) return;
    this.tokensPerCharacter = (long.tokens - short.tokens) / (long.characters - short.characters);
    this.addedTokens = short.tokens - short.characters * this.tokensPerCharacter;
    this.isCalibrated = true;
  }

  private async sendTrial(cell: Cell, prompt: Message, signal: AbortSignal): Promise<Outcome | undefined> {
    const stop = new Stop();
    const cancel = (): void => stop.fire({ type: 'cancelled' });
    signal.throwIfAborted();
    signal.addEventListener('abort', cancel);
    const inputTokens = this.tokensIn(prompt.content);
    let characters = 0;
    const outcome = await this.send(cell, new RealClock(), {
      request: {
        messages: [prompt],
        stream: cell.arm.stream,
        maxTokens: 1,
        inputTokens,
        expectedOutputTokens: 1,
      },
      stop,
      random: Math.random,
      observer: {
        text(text) {
          characters += text.length;
          if (characters > OVERLONG.characters) cancel();
        },
      },
      idempotencyKey: undefined,
      watchdog: undefined,
    });
    signal.throwIfAborted();
    if (!outcome) return undefined;
    if (characters > OVERLONG.characters || (reportedUsage(outcome)?.outputTokens ?? 0) > OVERLONG.tokens)
      throw new InputError(
        "The endpoint ignored a trial request's token limit, so --max-tokens cannot hold. Check the arm's dialect and maxTokensAs.",
      );
    const cause = causeOf(outcome);
    const problem = cause && (accountProblem(cause) ?? setUpProblem(cause));
    if (problem) throw problem;
    return outcome;
  }

  promptOfSize(tokens: number): Message {
    return generatedPrompt((tokens - this.addedTokens) / this.tokensPerCharacter);
  }

  private tokensIn(prompt: string): number {
    return Math.ceil(this.addedTokens + prompt.length * this.tokensPerCharacter);
  }

  /** Nothing is sent, and nothing given back, if the allowance has no room. */
  send(cell: Cell, clock: Clock, context: CallContext): Promise<Outcome> | undefined {
    const wire = wireFor(cell, 0);
    const { request } = context;
    const maxTokens = Math.max(
      request.maxTokens ?? 1,
      wire.dialect === 'responses' ? LEAST_RESPONSES_TOKENS : 1,
    );
    const prompt = String(request.messages[0]?.content);
    // Until the endpoint has reported counts, every character could be a token.
    const most = (this.isCalibrated ? this.tokensIn(prompt) : prompt.length) + MARGIN_TOKENS + maxTokens;
    if (!this.allowance.take(most)) return undefined;
    const call: Call = fetchTransport({ ...wire, ...this.endpoint }, clock);
    return call({ ...context, request: { ...request, maxTokens } }).then((outcome) => {
      this.allowance.settle(most, billedTokens(outcome) ?? most);
      return outcome;
    });
  }
}

/** Some gateways write zeros where they have no counts, and no prompt has no tokens. */
export function reportedUsage(outcome: Outcome): Usage | undefined {
  return 'usage' in outcome && outcome.usage?.inputTokens ? outcome.usage : undefined;
}

/** It is unknown for a request that may have run, unless its usage came back. */
export function billedTokens(outcome: Outcome): number | undefined {
  if (outcome.kind === 'failed') {
    const { cause } = outcome;
    // An error in the body of a 200 may have come after the work was done.
    const wasTurnedAway = cause.type === 'network' || ('status' in cause && cause.status >= 300);
    return wasTurnedAway && !mayHaveRun(cause) ? 0 : undefined;
  }
  const usage = reportedUsage(outcome);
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
