// From a scenario as written to the cells that are run: one for each sweep point and arm.

import { z } from 'zod';
import { check, dotted, type Locate } from '../../../lib/input/check.ts';
import { InputError, suggest } from '../../../lib/input/errors.ts';
import { type Point, type Sweep, tableValue } from '../../../lib/results/point.ts';
import { type ProviderSettings, providerSettings } from '../../../mock-provider/settings.ts';
import { classesOf, Traces, type WorkClass } from './classes.ts';
import { count, LIMITS } from './limits.ts';
import { isBranch, merged, type Setting, valueAt, withValueAt } from './paths.ts';
import { checkReferences } from './references.ts';
import { type Arm, type Scenario, scenarioSchema } from './schema.ts';
import type { Source } from './source.ts';
import { hasEnvelope, usualFigures } from './usual-figures.ts';

const SWEEPABLE = ['provider', 'network', 'workload', 'crashes', 'arms', 'horizon'];

/** All that a run needs. It is plain data, so it can be sent to a worker thread. */
export interface Cell extends Pick<Scenario, 'seed' | 'horizon' | 'service' | 'network' | 'crashes'> {
  experiment: string;
  point: Point;
  armName: string;
  arm: Arm;
  provider: ProviderSettings;
  classes: WorkClass[];
  clients: number;
  /** Whether the experiment has the tables of where its work is. */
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
  inputs: Record<string, string>;
}

export async function planOf(source: Source, overrides: Overrides = {}): Promise<Plan> {
  const { settings = [], runs, seed } = overrides;
  const locate = locateSettings(source.locate, settings);
  const raw = settings.reduce(applySetting, { name: source.defaultName, ...source.raw });
  const scenario = check(
    scenarioSchema,
    { ...raw, ...(runs !== undefined && { runs }), ...(seed !== undefined && { seed }) },
    locate,
  );
  checkReferences(scenario, locate);
  if (scenario.figures.length === 0) scenario.figures = usualFigures(scenario);

  const name = scenario.name ?? source.defaultName;
  const traces = new Traces(source.directory);
  const cells: Cell[] = [];
  for (const spelled of sweepPoints(scenario, locate)) {
    const locateHere = locateSweep(locate, spelled);
    const rawHere = Object.entries(spelled).reduce(
      (branch, [path, value]) => withValueAt(branch, path, value, locate(['sweep', path])),
      { ...raw, sweep: {}, claims: [], expect: [] } as Source['raw'],
    );
    const here = check(scenarioSchema, rawHere, locateHere);
    const classes = await classesOf(here.workload, traces, locateHere(['workload']));
    for (const [armName, arm] of Object.entries(here.arms)) {
      const provider = check(providerSettings, merged(rawHere.provider ?? {}, arm.provider ?? {}), (path) =>
        locateHere(['arms', armName, 'provider', ...path]),
      );
      cells.push({
        experiment: name,
        point: Object.fromEntries(Object.entries(spelled).map(([path, value]) => [path, tableValue(value)])),
        armName,
        arm,
        // A run's clients always hold the right key; the setting is for `serve`.
        provider: { ...provider, apiKey: undefined },
        classes,
        clients: here.workload.clients,
        tracksWork: hasEnvelope(scenario),
        directory: source.directory,
        seed: scenario.seed,
        horizon: here.horizon,
        service: here.service,
        network: here.network,
        crashes: here.crashes,
      });
    }
  }
  return { name, source, overrides, scenario, resolved: resolve(scenario), cells, inputs: traces.hashes };
}

/** No key appears in any output. */
export function resolve(scenario: Scenario): Record<string, unknown> {
  const text = JSON.stringify(z.encode(scenarioSchema, scenario), (key, value) =>
    key === 'apiKey' && typeof value === 'string' ? undefined : value,
  );
  return JSON.parse(text);
}

/** A list of plain values makes a sweep, and any value replaces one. */
function applySetting(raw: Source['raw'], { path, value, text }: Setting): Source['raw'] {
  const sweep = isBranch(raw.sweep) ? raw.sweep : {};
  const isWordList = /\.(signal|preserve|gaps)$/.test(path) || Array.isArray(valueAt(raw, path));
  const isList = Array.isArray(value) && value.length > 0 && !value.some(isBranch) && !isWordList;
  if (isList || (Object.hasOwn(sweep, path) && !isBranch(value) && value !== null)) {
    return { ...raw, sweep: { ...sweep, [path]: [value].flat() } };
  }
  const others = Object.entries(sweep).filter(([swept]) => !`${swept}.`.startsWith(`${path}.`));
  return withValueAt(
    isBranch(raw.sweep) ? { ...raw, sweep: Object.fromEntries(others) } : raw,
    path,
    value,
    `--set ${text}`,
  );
}

function sweepPoints({ sweep, arms, runs }: Scenario, locate: Locate): Point[] {
  for (const [path, values] of Object.entries(sweep)) {
    const [root = ''] = path.split('.');
    const where = locate(['sweep', path]);
    if (!SWEEPABLE.includes(root) || path.endsWith('.apiKey')) {
      throw new InputError(
        `${where}: this cannot be swept.${SWEEPABLE.includes(root) ? '' : suggest(root, SWEEPABLE)}`,
      );
    }
    if (new Set(values.map((value) => String(tableValue(value)))).size < values.length) {
      throw new InputError(`${where}: has the same value twice`);
    }
  }
  const points = Object.values(sweep).reduce((product, values) => product * values.length, 1);
  if (points > LIMITS.sweepPoints) {
    throw new InputError(
      `${locate(['sweep'])}: makes ${count(points)} sweep points; the limit is ${count(LIMITS.sweepPoints)}`,
    );
  }
  const total = points * Object.keys(arms).length * runs;
  if (total > LIMITS.totalRuns) {
    throw new InputError(
      `${locate([])}: sweep points × arms × runs is ${count(total)}; the limit is ${count(LIMITS.totalRuns)}`,
    );
  }
  return combinations(sweep);
}

function combinations(sweep: Sweep): Point[] {
  return Object.entries(sweep).reduce<Point[]>(
    (points, [path, values]) =>
      points.flatMap((point) => values.map((value) => ({ ...point, [path]: value }))),
    [{}],
  );
}

function overlaps(a: string, b: string): boolean {
  return a !== '' && (`${a}.`.startsWith(`${b}.`) || `${b}.`.startsWith(`${a}.`));
}

/** Blames a `--set` for a problem on its path. */
function locateSettings(locate: Locate, settings: Setting[]): Locate {
  return (path) => {
    const place = dotted(path).replace(/^sweep\./, '');
    const setting = settings.findLast((each) => overlaps(place, each.path));
    return setting ? `--set ${setting.path}${place === setting.path ? '' : `: ${place}`}` : locate(path);
  };
}

/** Blames a sweep for a problem on its path. */
function locateSweep(locate: Locate, point: Point): Locate {
  return (path) => {
    const swept = Object.keys(point).find((each) => overlaps(dotted(path), each));
    return locate(swept ? ['sweep', swept] : path);
  };
}
