import awsBackoff from './aws-backoff.ts';
import envelopeGaps from './envelope-gaps.ts';
import type { ScenarioInput } from './harness/scenario/schema.ts';
import morningQueue from './morning-queue.ts';
import retryStorm from './retry-storm.ts';
import retryStrategies from './retry-strategies.ts';
import workClasses from './work-classes.ts';

/** In the order in which they are listed, run and reported. */
export const BUILT_INS: ScenarioInput[] = [
  // The chapter
  // Policies under load
  retryStorm,
  // The essay
  morningQueue,
  workClasses,
  envelopeGaps,
  // Other people's simulators
  awsBackoff,
  retryStrategies,
];
