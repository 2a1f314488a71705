// The English of a job's story. Its Arabic is in report/wording/story-ar.ts.

export const STORY_ENGLISH = {
  comma: ', ',
  arrives: 'arrives',
  attempt: 'attempt {attempt}',
  'attempt.to': '{attempt} to {provider}',
  'no-response': 'no response',
  took: 'took {time}',
  open: 'still open',
  chunks: '{count chunk}',
  replayed: 'an earlier generation, by its idempotency key',
  queued: "waited {time} in the provider's queue",
  'served-late': '{waited} (which served it at {time}, after its client had left)',
  'lost-race': 'cancelled when the other copy gave text',

  'reason.hedge': 'a hedge, as no text had come',
  'reason.failover': 'a failover',

  'outcome.complete': 'complete',
  'outcome.truncated': 'truncated',
  'outcome.partial': 'partial',
  'outcome.failed': 'failed',
  'outcome.retried-inside': 'retried inside the wrapped client',
  'outcome.continued-inside': 'followed by a further turn inside the wrapped client',

  'refused.concurrency': 'refused, as every slot was busy',
  'refused.requests': 'refused, over the limit of requests a minute',
  'refused.tokens': 'refused, over the limit of tokens a minute',
  'refused.inputTokens': 'refused, over the limit of input tokens a minute',
  'refused.outputTokens': 'refused, over the limit of output tokens a minute',
  'refused.quota': 'refused, as the quota was used up',
  'refused.fault': 'refused by a fault of the provider',
  'refused.memory': "refused, as it was larger than the server's memory",
  'refused.queue-full': "refused, as the provider's queue was full",
  'refused.queue-timeout': "refused, after too long in the provider's queue",

  'turned-away': 'not sent',
  'turned-away.to': 'not sent to {provider}',
  'turned-away.limiter': "the client's own limiter had no room, and turned it away",
  'turned-away.breaker': "the client's own breaker was open, and turned it away",

  waits: 'waits {time}',
  'wait.cooldown': 'every provider of the route was cooling down',
  'wait.gate': 'the gate was full',
  'wait.limiter': 'the limiter had no room',
  layer: 'layer {layer}: {why}',
  backoff: 'the backoff of {time}',
  header: 'Retry-After of {time}',
  'sleep.with': '{backoff}, with {header}',
  'sleep.ignore': '{backoff}, ignoring {header}',
  'sleep.replace': '{header}, in place of {backoff}',
  'sleep.add': '{header} plus {backoff}',
  'sleep.header-above': '{header}, above {backoff}',
  'sleep.backoff-above': '{backoff}, above {header}',

  'place.inbox': 'waits for the worker to restart',
  'place.retrying': "waits for its envelope's retry",
  'place.queued': "waits in its envelope's queue",
  'place.deferred': 'is deferred by its envelope',
  for: 'for {time}',

  'end.completed': 'completed after {time}',
  'end.degraded': 'degraded after {time}',
  'end.failed': 'failed after {time}',
  'end.lost': 'lost after {time}',
  'end.pending': 'pending after {time}',
};

/**
 * A language may also word a cause or an ending's reason as `cause.NAME`, with `#` for any number in the name.
 * Otherwise it reads as in the tables.
 */
export type StoryPhrases = typeof STORY_ENGLISH & Record<string, string>;
