// A fit is a line of stages. Each explains what it can of a log, and hands the rest on:
//
//   requests → limits → queue and batching → spells → steady times and failures
//
// So the 429s of a limit are not taken for an outage, nor a queue for a slow spell, nor an outage for steady noise.

import type { LoggedRequest } from '../../runner/logs/log.ts';
import type { FoundLimit } from './limits/find.ts';
import type { StepTimes } from './load/steps.ts';
import type { FittedProvider } from './provider.ts';
import type { Spell } from './spells/spell.ts';

/** What the user knows of the server, and a log may not show. */
export interface Given {
  slots?: number;
  like?: 'vllm' | 'llama.cpp';
}

export interface LeftRequest extends LoggedRequest {
  /** The wait in the server's queue, which its times no longer include. */
  waitedMs?: number;
}

export interface Model {
  given: Given;
  /** The requests that no stage has explained yet, in order. A stage may drop some, or correct their times. */
  left: LeftRequest[];
  /** How coarse the log's stamps are, or 0 if they are exact. */
  stampMs: number;
  settings: Partial<FittedProvider>;
  /** Only if the provider slows under load. */
  step?: StepTimes;
  limits: FoundLimit[];
  spells: Spell[];
  /** When in a run the log begins. */
  startMs: number;
  /** What was found, in sentences. The answer leads with them, and the scenario rests on them. */
  findings: string[];
}

export function sharesServer({ settings }: Model): boolean {
  return !!(settings.queue ?? settings.batching);
}

export type FitStage = (model: Model) => Model;
