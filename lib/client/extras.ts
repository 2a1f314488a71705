// What a user adds to a request, for one provider or for one call.

import * as z from 'zod';

const OWN_FIELDS = new Map([
  ['messages', "comes from the chat's messages"],
  ['input', "comes from the chat's messages"],
  ['stream', 'is an option of createClient'],
]);

export const extrasShape = {
  body: z
    .record(z.string(), z.unknown())
    .superRefine((body, context) => {
      const refuse = (key: string, message: string): void =>
        context.addIssue({ code: 'custom', path: [key], message });
      for (const [key, reason] of OWN_FIELDS)
        if (key in body) refuse(key, `cannot be set here: it ${reason}`);
      if ((body.n ?? 1) !== 1) refuse('n', 'must be 1: an outcome holds one answer');
    })
    .optional(),
  // Checked here because `fetch` would quote a bad value, which may be a secret.
  headers: z
    .record(
      z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/, "must be a header's name"),
      z.string('must be text').regex(/^[\t -~]*$/, 'must be one line of ASCII text'),
    )
    .transform((headers) =>
      Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value])),
    )
    .optional(),
};
export type Extras = z.output<z.ZodObject<typeof extrasShape>>;

/** The token limit that a body sets, under any dialect's name for it. */
export function maxTokensIn(body: Extras['body']): number | undefined {
  const limit = body?.max_completion_tokens ?? body?.max_output_tokens ?? body?.max_tokens;
  return typeof limit === 'number' ? limit : undefined;
}
