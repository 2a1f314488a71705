import type { ExperimentRecord } from '../results/manifest.ts';
import type { Warning } from '../results/manifest-warnings.ts';
import { limitsOf, type Plan } from './plan.ts';

/** What a manifest would say of a plan that has no folder. */
export function recordFor(plan: Plan, warnings: Warning[] = []): ExperimentRecord {
  const { file, directory } = plan.source;
  return {
    name: plan.name,
    status: 'finished',
    source: file ? { file, directory } : undefined,
    arguments: (plan.overrides.settings ?? []).flatMap(({ text }) => ['--set', text]),
    inputs: plan.inputs,
    limits: limitsOf(plan),
    warnings,
    restsOn: plan.restsOn,
    scenario: plan.resolved as ExperimentRecord['scenario'],
  };
}
