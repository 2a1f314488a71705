import { serialExecutor } from '../../../engine/executor.ts';
import type { Point } from '../../../engine/results/point.ts';
import { virtualStage } from '../../../engine/run/stage.ts';
import type { ScenarioInput } from '../../../engine/scenario/schema.ts';
import { sourceOf } from '../../../engine/scenario/source.ts';
import { sweepPoints } from '../../../engine/scenario/sweep.ts';
import { Streams } from '../../../lib/time/random.ts';
import { NODE_LOOP } from '../../../runner/stages/node-loop.ts';
import { Budget } from '../../../tools/search/budget.ts';
import { relativeExcess } from '../../../tools/search/constraints.ts';
import { computeStatistic } from '../../../tools/search/forecast.ts';
import { Sample } from '../../../tools/search/sample.ts';
import { loadProblem } from '../../../tools/tune/load.ts';
import { isMetric, meanLoss } from '../../../tools/tune/objective.ts';
import type { Problem } from '../../../tools/tune/problem.ts';
import { tune } from '../../../tools/tune/tune.ts';
import type { Reading, Result, Setup } from '../tools/benchmark.ts';
import { SEARCH_PROBLEMS } from '../tools/search-problems.ts';

const RUNS = 20;
/** Of `RUNS` runs each, on a seed that no search sees. */
const FURTHER = { sets: 20, seed: 77_777 };
const NEAR = 0.02;
const execute = serialExecutor(virtualStage(NODE_LOOP));

export default async function search({ rounds = 10 }: Setup): Promise<Result> {
  const readings: Reading[] = [];
  for (const [name, scenario] of Object.entries(SEARCH_PROBLEMS))
    readings.push(...(await measure(name, scenario, rounds)));
  return {
    work: `\`tune\` on ${rounds} seeds, with a tenth of the runs of a full grid at ${RUNS} runs a candidate`,
    readings,
  };
}

async function measure(name: string, scenario: ScenarioInput, seeds: number): Promise<Reading[]> {
  const problemAt = (seed: number): Promise<Problem> =>
    loadProblem(sourceOf({ ...scenario, runs: RUNS, seed }, name));
  const reference = await problemAt(0);
  const choices = Object.fromEntries(reference.axes.map(({ path, values }) => [path, values]));
  const grid = sweepPoints(choices, reference.own.source.locate);
  const known = new Map<string, Sample>();
  async function further(settings: Point): Promise<Sample> {
    const sample = known.get(JSON.stringify(settings)) ?? new Sample(reference, settings, FURTHER.seed);
    known.set(JSON.stringify(settings), sample);
    await unlimited(reference).extend([sample], FURTHER.sets * RUNS);
    return sample;
  }
  const ofGrid = await further(await bestOf(reference, grid));
  const loss = (sample: Sample): number => meanLoss(reference.objective, sample);
  const regretOf = (sample: Sample): number => (loss(sample) - loss(ofGrid)) / Math.abs(loss(ofGrid));

  const [ours, random]: [Sample[], Sample[]] = [[], []];
  for (let seed = 1; seed <= seeds; seed++) {
    const problem = await problemAt(seed);
    ours.push(await further((await tune(problem, execute, (grid.length * RUNS) / 10)).result.best));
    const draw = Streams.fromSeed(seed).for('random search').random();
    const drawn = Array.from(
      { length: grid.length / 10 },
      () => grid[Math.floor(draw() * grid.length)] as Point,
    );
    random.push(await further(await bestOf(problem, drawn)));
  }
  const mean = (samples: Sample[], of: (sample: Sample) => number): number[] => [
    computeStatistic(samples.map(of), 'mean'),
  ];
  const holds = (sample: Sample): number => shareOfSetsMet(reference, sample);
  return [
    {
      label: `${name}: seeds within 2% of the grid's best`,
      unit: 'share',
      values: mean(ours, (each) => Number(regretOf(each) <= NEAR)),
      target: { min: 0.9 },
    },
    {
      label: "  mean shortfall from the grid's best",
      unit: 'share',
      values: mean(ours, regretOf),
      target: { max: mean(random, regretOf)[0] as number },
    },
    { label: '  the same for random search', unit: 'share', values: mean(random, regretOf) },
    {
      label: '  further sets of runs that meet the constraints',
      unit: 'share',
      values: mean(ours, holds),
      target: { min: 0.95 },
    },
    { label: "  the same for the grid's best", unit: 'share', values: [holds(ofGrid)] },
  ];
}

function unlimited(problem: Problem): Budget {
  return new Budget(problem, execute, Number.MAX_SAFE_INTEGER);
}

/** Every candidate that could win gets all its runs, and must keep the margin that the search asks of its own. */
async function bestOf(problem: Problem, candidates: Point[]): Promise<Point> {
  const { objective, own } = problem;
  const loss = (sample: Sample): number => meanLoss(objective, sample);
  const samples = candidates.map((settings) => new Sample(problem, settings, own.scenario.seed, RUNS));
  // A path's loss needs no run, so in this order the first candidate that is feasible wins.
  const isPath = !isMetric(objective.name);
  if (isPath) samples.sort((a, b) => loss(a) - loss(b));
  for (const sample of samples) {
    for (const trials of [1, RUNS]) await unlimited(problem).extend([sample], trials);
    if (isPath && sample.violation() === 0) return sample.settings;
  }
  return (samples.sort((a, b) => a.violation() - b.violation() || loss(a) - loss(b))[0] as Sample).settings;
}

function shareOfSetsMet({ constraints }: Problem, sample: Sample): number {
  const stated = constraints.filter(({ implied }) => !implied);
  const isMet = (set: number): boolean =>
    stated.every((constraint) => {
      const values = sample.valuesOf(constraint).slice(set * RUNS, (set + 1) * RUNS);
      const excesses = values.map((value) => relativeExcess(constraint, value));
      return computeStatistic(excesses, constraint.over) <= 0;
    });
  return Array.from({ length: FURTHER.sets }, (_, set) => isMet(set)).filter(Boolean).length / FURTHER.sets;
}
