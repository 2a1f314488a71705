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
  // An id that the attempts of one job share, and their number.
  'job',
  'attempt',
] as const;

/** The roles whose column a user can name. */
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
  // What tells a chat from other rows: the sort of row, its model or path, and a gateway's own cache.
  'kind',
  'target',
  'cacheHit',
] as const;

/** The last two are the counts that a format leaves out of its input and its output. */
export type Role = (typeof ROLES | typeof IMPLIED_ROLES)[number] | 'moreInput' | 'moreOutput';
