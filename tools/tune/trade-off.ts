// Draws the objective against one constraint, with a dot for each candidate and a line for the bound.

import { formatValue } from '../../engine/results/format.ts';
import { describePoint } from '../../engine/results/point.ts';
import { axis } from '../../report/figures/chart/axis.ts';
import { type Composed, compose } from '../../report/figures/chart/chart.ts';
import { SHAPES } from '../../report/figures/chart/key.ts';
import { type Layer, panel } from '../../report/figures/chart/panel.ts';
import { AXIS_GUTTER, plotWidth } from '../../report/figures/chart/size.ts';
import type { Wording } from '../../report/wording/wording.ts';
import { parseAmount } from './axis.ts';
import { classifyCandidate } from './candidates-table.ts';
import type { Constraint } from './constraints.ts';
import { objectiveValues } from './objective.ts';
import type { Problem } from './problem.ts';
import { estimateMean, estimateStatistic } from './result.ts';
import type { Tuning } from './tune.ts';
import { nameConstraint } from './words.ts';

const MOST_FIGURES = 12;
/** A far miss would flatten all that is near the bound, so it is drawn at this many times the bound. */
const FARTHEST = 4;
const BOUND = { label: 'The bound', colour: '#b3261e', dash: [6, 4] };
const BEST = { of: ['best'], colour: '#d55e00', shape: 'diamond', size: 260 };
const KEEPS = {
  of: ['within-bounds'],
  label: 'Keeps them all',
  colour: '#0072b2',
  shape: 'circle',
  size: 50,
};
const BREAKS = {
  of: ['out-of-bounds', 'too-near-a-bound'],
  label: 'Breaks a constraint, or nearly',
  colour: '#8b939e',
  shape: SHAPES.saltire,
  size: 50,
};

export function tradeOffs(words: Wording, problem: Problem, tuning: Tuning): Composed[] {
  const stated = problem.constraints.filter(({ implied }) => !implied);
  return stated.slice(0, MOST_FIGURES).map((constraint) => tradeOff(words, constraint, tuning));
}

function tradeOff(words: Wording, constraint: Constraint, { candidates, best, result }: Tuning): Composed {
  const { objective } = result;
  const { bound, side, unit } = constraint;
  const all = candidates.flatMap((candidate) => {
    const x = estimateMean(objectiveValues(objective, candidate))?.value;
    const y = estimateStatistic(constraint, candidate.valuesOf(constraint))?.value;
    const tooltip = describePoint(candidate.settings, {});
    return x === undefined || y === undefined
      ? []
      : { x, y, tooltip, standing: classifyCandidate(candidate, best) };
  });
  const bestValue = all.find(({ standing }) => standing === 'best')?.y ?? 0;
  const top =
    side === 'max' && bound > 0 ? Math.max(FARTHEST * bound, 1.5 * bestValue) : Number.POSITIVE_INFINITY;
  const dots = all.map((dot) => ({ ...dot, y: Math.min(dot.y, top) }));
  const isTime = parseAmount(result.best[objective.name])?.unit === 'ms';
  const x = axis(words, {
    length: plotWidth(words.frame, AXIS_GUTTER),
    values: dots.map((dot) => dot.x),
    unit: objective.unit ?? (isTime ? 'ms' : 'number'),
    title: objective.name,
    mayBeLog: true,
    mayOmitZero: true,
  });
  const y = axis(words, {
    length: 280,
    values: [bound, ...dots.map((dot) => dot.y)],
    unit,
    title: constraint.metric,
    upright: true,
  });
  const kinds = [BREAKS, KEEPS, { ...BEST, label: result.feasible ? 'Best' : 'Nearest' }];
  const layers = kinds.map(
    ({ of, colour, shape, size }): Layer => ({
      mark: { type: 'point', color: colour, shape, size },
      data: dots.filter(({ standing }) => of.includes(standing)).map(({ standing: _, ...dot }) => dot),
    }),
  );
  const rule: Layer = {
    mark: { type: 'rule', color: BOUND.colour, strokeDash: BOUND.dash },
    data: [{ x: x.start, x2: x.end, y: bound }],
  };
  const isCut = all.some((dot) => dot.y > top);
  return compose(words, {
    title: `Each candidate's ${nameConstraint(constraint)} against ${objective.name}`,
    caption: [
      "Simulated on the search's own seeds, with fewer runs for the candidates that were dropped early.",
      ...(isCut ? [`Values above ${formatValue(top, unit)} are drawn there.`] : []),
    ],
    description: [`${dots.length} candidates, and the bound of ${formatValue(bound, unit)}.`],
    key: [...kinds.toReversed(), BOUND],
    gutter: AXIS_GUTTER,
    rows: [panel(words, { x, y, layers: [rule, ...layers] })],
  });
}
