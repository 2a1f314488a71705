/** A call's requests for one model of one provider. */
export interface Visits {
  /** Stands for the provider. */
  readonly provider: object;
  readonly model: string | symbol | undefined;
  requests: number;
  /** The end of the last Retry-After. */
  askedToWaitUntil: number;
  readonly next: Visits | undefined;
}

/** The providers' account of one call: the requests that ask the same thing in the same words. */
export class CallAccount {
  retries = 0;
  /** The billed tokens of the last generation whose text was all sent to a reader. Earlier ones are waste. */
  answerTokens: number | undefined;
  hasFinished = false;
  private visits: Visits | undefined;

  /** The end of the latest Retry-After that any provider has given. */
  get askedToWaitUntil(): number {
    let until = 0;
    for (let each = this.visits; each; each = each.next) until = Math.max(until, each.askedToWaitUntil);
    return until;
  }

  requestsTo(provider: object): number {
    let requests = 0;
    for (let each = this.visits; each; each = each.next)
      if (each.provider === provider) requests += each.requests;
    return requests;
  }

  visitsTo(provider: object, model?: string | symbol): Visits {
    for (let each = this.visits; each; each = each.next)
      if (each.provider === provider && each.model === model) return each;
    this.visits = { provider, model, requests: 0, askedToWaitUntil: 0, next: this.visits };
    return this.visits;
  }
}
