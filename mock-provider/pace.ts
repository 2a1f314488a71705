// How fast one generation goes.

import { draw, meanOf } from '../lib/time/distribution.ts';
import type { Streams } from '../lib/time/random.ts';
import type { ProviderSettings } from './settings.ts';

/** Assumed. */
const EMBEDDING_MS = 100;

export interface Pace {
  firstTokenDelay: number;
  tokenDelay: number;
}

/** Keyed by the job and its request, never by time, so that every arm meets the same times. */
export function drawPace(settings: ProviderSettings, streams: Streams, job: number, nth: number): Pace {
  const { firstTokenDelay, tokenDelay } = settings;
  if (typeof firstTokenDelay === 'number' && typeof tokenDelay === 'number')
    return { firstTokenDelay, tokenDelay };
  const request = streams.for(job).for(nth);
  return {
    firstTokenDelay: draw(firstTokenDelay, request.for(0).random()),
    tokenDelay: draw(tokenDelay, request.for(1).random()),
  };
}

/** All the time that an embedding or a count takes. */
export function drawSideDelay(
  { embeddingDelay = EMBEDDING_MS }: ProviderSettings,
  streams: Streams,
  job: number,
  nth: number,
): number {
  return draw(embeddingDelay, streams.for(job).for(nth).for(0).random());
}

/** With no load, fault or cache. `outputTokens` includes reasoning. */
export function meanGenerationMs(
  { firstTokenDelay, inputTokenDelay = 0, tokenDelay }: ProviderSettings,
  inputTokens: number,
  outputTokens: number,
): number {
  return meanOf(firstTokenDelay) + inputTokens * inputTokenDelay + outputTokens * meanOf(tokenDelay);
}
