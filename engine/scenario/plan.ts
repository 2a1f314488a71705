// From a scenario as written to the cells that are run: one for each sweep point and arm.

import * as z from 'zod';
import { check, type Locate } from '../../lib/input/check.ts';
import { InputError } from '../../lib/input/errors.ts';
import { CLIENT_MODELS } from '../../lib/stacks/models.ts';
import { type ProviderSettings, withConventions } from '../../mock-provider/settings.ts';
import type { ExperimentRecord } from '../results/manifest.ts';
import { type Point, tableValue } from '../results/point.ts';
import type { Premise } from '../results/premise.ts';
import { checkArm, checkFaultModels, checkMemory } from './arm-checks.ts';
import { baselineOf } from './baseline.ts';
import { checkWarmup, classesOf, type WorkClass, withDeadline } from './classes.ts';
import { checkClientKeys } from './client-keys.ts';
import { checkModel, withModelOptions } from './client-model.ts';
import { count, LIMITS } from './limits.ts';
import { type Loader, NO_FILES } from './loader.ts';
import { type Setting, valueAt } from './paths.ts';
import { type NamedProvider, providersOf } from './providers.ts';
import { checkReferences, withoutOrphans } from './references.ts';
import { listPremises } from './rests-on.ts';
import { type Arm, type Scenario, scenarioSchema } from './schema.ts';
import { applySetting, locateSettings } from './settings.ts';
import type { Source } from './source.ts';
import { atPoint, locateSweep, sweepPoints } from './sweep.ts';
import { hasEnvelope, usualFigures } from './usual-figures.ts';

const sweepOnly = z.object({ sweep: scenarioSchema.shape.sweep });

/** All that a run needs. It is plain data, so it can be sent to a worker thread. */
export interface Cell
  extends Pick<Scenario, 'seed' | 'horizon' | 'warmup' | 'slo' | 'service' | 'network' | 'crashes'> {
  experiment: string;
  point: Point;
  armName: string;
  /** The name of the arm that this one is compared with. */
  baseline: string;
  arm: Arm;
  providers: NamedProvider[];
  /** The first provider's, which takes every call that has no route. */
  provider: ProviderSettings;
  classes: WorkClass[];
  clients: number;
  /** Whether the experiment writes `pending.csv` and `items.csv`, which say where each job is. */
  tracksWork: boolean;
  directory: string;
}

export interface Overrides {
  runs?: number;
  seed?: number;
  settings?: Setting[];
}

export interface Plan {
  name: string;
  source: Source;
  overrides: Overrides;
  scenario: Scenario;
  /** The scenario as it would be written with every default, which the manifest keeps. */
  resolved: Record<string, unknown>;
  cells: Cell[];
  restsOn: Premise[];
  inputs: Record<string, string>;
}

export async function planOf(
  written: Source,
  overrides: Overrides = {},
  loader: Loader = NO_FILES,
): Promise<Plan> {
  const source = await withModelOptions(written, loader);
  const { settings = [], runs, seed } = overrides;
  const locate = locateSettings(source.locate, settings);
  const raw = settings.reduce(applySetting, { name: source.defaultName, ...source.raw });
  const points = sweepPoints(check(sweepOnly, raw, locate).sweep, locate);
  const counts = { ...(runs !== undefined && { runs }), ...(seed !== undefined && { seed }) };
  const scenario = scenarioOf({ ...raw, ...counts }, points, locate, settings.length > 0);

  const name = scenario.name ?? source.defaultName;
  const tracksWork = hasEnvelope(scenario) || scenario.figures.some(({ form }) => form === 'backlog');
  const cells: Cell[] = [];
  const variants: Scenario[] = [];
  for (const spelled of points) {
    const point = Object.fromEntries(
      Object.entries(spelled).map(([path, value]) => [path, tableValue(value)]),
    );
    const locateHere = locateSweep(locate, spelled);
    const rawHere = atPoint({ ...raw, ...counts, sweep: {}, claims: [], expect: [] }, spelled, locate);
    const here = check(scenarioSchema, rawHere, locateHere);
    variants.push(here);
    const classes = await classesOf(here.workload, loader, locateHere);
    checkWarmup(here, classes, locateHere);
    for (const [armName, arm] of Object.entries(here.arms)) {
      // A run's clients always hold the right key; the setting is for `serve`.
      const providers = providersOf(rawHere, locateHere, armName).map((each) => ({
        ...each,
        dialect: CLIENT_MODELS.get(arm.client)?.dialect ?? each.dialect,
        settings: { ...each.settings, apiKey: undefined },
      }));
      const locateArm: Locate = (path) => locateHere(['arms', armName, ...path]);
      checkArm(arm, providers, classes, locateArm);
      checkMemory(arm, providers, classes, arm.provider?.batching ? locateArm : locateHere);
      checkFaultModels(Object.values(here.arms), providers, locateHere);
      checkClientKeys(arm, here.service, locateArm);
      const providerNames = providers.map(({ name }) => name);
      checkModel(arm, providerNames, locateArm);
      await loader.checkClient(arm, locateArm, providerNames);
      cells.push({
        experiment: name,
        point,
        armName,
        baseline: baselineOf(scenario),
        arm,
        providers,
        provider: (providers[0] as NamedProvider).settings,
        classes: classes.map((each) => withDeadline(each, arm.cancelAfter)),
        clients: arm.clients ?? here.workload.clients,
        tracksWork,
        directory: source.directory,
        seed: scenario.seed,
        horizon: here.horizon,
        warmup: here.warmup,
        slo: here.slo,
        service: here.service,
        network: here.network,
        crashes: here.crashes,
      });
    }
  }
  return {
    name,
    source,
    overrides,
    scenario,
    resolved: resolve(scenario),
    cells,
    restsOn: listPremises(scenario.restsOn ?? [], variants, cells),
    inputs: loader.hashes(),
  };
}

