import type { RunId } from '../executor.ts';
import type { Warning } from '../results/manifest-warnings.ts';
import type { RunResult } from '../run/run.ts';
import type { Plan } from '../scenario/plan.ts';
import { makeWarning } from './warning.ts';

/** Warns of each arm whose requests had parameters that the mock does not honour, at any sweep point. */
export function ignoredParameterWarnings({ scenario }: Plan, runs: RunId[], results: RunResult[]): Warning[] {
  const byArm = new Map<string, string[]>();
  for (const [index, { cell }] of runs.entries()) {
    const { ignoredParameters: ignored } = results[index] as RunResult;
    if (ignored) byArm.set(cell.armName, [...new Set([...(byArm.get(cell.armName) ?? []), ...ignored])]);
  }
  return [...byArm].map(([arm, parameters]) =>
    makeWarning('ignored-parameters', { arm, parameters }, scenario.sweep),
  );
}
