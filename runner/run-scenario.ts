import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import type { ExperimentResult } from '../engine/judge/finding.ts';
import { sourceOf } from '../engine/scenario/source.ts';
import { check } from '../lib/input/check.ts';
import { USUAL_CLOCKS } from './folder/new-manifest.ts';
import { readResults } from './folder/read.ts';
import { findSource } from './scenario/find.ts';
import { loadPlan } from './scenario/load.ts';
import { runSuite } from './suite/suite.ts';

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
}

/** Takes a scenario, its file or a built-in experiment's name. The tables are kept only if `out` is given. */
export async function runScenario(
  scenario: string | object,
  options: z.input<typeof runOptions> = {},
): Promise<ScenarioResult> {
  const { runs, seed, clock, out } = check(runOptions, options);
  const source = typeof scenario === 'string' ? await findSource(scenario) : sourceOf(scenario, 'scenario');
  const plan = await loadPlan(source, { runs, seed });
  const dir = out ?? (await mkdtemp(join(tmpdir(), 'tidegauge-')));
  try {
    await runSuite(dir, [plan], { ...USUAL_CLOCKS, clock });
    const [{ record, ...tables }] = (await readResults(dir, [plan])) as [ExperimentResult];
    const passed = tables.expectations.every((each) => each.passed);
    return { name: record.name, passed, ...tables };
  } finally {
    if (!out) await rm(dir, { recursive: true, force: true });
  }
}
