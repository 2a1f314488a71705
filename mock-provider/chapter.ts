// The set-up of the chapter's measurements.

/** The server of the chapter. */
export const CHAPTER_PROVIDER = { concurrency: 3, tokenDelay: '60ms', retryAfter: '1s' } as const;

/**
 * The chapter's clients live in one process, which sends their requests one after another. Without that
 * noise, an unjittered herd would take the same time in every run. The mean is fitted to the chapter.
 */
export const SHARED_SENDER = {
  network: { dispatch: '0.4ms' },
  fitted: ['network.dispatch'],
};