/** The provider's limits in each cell, as the manifest keeps them. */
export function limitsOf({ cells }: Plan): ExperimentRecord['limits'] {
  return cells.map(({ point, armName, provider: { concurrency, limits } }) => ({
    point,
    arm: armName,
    concurrency: concurrency === 'unlimited' ? undefined : concurrency,
    rpm: limits?.rpm,
    tpm: limits?.tpm,
  }));
}

function scenarioOf(raw: Source['raw'], points: Point[], locate: Locate, wasSet: boolean): Scenario {
  const [first = {}] = points;
  // A required key may appear only in the sweep, so the first sweep point fills in what the file lacks. It
  // overwrites nothing, so that a wrong value in the file is reported even where the sweep would replace it.
  const missing = Object.fromEntries(
    Object.entries(first).filter(([path]) => valueAt(raw, path) === undefined),
  );
  const written =
    scenarioSchema.safeParse(raw).data ??
    check(scenarioSchema, atPoint(raw, missing, locate), locateSweep(locate, missing));
  const scenario = wasSet ? withoutOrphans(written) : written;
  checkReferences(scenario, locate, wasSet);

  const total = points.length * Object.keys(scenario.arms).length * scenario.runs;
  if (total > LIMITS.totalRuns) {
    throw new InputError(
      `${locate([])}: sweep points × arms × runs is ${count(total)}; the limit is ${count(LIMITS.totalRuns)}`,
    );
  }
  if (scenario.figures.length === 0) scenario.figures = usualFigures(scenario);
  if (scenario.service === 'versioned-row') {
    const hasChatKeys = Object.values(scenario.arms).some(
      ({ client, provider }) => client !== 'builtin' || provider,
    );
    if (hasChatKeys || scenario.providers || atPoint(raw, first, locate).provider)
      throw new InputError(
        `${locate(['service'])}: the versioned row takes no provider keys and no other client`,
      );
    scenario.virtualOnly ??= {
      en: 'the versioned row exists only in the simulation',
      ar: 'الصف ذو الإصدارات لا يوجد إلا في المحاكاة',
    };
  }
  return scenario;
}

/** The scenario as it would be written, without API keys, `survive`, `tune`, `controls` or `$schema`, which is a path on one machine. */
export function resolve(scenario: Scenario): Record<string, unknown> {
  const text = JSON.stringify(
    z.encode(scenarioSchema, {
      ...scenario,
      provider: commonProviderOf(scenario),
      $schema: undefined,
      survive: undefined,
      tune: undefined,
      controls: undefined,
    }),
    (key, value) => (key === 'apiKey' && typeof value === 'string' ? undefined : value),
  );
  return JSON.parse(text);
}

/** `provider` with every default, unless a `like` somewhere sets some of them, which they would then override. */
function commonProviderOf({ provider, providers = {}, arms, sweep }: Scenario): Scenario['provider'] {
  const blocks = [provider, ...Object.values(providers), ...Object.values(arms).map((arm) => arm.provider)];
  const hasLike =
    blocks.some((block) => block?.like) || Object.keys(sweep).some((path) => path.endsWith('.like'));
  return hasLike ? provider : withConventions(provider);
}
