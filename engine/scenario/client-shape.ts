import { z } from 'zod';

/** The keys of an arm that say whose code makes its calls. */
export const clientShape = {
  client: z
    .string()
    .min(1)
    .default('builtin')
    .describe('builtin, openai, anthropic, ai, or the path of a module, relative to this file'),
  clientOptions: z
    .record(z.string(), z.unknown())
    .optional()
    .describe("The SDK's own options, such as maxRetries and timeout; a module gets them as options"),
};
