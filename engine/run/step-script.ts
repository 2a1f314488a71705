import { Script } from '../../mock-provider/script.ts';

/** One step of one job, as the engine follows it. */
export class StepScript extends Script {
  successes = 0;
  /** For telling a retry loop that never lets time pass. */
  lastRequestAt = -1;
  requestsAtThatTime = 0;
}
