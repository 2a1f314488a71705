// A fit is a line of stages. Each explains what it can of a log, and hands the rest on:
//
//   requests → limits → spells → steady times and failures
//
// So the 429s of a limit are not taken for an outage, and an outage is not taken for steady noise.

import type { LoggedRequest } from '../../runner/logs/log.ts';
import type { FoundLimit } from './limits/find.ts';
import type { FittedProvider } from './provider.ts';
import type { Spell } from './spells/spell.ts';

export interface Model {
  /** The requests that no stage has explained yet, in order. A stage may drop some, or correct their times. */
  left: LoggedRequest[];
  /** How coarse the log's stamps are, or 0 if they are exact. */
  stampMs: number;
  settings: Partial<FittedProvider>;
  limits: FoundLimit[];
  spells: Spell[];
  /** When in a run the log begins. */
  startMs: number;
  /** What was found, in sentences. The answer leads with them, and the scenario rests on them. */
  findings: string[];
}

export type FitStage = (model: Model) => Model;
