import { evaluate } from '../../engine/evaluate.ts';
import { groupRows, medianByWall } from '../../engine/results/groups.ts';
import { isSamePoint } from '../../engine/results/point.ts';
import { sourceOf } from '../../engine/scenario/source.ts';
import { findSource } from '../../runner/scenario/find.ts';
import { loadPlan } from '../../runner/scenario/load.ts';
import { runOnClock } from '../../runner/stages/choose.ts';
import { experimentOf, figureSpecs, Wording } from '../figures/figures.ts';
import { textWidth } from '../render/typeset.ts';

/** Runs a scenario in memory: a built-in one by its name, or an object. */
export async function evaluated(scenario, overrides = {}) {
  const source =
    typeof scenario === 'string' ? await findSource(scenario) : sourceOf(scenario, scenario.name);
  const plan = await loadPlan(source, overrides);
  const made = [];
  const evaluation = await evaluate(plan, async (runs) => {
    for (const id of runs) made.push(await record(id));
    return made.map(({ result }) => result);
  });
  const groups = groupRows(made);
  const medians = groups.map(({ point, rows }) => {
    const baseline = groups.find((group) => isSamePoint(group.point, point));
    const { run } = medianByWall(baseline.rows, ({ result }) => result.metrics);
    return rows.find((row) => row.run === run);
  });
  return experimentOf(plan, evaluation, {
    attempts: medians.flatMap(({ attempts }) => attempts),
    pending: medians.flatMap(({ pending }) => pending),
  });
}

async function record({ cell, clock, run }) {
  const key = { arm: cell.armName, clock, point: cell.point, run };
  const [attempts, pending] = [[], []];
  const recorder = {
    attempt: (row) => attempts.push(Object.assign(row, key)),
    work: (rows) => pending.push(...rows.map((row) => ({ ...row, ...key }))),
  };
  return { ...key, attempts, pending, result: await runOnClock(cell, clock, run, { recorder }) };
}

export async function evaluateAll(scenarios, overrides = {}) {
  const experiments = [];
  for (const scenario of scenarios) experiments.push(await evaluated(scenario, overrides));
  return experiments;
}

/** Every figure, by `experiment/figure`, composed but not drawn. */
export async function figuresOf(experiments, language = 'en', size = 'page', theme = 'light') {
  const figures = {};
  for (const experiment of experiments) {
    for await (const figure of figureSpecs(experiment, new Wording(language, textWidth, size), theme)) {
      figures[`${experiment.record.name}/${figure.name}`] = figure;
    }
  }
  return figures;
}

/** The layers of a specification that draw one type of mark. */
export function layersOf(spec, type) {
  const parts = spec.vconcat ?? spec.hconcat ?? spec.layer;
  if (parts) return parts.flatMap((part) => layersOf(part, type));
  return spec.mark.type === type ? [{ ...spec.mark, rows: spec.data.values }] : [];
}
