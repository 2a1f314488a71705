// What a column can hold.

/** All that a trace needs. */
export const TRACE_ROLES = [
  'time',
  'inputTokens',
  'outputTokens',
  // Parts of the input and of the output.
  'cachedTokens',
  'reasoningTokens',
  'status',
  'error',
  'cancelled',
  // The sort of row, in a file that holds more than chats.
  'kind',
  // An id that the attempts of one job share, and their number.
  'job',
  'attempt',
] as const;

/** All that a log needs. */
export const ROLES = [
  ...TRACE_ROLES,
  // Moments, spelled as `time` is.
  'firstTokenTime',
  'endTime',
  // Durations. `generation` runs from the first token to the end, and the others from the start.
  'firstToken',
  'latency',
  'generation',
  // How many users a benchmark had at once.
  'concurrency',
  'group',
] as const;

/** These are read wherever the format has them, whatever else is wanted. */
export const IMPLIED_ROLES = [
  // The day, for moments that are only a time of day.
  'date',
  // The model or path, which tells an embedding, and the mark of an answer from a gateway's own cache.
  'target',
  'cacheHit',
] as const;

/** The last two are the counts that a format leaves out of its input and its output. */
export type Role = (typeof ROLES | typeof IMPLIED_ROLES)[number] | 'moreInput' | 'moreOutput';
