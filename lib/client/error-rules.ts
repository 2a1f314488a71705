// The user's own rules for a provider's errors, for the quirks that no general rule can settle.

import * as z from 'zod';

export interface ProviderError {
  status: number;
  message: string;
  /** Its codes and types, in lower case. */
  codes: string[];
  retryAfterMs?: number;
  /** What `x-should-retry` says. */
  shouldRetry?: boolean;
}

export const MOST_ERROR_RULES = 20;

export const errorRule = z
  .strictObject({
    status: z.int().min(200).max(599).optional().describe("The error's status"),
    code: z
      .union([z.string().min(1), z.int()])
      .optional()
      .describe("The error's code or type"),
    message: z.string().min(1).optional().describe('Words that its message holds'),
    as: z.enum(['retry', 'stop', 'no-credit']).describe('What such an error calls for'),
  })
  .refine(
    ({ status, code, message }) => (status ?? code ?? message) !== undefined,
    'needs status, code or message',
  );
export type ErrorRule = z.output<typeof errorRule>;

/** The first rule that the error meets in full. Letter case does not matter. */
export function ruleFor(
  error: ProviderError,
  rules: readonly ErrorRule[] | undefined,
): ErrorRule | undefined {
  return rules?.find(
    ({ status = error.status, code, message = '' }) =>
      status === error.status &&
      (code === undefined || error.codes.includes(String(code).toLowerCase())) &&
      error.message.toLowerCase().includes(message.toLowerCase()),
  );
}
