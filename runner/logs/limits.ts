export const MAX_MEGABYTES = 256;
export const MAX_ROWS = 5_000_000;
export const MAX_TOKENS = 10_000_000;
export const MAX_LINE_LENGTH = 10_000_000;
/** The header, and any title above it, must lie within this many lines. */
export const MAX_HEADER_LINE = 50;

export const TOO_MANY_ROWS = `has more than ${MAX_ROWS.toLocaleString('en')} rows, the limit. Use a shorter stretch.`;
