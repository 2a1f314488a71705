// Virtual runs with no result folder, on threads that stay warm from one call to the next.

import { type Evaluation, evaluate } from '../../engine/evaluate.ts';
import type { Executor, RunId } from '../../engine/executor.ts';
import type { Columns } from '../../engine/results/csv.ts';
import { medianByWall } from '../../engine/results/groups.ts';
import { CLAIM_COLUMNS, type RowKey, TABLES } from '../../engine/results/tables.ts';
import type { RunResult } from '../../engine/run/run.ts';
import { isForeign } from '../../engine/scenario/client-shape.ts';
import type { Cell, Plan } from '../../engine/scenario/plan.ts';
import { Pool } from './pool.ts';
import { checkReplay } from './virtual-runs.ts';

let warm: { pool: Pool; environment: string } | undefined;

export async function withWarmPool<T>(work: (pool: Pool) => Promise<T>): Promise<T> {
  // A thread keeps the environment that it started with, and a user's client may read it.
  const environment = JSON.stringify(process.env);
  if (warm?.environment !== environment) warm = { pool: new Pool(), environment };
  try {
    return await work(warm.pool);
  } catch (error) {
    // A client may have left its thread in any state. Other calls finish there, and then it idles out.
    warm = undefined;
    throw error;
  }
}

export async function evaluateInMemory(plan: Plan, pool: Pool): Promise<Evaluation> {
  return asSaved(await evaluate(plan, replaying(pool.execute)));
}

/** Makes each foreign client's median run twice, as a saved run does, to find one that does not repeat. */
function replaying(execute: Executor): Executor {
  return async (runs) => {
    const results = await execute(runs);
    const cells = new Map<Cell, number[]>(runs.map(({ cell }) => [cell, []]));
    for (const [index, { cell }] of runs.entries()) cells.get(cell)?.push(index);
    for (const [{ arm }, indices] of cells) {
      if (!isForeign(arm.client) || indices.length === 1) continue;
      const median = medianByWall(indices, (index) => results[index]?.metrics);
      const id = runs[median] as RunId;
      const [replay] = (await execute([id])) as [RunResult];
      checkReplay(id, results[median] as RunResult, replay);
    }
    return results;
  };
}

/** Rows as they are read from a folder: with every column, and with each swept path as a column of text. */
function asSaved({
  runs,
  classes,
  providers,
  summary,
  comparison,
  claims,
  expectations,
  warnings,
}: Evaluation): Evaluation {
  const keyed = <Row extends RowKey>(rows: Row[], columns: Columns): Row[] =>
    rows.map((row) => {
      const swept = Object.entries(row.point).map(([path, value]) => [path, String(value)]);
      const key = { arm: row.arm, clock: row.clock, ...Object.fromEntries(swept) };
      return { ...key, ...cellsOf(row, columns), point: { ...row.point } };
    });
  return {
    runs: keyed(runs, TABLES.runs),
    classes: keyed(classes, TABLES.classes),
    ...(providers && { providers: keyed(providers, TABLES.providers) }),
    warnings,
    summary: keyed(summary, TABLES.summary),
    comparison: keyed(comparison, TABLES.comparison),
    claims: claims.map((row) => cellsOf(row, CLAIM_COLUMNS)),
    expectations,
  };
}

function cellsOf<Row extends object>(row: Row, columns: Columns): Row {
  const cells = Object.keys(columns).map((name) => {
    const value = row[name as keyof Row];
    // A file has neither an empty text nor a negative zero.
    return [name, value === '' ? undefined : value === 0 ? 0 : value];
  });
  return Object.fromEntries(cells);
}
