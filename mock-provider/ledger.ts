const RETRY_WINDOW_MS = 50;

/** What the provider saw and billed. It is the truth for requests and bills; a client's own count is not. */
export class Ledger {
  requests = 0;
  rejected = 0;
  billed = 0;
  inputTokens = 0;
  outputTokens = 0;
  /** The part of `inputTokens` that was read from the cache. */
  cachedTokens = 0;
  /** The tokens that were embedded or answered for no known job, and so cannot be told to be waste. */
  joblessTokens = 0;
  /** Billed for generations after their last reader had left. */
  abandonedTokens = 0;
  /** The requests that waited in a queue or started at once, and their time in the queue together. */
  accepted = 0;
  queuedMs = 0;
  /** Prices are per million tokens, and dividing only at the end keeps the sum exact. */
  private millionths = 0;
  /** The most retries in any of the clock's consecutive 50 ms windows. */
  peakRetries = 0;
  /** These three are counted by scripts, and so only in the ledger of their class of work. */
  mostRetries = 0;
  earlyRetries = 0;
  repeatedSideEffects = 0;
  private window = -1;
  private retriesInWindow = 0;

  /** Each token at the price of the provider that billed it. */
  get cost(): number {
    return this.millionths / 1e6;
  }

  noteGeneration(inputTokens: number, cachedTokens: number, millionths: number): void {
    this.billed++;
    this.inputTokens += inputTokens;
    this.cachedTokens += cachedTokens;
    this.millionths += millionths;
  }

  noteEmbedding(tokens: number, price: number, isJobless: boolean): void {
    this.noteGeneration(tokens, 0, tokens * price);
    if (isJobless) this.joblessTokens += tokens;
  }

  noteAccepted(queuedMs: number): void {
    this.accepted++;
    this.queuedMs += queuedMs;
  }

  noteOutput(tokens: number, millionths: number, abandonedTokens: number): void {
    this.abandonedTokens += abandonedTokens;
    this.outputTokens += tokens;
    this.millionths += millionths;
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
