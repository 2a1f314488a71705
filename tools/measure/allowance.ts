export interface Spending {
  requests: number;
  tokens: number;
}

/** Holds what is sent within the caps. A request counts as the most that it could cost, until its usage is known. */
export class Allowance {
  readonly spent: Spending = { requests: 0, tokens: 0 };
  /** Once a request has not fitted, no other is sent, or the small ones alone would be measured. */
  reached: keyof Spending | undefined;

  constructor(readonly caps: Spending) {}

  /** Says whether a request of at most that many tokens may be sent, and counts it if so. */
  take(tokens: number): boolean {
    const { spent, caps } = this;
    if (spent.requests >= caps.requests) this.reached ??= 'requests';
    if (spent.tokens + tokens > caps.tokens) this.reached ??= 'tokens';
    if (this.reached) return false;
    spent.requests++;
    spent.tokens += tokens;
    return true;
  }

  settle(taken: number, used: number): void {
    this.spent.tokens += used - taken;
  }
}
