import type { CallAccount } from '../../mock-provider/call-account.ts';
import { Script } from '../../mock-provider/script.ts';

/** One step of one job, or one call of a parallel step, as the engine follows it. */
export class StepScript extends Script {
  successes = 0;
  expectedOutputTokens = 0;
  isWarmup = false;
  /** For telling a retry loop that never lets time pass. */
  lastRequestAt = -1;
  requestsAtThatTime = 0;
  /** Of a parallel call: what the calls before it in its step add to the conversation. */
  declare tokensBeside?: number;

  /** The length of a conversation that ends with this step's answer. Reasoning is not sent back. */
  tokensAfter(maxTokens = Number.POSITIVE_INFINITY): number {
    const answer = Math.max(0, Math.min(this.outputTokens, maxTokens - this.reasoningTokens));
    return this.inputTokens + answer + (this.tokensBeside ?? 0);
  }
}

/** A step that takes effect each time the provider finishes it. */
export class SideEffectScript extends StepScript {
  override noteFinished(call: CallAccount): void {
    if (call.hasFinished) this.ledger.repeatedSideEffects++;
    super.noteFinished(call);
  }
}
