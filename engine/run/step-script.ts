import { Script } from '../../mock-provider/script.ts';

/** One step of one job, as the engine follows it. */
export class StepScript extends Script {
  successes = 0;
  expectedOutputTokens = 0;
  isWarmup = false;
  /** For telling a retry loop that never lets time pass. */
  lastRequestAt = -1;
  requestsAtThatTime = 0;

  /** The length of a conversation that ends with this step's answer. Reasoning is not sent back. */
  tokensAfter(maxTokens = Number.POSITIVE_INFINITY): number {
    return this.inputTokens + Math.max(0, Math.min(this.outputTokens, maxTokens - this.reasoningTokens));
  }
}

/** A step that takes effect each time the provider finishes it. */
export class SideEffectScript extends StepScript {
  override noteFinished(): void {
    if (this.finished > 0) this.ledger.repeatedSideEffects++;
    super.noteFinished();
  }
}
