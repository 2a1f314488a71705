import awsBackoff from './aws-backoff.ts';
import type { ScenarioInput } from './harness/scenario/schema.ts';
import retryStorm from './retry-storm.ts';
import retryStrategies from './retry-strategies.ts';

/** In the order in which they are listed, run and reported. */
export const BUILT_INS: ScenarioInput[] = [
  // The chapter
  // Policies under load
  retryStorm,
  // The essay
  // Other people's simulators
  awsBackoff,
  retryStrategies,
];
