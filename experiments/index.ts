import type { ClaimSource } from '../engine/results/claim.ts';
import type { ScenarioInput } from '../engine/scenario/schema.ts';
import agents from './agents.ts';
import awsBackoff from './aws-backoff.ts';
import brokenStream from './broken-stream.ts';
import envelopeGaps from './envelope-gaps.ts';
import failover from './failover.ts';
import fleet from './fleet.ts';
import gate from './gate.ts';
import hedging from './hedging.ts';
import herd20 from './herd-20.ts';
import herd100 from './herd-100.ts';
import idempotency from './idempotency.ts';
import morningQueue from './morning-queue.ts';
import nestedRetries from './nested-retries.ts';
import retryAfter from './retry-after.ts';
import retryStorm from './retry-storm.ts';
import retryStrategies from './retry-strategies.ts';
import selfHosted from './self-hosted.ts';
import stall from './stall.ts';
import streaming from './streaming.ts';
import timeouts from './timeouts.ts';
import tokenLimit from './token-limit.ts';
import triage from './triage.ts';
import truncation from './truncation.ts';
import workClasses from './work-classes.ts';

/** By whose question each one asks, and in that text's order. */
export const BUILT_INS_BY_SOURCE: Record<ClaimSource, ScenarioInput[]> = {
  chapter: [
    streaming,
    herd20,
    herd100,
    triage,
    gate,
    idempotency,
    truncation,
    timeouts,
    stall,
    retryAfter,
    nestedRetries,
    tokenLimit,
    brokenStream,
  ],
  essay: [morningQueue, workClasses, envelopeGaps],
  simulator: [retryStorm, awsBackoff, retryStrategies],
  ours: [failover, hedging, fleet, agents, selfHosted],
};

/** In the order in which they are listed, run and reported. */
export const BUILT_INS: ScenarioInput[] = Object.values(BUILT_INS_BY_SOURCE).flat();
