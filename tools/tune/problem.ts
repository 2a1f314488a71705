// Turns a scenario's `tune` block into a search problem, and refuses a faulty block before any run.

import { METRIC_NAMES } from '../../engine/results/metrics.ts';
import type { Point, SweptValue } from '../../engine/results/point.ts';
import { clocksOf } from '../../engine/scenario/client-shape.ts';
import type { Loader } from '../../engine/scenario/loader.ts';
import { overlaps, valueAt } from '../../engine/scenario/paths.ts';
import { type Overrides, type Plan, planOf } from '../../engine/scenario/plan.ts';
import { applySetting, locateSettings } from '../../engine/scenario/settings.ts';
import type { Source } from '../../engine/scenario/source.ts';
import { requiredLevels } from '../../engine/scenario/survive.ts';
import { atPoint, locateSweep, PARAMETERS } from '../../engine/scenario/sweep.ts';
import { type ChoicesOrRange, type TuneBlock, tuneBlock } from '../../engine/scenario/tune.ts';
import { check } from '../../lib/input/check.ts';
import { InputError, suggest } from '../../lib/input/errors.ts';
import type { Constraint } from '../search/constraints.ts';
import { boundsErrors, buildConstraints } from '../search/implied.ts';
import { withArmAlone } from '../search/one-arm.ts';
import { troublePoint } from '../search/survive.ts';
import type { Testbed } from '../search/testbed.ts';
import { buildTarget, type Target } from '../stress/target.ts';
import { type Axis, buildAxis, parseAmount } from './axis.ts';
import { isMetric, type Objective } from './objective.ts';
import { rangeAround, usualRanges } from './usual-ranges.ts';

/** A policy that gives up on its jobs does badly on these objectives, so they need no bound on errors. */
const OBJECTIVES_THAT_COUNT_ERRORS = ['minimize error_rate', 'maximize goodput', 'maximize completed'];
/** These metrics get worse when users are kept waiting. */
const WAIT_METRICS = /^(latency_|first_visible_|goodput$|completed$)/;

export interface Problem extends Testbed {
  arm: string;
  /** These are the scenario's ranges or, if it states none and so `isVaryChosen`, the usual ones. */
  vary: Record<string, ChoicesOrRange>;
  isVaryChosen: boolean;
  axes: Axis[];
  objective: Objective;
  /** Gives the scenario as it would be written with these values. */
  rawWith(settings: Point): Source['raw'];
  /** Gives the arm with these values, to be put under trouble. */
  targetWith(settings: Point): Promise<Target>;
}

export async function buildProblem(source: Source, overrides: Overrides, loader: Loader): Promise<Problem> {
  const whole = await planOf(source, overrides, loader);
  const written = whole.source;
  const { settings = [] } = overrides;
  const locate = locateSettings(written.locate, settings);
  const raw = settings.reduce(applySetting, written.raw);
  const block = check(tuneBlock, raw.tune ?? {}, (path) => locate(['tune', ...path]));
  const refuse = (path: string[], reason: string): never => {
    throw new InputError(`${locate(['tune', ...path])}: ${reason}`);
  };

  const arms = Object.keys(whole.scenario.arms);
  const arm = block.arm ?? (arms.at(-1) as string);
  if (!arms.includes(arm)) refuse(['arm'], `there is no arm "${arm}".${suggest(arm, arms)}`);
  const alone = withArmAlone({ name: whole.name, ...raw, seed: whole.scenario.seed }, arm);
  const rawWith = (values: Point): Source['raw'] => atPoint(alone, values, locate, ['tune', 'vary']);
  // An error on a varied path points to the `vary` block, since the file's own value there was accepted.
  const calmPlanWith = async (values: Point): Promise<Plan> => {
    const locateVaried = locateSweep(locate, values, ['tune', 'vary']);
    return planOf({ ...written, raw: rawWith(values), locate: locateVaried }, {}, loader);
  };
  const targetWith = async (values: Point): Promise<Target> =>
    buildTarget(await calmPlanWith(values), loader);
  const planWith = async (values: Point): Promise<Plan> =>
    withTroubledCells(await calmPlanWith(values), loader);

  const own = await planWith({});
  if (own.scenario.survive && own.scenario.expect.length === 0)
    throw new InputError(
      `${locate(['survive'])}: needs expectations for "${arm}", which say what it is to survive`,
    );
  if (!own.cells.every((cell) => clocksOf(cell.arm.client).includes('virtual'))) {
    refuse(['arm'], `"${arm}" runs on the real clock only, and a search needs the virtual one`);
  }
  const objective = readObjective(block, refuse);
  const vary = block.vary ?? chosenRanges(own, arm, objective);
  if (Object.keys(vary).length === 0) {
    refuse([], `there is nothing to vary. Give "${arm}" a policy, or list paths under vary.`);
  }
  const axes: Axis[] = [];
  for (const [path, values] of Object.entries(vary)) {
    const obstacle = obstacleToVarying(path, whole, arm);
    if (obstacle) refuse(['vary', path], obstacle);
    const attempt = (value: SweptValue): Promise<unknown> => planWith({ [path]: value });
    const isWhole = await takesWholeNumbers(path, values, attempt);
    const key = { path, own: valueAt(own.resolved, path), isWhole };
    const axis = buildAxis(key, values, locate(['tune', 'vary', path]));
    await requireAValidValue(axis, attempt);
    axes.push(axis);
  }

  const constraints = buildConstraints(own, { paths: Object.keys(vary), objective: objective.name });
  const obstacle = obstacleToObjective(objective, axes, own, constraints);
  if (obstacle) refuse([objective.goal], obstacle);
  return {
    own,
    arm,
    vary,
    isVaryChosen: !block.vary,
    axes,
    objective,
    constraints,
    rawWith,
    planWith,
    targetWith,
  };
}

