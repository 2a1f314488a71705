import { z } from 'zod';
import { definePolicy } from '../call.ts';

export const idempotencyKey = definePolicy({
  options: z.boolean().describe('Sends the same Idempotency-Key on every attempt of a call'),
  // Not from the seeded stream: a key must be unique across processes, and its value affects no result.
  wrap: (next, enabled) =>
    enabled
      ? (context) => next({ ...context, idempotencyKey: context.idempotencyKey ?? crypto.randomUUID() })
      : next,
});
