// The statuses that the readers treat apart.

export const SUCCEEDED = 200;
export const RATE_LIMITED = 429;
/** The client left, which says nothing about the provider. */
export const CANCELLED = 499;
/** The log says that it failed, but gives no status. */
export const UNKNOWN_FAILURE = 1;
/** It never reached the provider, as when a name does not resolve or a connection is refused. */
export const UNREACHED = 2;
/** The cell is no status that we know. */
export const UNREADABLE = 0;
