// Draws the objective against one constraint, with a dot for each candidate and a line for the bound.

import { isDeepStrictEqual } from 'node:util';
import { formatValue } from '../../engine/results/format.ts';
import { counted } from '../../engine/results/phrase.ts';
import { axis } from '../../report/figures/chart/axis.ts';
import { type Composed, compose } from '../../report/figures/chart/chart.ts';
import { SHAPES } from '../../report/figures/chart/key.ts';
import { type Layer, panel, tooltip } from '../../report/figures/chart/panel.ts';
import { AXIS_GUTTER, plotWidth } from '../../report/figures/chart/size.ts';
import { ACCENT, GREY, TROUBLE } from '../../report/figures/chart/theme.ts';
import type { FigureSpec } from '../../report/figures/figures.ts';
import { capitalised, type Wording } from '../../report/wording/wording.ts';
import { asStated, type Constraint, relativeExcess } from '../search/constraints.ts';
import { estimateMean, estimateStatistic } from '../search/estimate.ts';
import { describeBound, nameBounded, nameConstraint } from '../search/names.ts';
import { parseAmount } from './axis.ts';
import { classifyCandidate } from './candidates-table.ts';
import { nameObjective, nameSettings, showSetting } from './names.ts';
import { isMetric, objectiveValues } from './objective.ts';
import type { Problem } from './problem.ts';
import type { Tuning } from './tune.ts';

const MOST_FIGURES = 12;
/** A far miss would flatten all that is near the bound, so it is drawn at this many times the bound. */
const FARTHEST = 4;
const BOUND = { label: 'The bound', colour: TROUBLE, dash: [6, 4] };
const BEST = { of: ['best'], colour: '#dd7209', shape: 'diamond', size: 260 };
const KEEPS = {
  of: ['within-bounds'],
  label: 'Keeps every bound',
  colour: ACCENT,
  shape: 'circle',
  size: 50,
};
const BREAKS = {
  of: ['out-of-bounds', 'too-near-a-bound'],
  label: 'Breaks a bound, or nearly',
  colour: GREY,
  shape: SHAPES.saltire,
  size: 50,
};

/** The constraint that stops a better objective comes first, even if the scenario does not state it. */
export function tradeOffs(words: Wording, problem: Problem, tuning: Tuning): FigureSpec[] {
  const { binds } = tuning.result;
  const isBinding = (each: Constraint): boolean => isDeepStrictEqual(asStated(each), binds);
  const { constraints } = problem;
  return [
    ...constraints.filter(isBinding),
    ...constraints.filter((each) => !each.implied && !isBinding(each)),
  ]
    .slice(0, MOST_FIGURES)
    .map((constraint, index) => ({ name: `trade-off-${index + 1}`, ...tradeOff(words, constraint, tuning) }));
}

function tradeOff(words: Wording, constraint: Constraint, { candidates, best, result }: Tuning): Composed {
  const { objective } = result;
  const { bound, side, unit } = constraint;
  const names = nameSettings(Object.keys(result.vary));
  const all = candidates.flatMap((candidate) => {
    const x = estimateMean(objectiveValues(objective, candidate))?.value;
    const y = estimateStatistic(constraint, candidate.valuesOf(constraint))?.value;
    if (x === undefined || y === undefined) return [];
    // A run that was ended early says only that it was far out, and only of the bound that it broke.
    if (candidate.hasTripped && relativeExcess(constraint, y) <= 0) return [];
    const settings = Object.entries(candidate.settings).map(
      ([path, value]) => `${names.get(path)}: ${showSetting(path, value)}`,
    );
    const tip = tooltip(
      ...settings,
      isMetric(objective.name) && `${nameObjective(objective)}: ${formatValue(x, objective.unit ?? 'count')}`,
      `${nameBounded(constraint)}: ${formatValue(y, unit)}`,
      candidate.hasTripped ? 'ended early' : counted(candidate.trials.length, 'run'),
    );
    return { x, y, tooltip: tip, standing: classifyCandidate(candidate, best) };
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
    title: objectiveTitle(result),
    mayBeLog: true,
    mayOmitZero: true,
  });
  const y = axis(words, {
    length: 280,
    values: [bound, ...dots.map((dot) => dot.y)],
    unit,
    title: capitalised(nameBounded(constraint)),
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
    title: `The ${nameConstraint(constraint)} must be ${describeBound(constraint)}`,
    caption: [
      'Each mark is a choice of settings that the search simulated. Those that it dropped early had fewer runs.',
      ...(isCut ? [`Values above ${formatValue(top, unit)} are drawn at the top.`] : []),
    ],
    description: [`${dots.length} candidates, and the bound of ${formatValue(bound, unit)}.`],
    key: [...kinds.toReversed(), BOUND],
    gutter: AXIS_GUTTER,
    rows: [panel(words, { x, y, layers: [rule, ...layers] })],
  });
}

/** `Token limit (tokens a minute)`. */
function objectiveTitle({ objective }: Tuning['result']): string {
  const unit = isMetric(objective.name) ? '' : showSetting(objective.name, 2).replace(/^2 ?/, '');
  return capitalised(`${nameObjective(objective)} ${unit && `(${unit})`}`).trimEnd();
}
