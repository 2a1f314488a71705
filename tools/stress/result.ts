// What `stress` found, as plain data. `--json` prints it, and the library returns it.

import type { Warning } from '../../engine/results/manifest-warnings.ts';
import type { Premise } from '../../engine/results/premise.ts';
import type { TroubleLevels, TroubleName } from '../../engine/scenario/survive.ts';
import type { StatedConstraint } from '../search/constraints.ts';
import type { Aftermath } from './recovery.ts';

/** A breakage is a set of runs that fails under some trouble. */
export interface Breakage {
  levels: TroubleLevels;
  /** This expectation is broken the most. It has no `value` if too many runs lack its metric. */
  expectation?: StatedConstraint & { value?: number };
  /** In place of an expectation, this says why a run would never end. */
  endless?: string;
  /** This scenario, inside the result folder, makes the same runs. */
  file: string;
}

export interface Recovery extends Aftermath {
  /** This is the worst level that was tried. Nothing is tried beyond one after which the arm stays down. */
  after: number;
  /** If the arm stays down and that breaks an expectation, this scenario shows it. */
  file?: string;
}

/** Levels are shares, factors or milliseconds, as the trouble is measured. */
export interface Margin {
  arm: string;
  trouble: TroubleName;
  /** At this level the scenario keeps its expectations 19 times in 20. It is 0, or a factor of 1, for none. */
  survives: number;
  /** This level fails, so the edge lies between the two. Nothing is here if no level that was tried failed. */
  breaks?: number;
  breakage?: Breakage;
  /** It is false if the budget left too few fresh runs, so that `survives` is only the search's estimate. */
  confirmed: boolean;
  /** This many fresh runs were made at `survives`. */
  runs: number;
  /** At `survives` these shares of the jobs end in error and are degraded, within the expectations. */
  errorRate?: number;
  degraded?: number;
  /** This is the p95 latency at `survives`, in the median run. */
  latencyP95Ms?: number;
  /** A rate limit starts with a full allowance. If the runs held only thanks to it, this level could last. */
  sustains?: number;
  /** An outage or a spike has these, unless too few jobs follow it to tell. */
  recovers?: boolean;
  recovery?: Recovery;
  /** The scenario's `survive` asks this of the arm, and it is `met` or not. */
  required?: number;
  met?: boolean;
}

export interface StressedArm {
  arm: string;
  /** The scenario has expectations for it, or for no arm, so it is held to `survive`. */
  guarded: boolean;
  /** No expectation of its own bounds its errors, so it is held to an error rate of 1%. */
  defaulted: boolean;
  /** This is its p95 latency with no trouble, if no expectation bounds its waits. */
  unboundedLatencyP95Ms?: number;
  /** It fails with no trouble at all, so it has no margins. */
  failsUntroubled?: Breakage;
  /** Each of these pairs breaks it, with both troubles at half of what it survives alone. The worst is first. */
  pairs: Breakage[];
  pairsTried: number;
}

export type Standing = 'holds' | 'fails' | 'stays-down';

export interface StressMap {
  troubles: [TroubleName, TroubleName];
  /** These are the levels of each trouble, from none. */
  levels: [number[], number[]];
  /** A standing is indexed by the second trouble's level, and then the first's. It is null if it was not run. */
  arms: { arm: string; standings: (Standing | null)[][] }[];
  /** Each standing rests on this many runs. */
  runs: number;
}

export interface StressResult {
  name: string;
  /** It is false if an arm with expectations fails with no trouble, or falls short of `survive`. */
  passed: boolean;
  margins: Margin[];
  arms: StressedArm[];
  required: TroubleLevels;
  leftOut: { trouble: TroubleName; reason: string }[];
  /** These arms run on the real clock only, and were not stressed. */
  realArms: string[];
  /** Measured jobs arrive for this long. */
  spanMs: number;
  /** With several providers, these are the ones that trouble strikes. */
  struck: string[];
  map?: StressMap;
  /** These are the warnings that `run` would give with no trouble. */
  warnings: Warning[];
  restsOn: Premise[];
  /** This many runs were made, of the `budget` that was allowed. */
  runs: number;
  budget: number;
}
