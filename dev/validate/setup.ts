// A set-up is a scenario of one arm that can also be run with the real program in place of our model of it.

import { mean } from 'simple-statistics';
import { type RunResult, runOnce } from '../../engine/run/run.ts';
import { virtualStage } from '../../engine/run/stage.ts';
import type { Cell } from '../../engine/scenario/plan.ts';
import { sourceOf } from '../../engine/scenario/source.ts';
import { loadPlan } from '../../runner/scenario/load.ts';
import { NODE_LOOP } from '../../runner/stages/node-loop.ts';
import type { ProgramName } from './programs.ts';

export type Keys = Record<string, unknown>;

/** Each is a mean over the runs. Times are in seconds, and are missing if no job completed. */
export interface Figures {
  /** To each provider. */
  requests: number[];
  failedPercent: number;
  p50?: number;
  p95?: number;
}

export interface SetupMeasurement {
  figures: Figures;
  /** Keys of the scenario that depend on the machine, and so were found beforehand under other loads. */
  fitted?: Keys;
}

export interface ValidationSession {
  scratch: string;
  signal: AbortSignal;
}

export interface ValidationSetup {
  name: string;
  needs: ProgramName[];
  runs: number;
  scenario: Keys & { arm: Keys };
  /** It needs the processor to itself. The others mostly wait, and so can overlap. */
  runsAlone?: boolean;
  measure(session: ValidationSession): Promise<SetupMeasurement>;
}

export async function cellOf({ arm, ...keys }: ValidationSetup['scenario']): Promise<Cell> {
  const { cells } = await loadPlan(sourceOf({ seed: 1, ...keys, arms: { arm } }, 'validate'));
  return cells[0] as Cell;
}

export async function overRuns(runs: number, play: (run: number) => Promise<RunResult>): Promise<Figures> {
  const results: RunResult[] = [];
  for (let run = 1; run <= runs; run++) results.push(await play(run));
  const average = (values: (number | undefined)[], scale: number, digits: number): number | undefined => {
    const known = values.filter((value) => value !== undefined);
    return known.length > 0 ? Number((mean(known) * scale).toFixed(digits)) : undefined;
  };
  const metrics = results.map((result) => result.metrics);
  const bills = results.map(({ providers, metrics }) => (providers ? Object.values(providers) : [metrics]));
  return {
    requests: (bills[0] ?? []).map(
      (_, index) =>
        average(
          bills.map((each) => each[index]?.requests),
          1,
          0,
        ) ?? 0,
    ),
    failedPercent:
      average(
        metrics.map((each) => each.error_rate),
        100,
        1,
      ) ?? 0,
    p50: average(
      metrics.map((each) => each.latency_p50_ms),
      1 / 1000,
      2,
    ),
    p95: average(
      metrics.map((each) => each.latency_p95_ms),
      1 / 1000,
      2,
    ),
  };
}

/** The simulated runs meet the same arrivals and faults as the real ones. */
export async function predict({ scenario, runs }: ValidationSetup, fitted: Keys = {}): Promise<Figures> {
  const cell = await cellOf({ ...scenario, ...fitted });
  return overRuns(runs, (run) => runOnce(cell, virtualStage(NODE_LOOP), run));
}
