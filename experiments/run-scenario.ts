import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { check } from '../lib/input/check.ts';
import { findSource } from './find.ts';
import { USUAL_CLOCKS } from './harness/folder/manifest.ts';
import { type ExperimentResult, readResults } from './harness/folder/read.ts';
import { planOf } from './harness/scenario/plan.ts';
import { sourceOf } from './harness/scenario/source.ts';
import { runSuite } from './harness/suite/suite.ts';

const runOptions = z.strictObject({
  runs: z.int().optional(),
  seed: z.int().optional(),
  clock: z.enum(['virtual', 'real', 'both']).default('virtual'),
  out: z.string().min(1).optional(),
});

export interface ScenarioResult extends Omit<ExperimentResult, 'record'> {
  name: string;
  /** Whether every expectation was met. */
  passed: boolean;
  warnings: ExperimentResult['record']['warnings'];
}

/** Takes a scenario, its file or a built-in experiment's name. The tables are kept only if `out` is given. */
export async function runScenario(
  scenario: string | object,
  options: z.input<typeof runOptions> = {},
): Promise<ScenarioResult> {
  const { runs, seed, clock, out } = check(runOptions, options);
  const source = typeof scenario === 'string' ? await findSource(scenario) : sourceOf(scenario, 'scenario');
  const plan = await planOf(source, { runs, seed });
  const dir = out ?? (await mkdtemp(join(tmpdir(), 'tidegauge-')));
  try {
    await runSuite(dir, [plan], { ...USUAL_CLOCKS, clock });
    const [{ record, ...tables }] = (await readResults(dir, [plan])) as [ExperimentResult];
    const passed = tables.expectations.every((each) => each.passed);
    return { name: record.name, passed, warnings: record.warnings, ...tables };
  } finally {
    if (!out) await rm(dir, { recursive: true, force: true });
  }
}
