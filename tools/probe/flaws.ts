// What a client can do wrong, with advice that holds wherever it does so. A case has closer advice for the
// flaws that it is about.

export interface Advice {
  why: string;
  mend: string;
}

export const FLAWS = {
  crash: {
    says: 'threw where no caller can catch it',
    why: 'An error in a timer, or in a promise that nobody awaits, ends the whole process.',
    mend: 'Await every promise that a call starts, or give it a handler.',
  },
  noRequest: {
    says: 'sent no request to the provider',
    why: 'Nothing can be learnt about a client that does not reach the mock.',
    mend: 'Send a chat request to the base URL that the probe gives.',
  },
  noControl: {
    says: 'gives no answer with no fault either, so this shows nothing',
    why: 'An error is the right outcome only from a client that can also succeed.',
    mend: 'Mend the case "healthy" first.',
  },
  joined: {
    says: 'joined two attempts into one answer',
    why: 'A retry starts the answer again, so the text kept from before it is there twice.',
    mend: 'Drop the earlier text before each retry.',
  },
  empty: {
    says: 'took nothing for an answer',
    why: 'The caller cannot tell a failure from an answer with nothing in it.',
    mend: 'Fail on an error status, and on a response with no text or no good finish reason.',
  },
  invented: {
    says: 'returned text that is not the answer',
    why: 'The caller takes an error message, a refusal or a stand-in for the answer.',
    mend: "Return only the provider's text, and throw or exit with an error when there is none.",
  },
  cut: {
    says: 'took a cut answer for whole',
    why: 'Half an answer that is taken for whole gets saved, shown or acted on, and nobody is told.',
    mend: 'Take an answer for whole only once a good finish reason has come.',
  },
  damaged: {
    says: 'returned a damaged answer',
    why: 'The text differs from what the provider sent, and nobody is told.',
    mend: 'Join the text of every event, in order and unchanged.',
  },
  late: {
    says: "had not ended by the probe's deadline",
    why: 'A call that goes on and on holds its caller and its slot.',
    mend: 'Bound the whole call, with its retries and their waits, by a deadline.',
  },
  neverRetried: {
    says: 'gave up without trying again',
    why: 'The fault was brief, and another attempt would have had the answer.',
    mend: 'Retry 408, 429, 5xx and connection errors, after a backoff.',
  },
  gaveUp: {
    says: 'gave up without the answer',
    why: 'The answer was there to be had.',
    mend: 'Find what made the last attempt fail: its error is quoted with this verdict.',
  },
  askedAgain: {
    says: 'sent the request again',
    why: 'A request that is repeated for nothing costs time, quota and money.',
    mend: 'Retry only a failure that another attempt could mend.',
  },
  askedTooOften: {
    says: 'made too many requests',
    why: 'Unbounded retries, or layers of them that multiply, add load when the provider can least bear it.',
    mend: "Cap the attempts, and retry in one layer only: set the SDK's maxRetries to 0 if you retry around it.",
  },
  billedAgain: {
    says: 'was billed more than once',
    why: 'The provider runs and bills a request even if the client has left.',
    mend: 'Do not repeat a request that may have run.',
  },
  leftOpen: {
    says: 'left the connection open',
    why: 'A response that nobody reads keeps a socket, and the provider goes on with it.',
    mend: "Pass the caller's signal to fetch.",
  },
  early: {
    says: 'came back too early',
    why: 'A request that comes back early is refused again, and may count against the limit.',
    mend: 'Wait at least as long as the provider asks.',
  },
  noWait: {
    says: 'retried with no wait',
    why: 'Retries in a tight loop are all spent before the fault has passed.',
    mend: 'Back off before each retry.',
  },
  inStep: {
    says: 'retried in step',
    why: 'Calls that fail together and wait alike come back together, and overload the provider again.',
    mend: 'Draw each backoff at random, between zero and its ceiling.',
  },
} satisfies Record<string, Advice & { says: string }>;

export type Flaw = keyof typeof FLAWS;
