import type { ScenarioInput } from './harness/scenario/schema.ts';

/** In the order in which they are listed, run and reported. */
export const BUILT_INS: ScenarioInput[] = [
  // The chapter
  // Policies under load
  // The essay
  // Other people's simulators
];
