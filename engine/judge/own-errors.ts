import type { RunId } from '../executor.ts';
import type { Warning, WarningValues } from '../results/manifest-warnings.ts';
import type { RunResult } from '../run/run.ts';
import type { Plan } from '../scenario/plan.ts';
import { makeWarning } from './warning.ts';

/** Warns of each arm whose client failed calls by itself, at the first sweep point where it did. */
export function ownErrorWarnings({ scenario }: Plan, runs: RunId[], results: RunResult[]): Warning[] {
  const byArm = new Map<string, WarningValues<'own-errors'>>();
  for (const [index, { cell }] of runs.entries()) {
    const { ownErrors } = results[index] as RunResult;
    if (!ownErrors) continue;
    const { armName: arm, point } = cell;
    const first = byArm.get(arm);
    if (!first) byArm.set(arm, { arm, point, ...ownErrors });
    else if (first.point === point) first.calls += ownErrors.calls;
  }
  return [...byArm.values()].map((values) => makeWarning('own-errors', values, scenario.sweep));
}
