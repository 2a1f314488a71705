// An SDK is called as its own README shows. Its adapter passes on whatever the SDK reports (a throw, an
// error callback, a finish reason of "length") and adds no check of its own, so the result is the SDK's.

import * as z from 'zod';
import { positiveDuration } from '../../../lib/time/duration.ts';
import type { Connect } from '../client.ts';

export interface Sdk<Schema extends z.ZodType = z.ZodType> {
  packages: string[];
  /** Leaves out whatever could point the SDK away from the mock. */
  options: Schema;
  adapt(modules: unknown[], options: z.output<Schema>): Connect;
  /** A stream with the helpers, timers and checks that its documentation offers, for the probe. */
  advised: { how: string; adapt(modules: unknown[]): Connect };
}

/** The documentation names the timers and leaves their length to the reader. */
export const ADVISED_TIMEOUT_MS = 60_000;

export function defineSdk<Schema extends z.ZodType>(sdk: Sdk<Schema>): Sdk<Schema> {
  return sdk;
}

export const maxRetries = z.int().min(0).max(1000).optional();
/** A bare number is milliseconds, as in the SDK's own documentation. */
export const TIME_FORMS = [z.int().min(1), positiveDuration.transform(Math.ceil)] as const;
export const milliseconds = z.union(TIME_FORMS).optional();
