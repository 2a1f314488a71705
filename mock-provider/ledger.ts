const RETRY_WINDOW_MS = 50;

/** What the provider saw and billed. It is the truth for requests and bills; a client's own count is not. */
export class Ledger {
  requests = 0;
  rejected = 0;
  billed = 0;
  inputTokens = 0;
  outputTokens = 0;
  /** The most retries in any of the clock's consecutive 50 ms windows. */
  peakRetries = 0;
  /** These three are counted by scripts, and so only in the ledger of their class of work. */
  mostRetries = 0;
  earlyRetries = 0;
  repeatedSideEffects = 0;
  private window = -1;
  private retriesInWindow = 0;

  noteGeneration(inputTokens: number): void {
    this.billed++;
    this.inputTokens += inputTokens;
  }

  noteRequest(now: number, isRetry: boolean): void {
    this.requests++;
    if (!isRetry) return;
    const window = Math.floor(now / RETRY_WINDOW_MS);
    this.retriesInWindow = window === this.window ? this.retriesInWindow + 1 : 1;
    this.window = window;
    this.peakRetries = Math.max(this.peakRetries, this.retriesInWindow);
  }
}
