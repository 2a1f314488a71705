import { resolve } from 'node:path';
import type { Overrides } from '../../engine/scenario/plan.ts';
import type { Source } from '../../engine/scenario/source.ts';
import type { Rehearse } from '../../runner/clients/choice.ts';
import { fileLoader } from '../../runner/scenario/load.ts';
import { buildProblem, type Problem } from './problem.ts';

/** Loads a scenario's problem. One loader serves all candidates, so that each trace is read only once. */
export function loadProblem(
  source: Source,
  overrides: Overrides = {},
  rehearse?: Rehearse,
): Promise<Problem> {
  const directory = resolve(source.directory);
  return buildProblem({ ...source, directory }, overrides, fileLoader(directory, rehearse));
}
