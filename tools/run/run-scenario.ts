import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod';
import type { Evaluation } from '../../engine/evaluate.ts';
import type { ExperimentResult } from '../../engine/judge/finding.ts';
import type { Plan } from '../../engine/scenario/plan.ts';
import { recordFor } from '../../engine/scenario/record.ts';
import { check } from '../../lib/input/check.ts';
import { type AnswerJson, toJson } from '../../report/answer/json.ts';
import { answerEach, suiteAnswer } from '../../report/run/answer.ts';
import { type ClockChoice, USUAL_CLOCKS } from '../../runner/folder/new-manifest.ts';
import { readResults } from '../../runner/folder/read.ts';
import { sourceGiven } from '../../runner/scenario/find.ts';
import { loadPlan } from '../../runner/scenario/load.ts';
import { evaluateInMemory, withWarmPool } from '../../runner/suite/in-memory.ts';
import { runSuite } from '../../runner/suite/suite.ts';

export const runOptions = z.strictObject({
  runs: z.int().optional(),
  seed: z.int().optional(),
  clock: z.enum(['virtual', 'real', 'both']).default('virtual'),
  /** Keeps the result folder here. */
  out: z.string().min(1).optional(),
});

export interface ScenarioResult extends Evaluation {
  name: string;
  /** Whether every expectation was met. */
  passed: boolean;
  /** What `tidegauge run` says. */
  answer: AnswerJson;
}

export async function runScenario(
  scenario: string | object,
  options: z.input<typeof runOptions> = {},
): Promise<ScenarioResult> {
  const { runs, seed, clock, out } = check(runOptions, options);
  const source = await sourceGiven(scenario);
  return withWarmPool(async (pool) => {
    // A client is tried in the pool, so that the host's timers are never replaced.
    const plan = await loadPlan(source, { runs, seed }, pool.rehearse);
    const { warnings, ...tables } =
      clock === 'virtual' && !out
        ? await evaluateInMemory(plan, pool)
        : await evaluateInFolder(plan, clock, out);
    const result = { ...tables, warnings, record: recordFor(plan, warnings) };
    const answer = toJson(suiteAnswer(answerEach([result], 'brief'), 'brief'));
    const passed = tables.expectations.every((each) => each.passed);
    return { name: plan.name, passed, answer, warnings, ...tables };
  });
}

async function evaluateInFolder(plan: Plan, clock: ClockChoice['clock'], out?: string): Promise<Evaluation> {
  const dir = out ?? (await mkdtemp(join(tmpdir(), 'tidegauge-')));
  try {
    await runSuite(dir, [plan], { ...USUAL_CLOCKS, clock });
    const [{ record, ...tables }] = (await readResults(dir, [plan])) as [ExperimentResult];
    return tables;
  } finally {
    if (!out) await rm(dir, { recursive: true, force: true });
  }
}
