import * as z from 'zod';
import { definePolicy } from '../call.ts';

/**
 * Keys must be unique across processes, and their values affect no result. So they count up from one
 * unseeded draw, made at load, before a simulation can stand in for the runtime's randomness.
 */
const PREFIX = crypto.getRandomValues(new Uint32Array(4)).join('-');
let keysMade = 0;

export const idempotencyKey = definePolicy({
  options: z.boolean().describe('Sends the same Idempotency-Key on every attempt of a call'),
  wrap: (next, enabled) =>
    enabled
      ? (context) => next({ ...context, idempotencyKey: context.idempotencyKey ?? `${PREFIX}-${++keysMade}` })
      : next,
});