/** Adds each cell again for each trouble that the scenario must survive. */
async function withTroubledCells(plan: Plan, loader: Loader): Promise<Plan> {
  const cells = [...plan.cells];
  for (const [trouble, level] of Object.entries(requiredLevels(plan.scenario.survive))) {
    const troubled = await buildTarget(plan, loader).planWith({ [trouble]: level });
    cells.push(
      ...troubled.cells.map((cell) => ({ ...cell, point: troublePoint(cell.point, trouble, level) })),
    );
  }
  return { ...plan, cells };
}

/** Gives the file's own value at a path. A workload that is not scaled has a scale of 1. */
export function ownValueAt({ resolved }: Plan, path: string): unknown {
  return valueAt(resolved, path) ?? (path === 'workload.scale' ? 1 : undefined);
}

function readObjective(
  { minimize, maximize }: TuneBlock,
  refuse: (path: string[], reason: string) => never,
): Objective {
  if (minimize !== undefined && maximize === undefined) return { goal: 'minimize', name: minimize };
  if (maximize !== undefined && minimize === undefined) return { goal: 'maximize', name: maximize };
  return refuse([], 'needs one objective, such as minimize: cost, or maximize: workload.scale');
}

function chosenRanges(own: Plan, arm: string, { name }: Objective): Problem['vary'] {
  const { resolved, scenario } = own;
  const objectiveRange = rangeAround(ownValueAt(own, name));
  const ranges = { ...usualRanges(resolved, arm), ...(objectiveRange && { [name]: objectiveRange }) };
  return Object.fromEntries(Object.entries(ranges).filter(([path]) => !Object.hasOwn(scenario.sweep, path)));
}

function obstacleToVarying(path: string, { scenario }: Plan, arm: string): string | undefined {
  const [root = '', name = ''] = path.split('.');
  if (!PARAMETERS.includes(root)) return `this cannot be varied.${suggest(root, PARAMETERS)}`;
  if (path.endsWith('.apiKey')) return 'this cannot be varied';
  if (root === 'horizon') return 'this cannot be varied, since a run that is cut short leaves work out';
  if (root === 'arms' && !path.startsWith(`arms.${arm}.`)) {
    return Object.hasOwn(scenario.arms, name)
      ? `only "${arm}" is tuned. Set tune.arm to tune another.`
      : `there is no arm "${name}".${suggest(name, Object.keys(scenario.arms))}`;
  }
  const swept = Object.keys(scenario.sweep).find((each) => overlaps(each, path));
  return (
    swept && `${swept} is swept, so the constraints must hold at each of its values. Vary it or sweep it.`
  );
}

/**
 * Finds out whether a key takes only whole numbers, by seeing if the schema refuses a fraction. The schema
 * does not know a module's options, so their range is whole if both ends are and a whole number lies between
 * them.
 */
async function takesWholeNumbers(
  path: string,
  values: ChoicesOrRange,
  attempt: (value: number) => Promise<unknown>,
): Promise<boolean> {
  if (Array.isArray(values) || typeof values.min !== 'number') return false;
  const { min, max } = values;
  return attempt(Math.ceil(min) + 0.5).then(
    () => path.includes('.clientOptions.') && [min, max].every(Number.isInteger) && Number(max) > min + 1,
    (error) => error instanceof InputError && error.message.includes('whole number'),
  );
}

/**
 * Throws if none of five values along the axis is valid, as with a misspelt path. One valid value is enough,
 * since the others may become valid when other settings move.
 */
async function requireAValidValue(
  { values }: Axis,
  attempt: (value: SweptValue) => Promise<unknown>,
): Promise<void> {
  const sample = [0, 0.25, 0.5, 0.75, 1].map((share) => values[Math.round(share * (values.length - 1))]);
  await Promise.any([...new Set(sample as SweptValue[])].map(attempt)).catch(({ errors }: AggregateError) => {
    throw errors[0];
  });
}

function obstacleToObjective(
  { goal, name }: Objective,
  axes: Axis[],
  own: Plan,
  constraints: Constraint[],
): string | undefined {
  const axis = axes.find(({ path }) => path === name);
  if (!axis && !isMetric(name)) {
    const names = [...axes.map(({ path }) => path), ...METRIC_NAMES];
    return `"${name}" is neither a metric nor a varied path.${suggest(name, names)}`;
  }
  if (axis && !axis.values.every(parseAmount)) return `the values of ${name} are not all amounts`;
  const isPriced = own.cells.every(({ providers }) => providers.some(({ settings }) => settings.price));
  if (name === 'cost' && !isPriced) return 'cost needs provider.price; billed_tokens needs none';
  if (OBJECTIVES_THAT_COUNT_ERRORS.includes(`${goal} ${name}`)) return undefined;
  if (!boundsErrors(own, constraints))
    return 'a policy that gives up on its jobs would win. Bound the errors under expect, as in { metric: error_rate, max: 0.1%, over: mean }';
  const hasUsers = own.cells.some(({ classes }) => classes.some(({ users }) => users));
  if (hasUsers && ![name, ...constraints.map(({ metric }) => metric)].some((each) => WAIT_METRICS.test(each)))
    return 'a policy that keeps its users waiting would win, since they then send less. Bound a latency under expect, as in { metric: latency_p95_ms, max: 20s }';
  return undefined;
}
