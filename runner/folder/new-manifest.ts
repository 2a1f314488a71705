import { arch, availableParallelism, cpus, platform } from 'node:os';
import { relative, sep } from 'node:path';
import { planWarnings } from '../../engine/judge/plan-warnings.ts';
import { changesBetween, describeChange } from '../../engine/results/differences.ts';
import { type ExperimentRecord, FORMAT_VERSION, type Manifest } from '../../engine/results/manifest.ts';
import { limitsOf, type Plan } from '../../engine/scenario/plan.ts';
import { PACKAGE } from '../package.ts';

export type ClockChoice = Pick<Manifest, 'clock' | 'realRuns' | 'realUnderMs'>;
export const USUAL_CLOCKS: ClockChoice = { clock: 'virtual', realRuns: 3, realUnderMs: 15_000 };

/** The manifest of a folder in which nothing has run yet. */
export function manifestOf(dir: string, plans: Plan[], choice: ClockChoice): Manifest {
  return {
    formatVersion: FORMAT_VERSION,
    package: { name: PACKAGE.name, version: PACKAGE.version },
    node: process.version,
    machine: {
      platform: platform(),
      arch: arch(),
      cpu: cpus()[0]?.model ?? 'unknown',
      cores: availableParallelism(),
    },
    seed: plans[0]?.scenario.seed ?? 1,
    clock: choice.clock,
    realRuns: choice.realRuns,
    realUnderMs: choice.realUnderMs,
    finished: false,
    experiments: plans.map((plan) => recordOf(dir, plan, choice)),
  };
}

function recordOf(dir: string, plan: Plan, choice: ClockChoice): ExperimentRecord {
  const { file, directory } = plan.source;
  return {
    name: plan.name,
    status: 'waiting',
    source: file ? { file, directory: relative(dir, directory).replaceAll(sep, '/') } : undefined,
    arguments: argumentsOf(plan, choice),
    inputs: plan.inputs,
    limits: limitsOf(plan),
    warnings: planWarnings(plan),
    restsOn: plan.restsOn.length > 0 ? plan.restsOn : undefined,
    scenario: plan.resolved as ExperimentRecord['scenario'],
  };
}

function argumentsOf({ name, source, overrides, scenario }: Plan, choice: ClockChoice): string[] {
  const settings = (overrides.settings ?? []).filter(({ text }) => !text.includes('apiKey'));
  return [
    source.file ?? name,
    ...['--runs', String(scenario.runs), '--seed', String(scenario.seed)],
    ...(choice.clock === USUAL_CLOCKS.clock ? [] : ['--clock', choice.clock]),
    ...(choice.realRuns === USUAL_CLOCKS.realRuns ? [] : ['--real-runs', String(choice.realRuns)]),
    ...(choice.realUnderMs === USUAL_CLOCKS.realUnderMs ? [] : ['--real-under', `${choice.realUnderMs}ms`]),
    ...settings.flatMap(({ text }) => ['--set', text]),
  ];
}

/** Whatever would make the runs still to come differ from those already made. */
export function obstaclesToResuming(earlier: Manifest, wanted: Manifest): string[] {
  const settingsOf = (manifest: Manifest): object => ({
    experiments: manifest.experiments.map(({ name }) => name).join(', '),
    '--clock': manifest.clock,
    '--real-runs': manifest.realRuns,
    '--real-under': `${manifest.realUnderMs}ms`,
    "tidegauge's version": manifest.package.version,
  });
  const obstacles = changesBetween(settingsOf(earlier), settingsOf(wanted)).map(describeChange);
  for (const { name, scenario, inputs } of wanted.experiments) {
    const before = earlier.experiments.find((experiment) => experiment.name === name);
    if (!before) continue;
    const order = (of: typeof scenario): object => ({
      'the order of the arms': Object.keys(of.arms).join(', '),
      'the order of the sweeps': Object.keys(of.sweep).join(', '),
    });
    const changes = changesBetween(before.scenario, scenario);
    if (changes.length === 0) changes.push(...changesBetween(order(before.scenario), order(scenario)));
    obstacles.push(...changes.map((change) => `${name}: ${describeChange(change)}`));
    for (const [input, hash] of Object.entries(inputs)) {
      const earlierHash = before.inputs[input];
      if (earlierHash && earlierHash !== hash) obstacles.push(`${name}: the content of ${input} has changed`);
      // An SDK's name holds its version, so an upgrade shows as a new input to the same scenario.
      if (!earlierHash && changes.length === 0)
        obstacles.push(`${name}: its runs were not made with ${input}`);
    }
  }
  return obstacles;
}
