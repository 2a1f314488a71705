import { scenarioText } from '../search/scenario-file.ts';
import { wordGrounds } from './answer.ts';
import type { Problem } from './problem.ts';
import type { TuneResult } from './result.ts';
import { leadFor } from './words.ts';

const HEADINGS: Record<TuneResult['status'], string> = {
  confirmed: 'The best settings found, confirmed on fresh seeds.',
  narrow: 'The best settings found.',
  missed: 'NOT FEASIBLE: the nearest settings found, which miss the expectations.',
  unconfirmed: 'UNCONFIRMED: the best settings so far, which too few fresh runs have tried.',
};

/** Writes the text of best.yaml. `dir` is where it is saved. */
export function bestScenario(problem: Problem, result: TuneResult, dir: string): string {
  const { warnings, restsOn } = wordGrounds(result);
  const comments = [
    HEADINGS[result.status],
    ...leadFor(result).sentences,
    ...warnings.map((text) => `Warning: ${text}`),
    ...restsOn.map(({ text, miss }) => `${miss ? 'A known miss' : 'This rests on'}: ${text}`),
  ];
  return scenarioText(problem.rawWith(result.best), problem.own.source.directory, dir, comments);
}
