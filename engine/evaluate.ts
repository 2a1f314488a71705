// From a scenario's plan to its tables and verdicts. The command, the library and the browser all come here.

import { type Executor, type RunId, virtualRunsOf } from './executor.ts';
import { judgeClaims } from './judge/claims.ts';
import { type Check, checkExpectations } from './judge/expectations.ts';
import { ignoredParameterWarnings } from './judge/ignored-parameters.ts';
import { usersOverloadWarnings } from './judge/overload.ts';
import { ownErrorWarnings } from './judge/own-errors.ts';
import { planWarnings } from './judge/plan-warnings.ts';
import { sampleWarnings } from './judge/samples.ts';
import { comparisonRows, summaryRows } from './results/derived.ts';
import type { Warning } from './results/manifest-warnings.ts';
import type { ClaimRow, Row, RunTables } from './results/tables.ts';
import type { RunResult } from './run/run.ts';
import { baselineOf } from './scenario/baseline.ts';
import type { Plan } from './scenario/plan.ts';

export interface Evaluation extends RunTables {
  summary: Row<'summary'>[];
  comparison: Row<'comparison'>[];
  claims: ClaimRow[];
  expectations: Check[];
  warnings: Warning[];
}

/** The executor decides where the runs are made. They are the plan's virtual runs, unless others are named. */
export async function evaluate(
  plan: Plan,
  execute: Executor,
  runs: RunId[] = virtualRunsOf(plan),
): Promise<Evaluation> {
  const results = await execute(runs);
  const tables = tabulate(runs, results);
  return {
    ...tables,
    summary: summaryRows(tables.runs),
    comparison: comparisonRows(tables.runs, baselineOf(plan.scenario)),
    claims: judgeClaims(plan, tables),
    expectations: checkExpectations(plan.scenario, tables),
    warnings: [
      ...planWarnings(plan),
      ...usersOverloadWarnings(plan, tables),
      ...ownErrorWarnings(plan, runs, results),
      ...ignoredParameterWarnings(plan, runs, results),
      ...sampleWarnings(plan, tables.runs),
    ],
  };
}

function tabulate(runs: RunId[], results: RunResult[]): RunTables {
  const tables: RunTables = { runs: [], classes: [] };
  for (const [index, { cell, clock, run }] of runs.entries()) {
    const { metrics, classes = {}, providers = {} } = results[index] as RunResult;
    const key = { arm: cell.armName, clock, point: cell.point, run, seed: cell.seed };
    tables.runs.push({ ...key, ...metrics });
    for (const [name, ofClass] of Object.entries(classes)) {
      tables.classes.push({ ...key, class: name, ...ofClass });
    }
    for (const [provider, bill] of Object.entries(providers)) {
      tables.providers ??= [];
      tables.providers.push({ ...key, provider, ...bill });
    }
  }
  return tables;
}
