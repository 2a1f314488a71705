// candidates.csv: every candidate, with its figures on the search's own seeds.

import { csvText } from '../../engine/results/csv.ts';
import { tidy } from '../../engine/results/derived.ts';
import { describePoint, tableValue } from '../../engine/results/point.ts';
import type { Constraint } from '../search/constraints.ts';
import { estimateMean, estimateStatistic } from '../search/estimate.ts';
import { totalViolation } from '../search/sample.ts';
import type { Candidate } from './candidate.ts';
import { objectiveValues } from './objective.ts';
import type { Problem } from './problem.ts';
import type { Tuning } from './tune.ts';

type Standing = 'best' | 'within-bounds' | 'too-near-a-bound' | 'out-of-bounds' | 'set-aside';

const ENDED_EARLY = 'a run was ended once it broke a bound for certain, so the figures cover only its start';

export function classifyCandidate(candidate: Candidate, best: Candidate | undefined): Standing {
  if (candidate.setAside) return 'set-aside';
  if (candidate === best) return 'best';
  if (totalViolation(candidate.excesses()) > 0) return 'out-of-bounds';
  return candidate.violation() > 0 ? 'too-near-a-bound' : 'within-bounds';
}

export function candidatesTable(
  { axes, constraints, objective }: Problem,
  { candidates, best, result }: Tuning,
): string {
  const stated = constraints.filter(({ implied }) => !implied);
  const paths = axes.map(({ path }) => path);
  const head = ['candidate', ...paths, 'standing', 'runs', 'objective', ...stated.map(columnName)];
  const rows = candidates.map((candidate, index) => [
    index + 1,
    ...Object.values(candidate.settings).map(tableValue),
    classifyCandidate(candidate, result.feasible ? best : undefined),
    candidate.trials.length * candidate.cells.length,
    tidy(estimateMean(objectiveValues(objective, candidate))?.value),
    ...stated.map((each) => tidy(estimateStatistic(each, candidate.valuesOf(each))?.value)),
    candidate.setAside ?? (candidate.hasTripped ? ENDED_EARLY : undefined),
  ]);
  return csvText([[...head, 'reason'], ...rows]);
}

function columnName({ metric, over, point, class: name }: Constraint): string {
  const places = [name && `class "${name}"`, describePoint(point, {})].filter(Boolean);
  return `${over} ${metric}${places.length > 0 ? ` (${places.join(', ')})` : ''}`;
}
