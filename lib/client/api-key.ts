import * as z from 'zod';

/** Fixed, so that it cannot quote the key. */
const COMPLAINT = 'must be text with no spaces';

/** What a header can carry as it is. */
export const apiKey = z.string(COMPLAINT).regex(/^[!-~]+$/, COMPLAINT);
