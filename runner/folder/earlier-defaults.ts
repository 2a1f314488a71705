// A stored scenario leaves some keys unsaid, and their defaults have changed since formats 1 and 2.

import type { ExperimentRecord, Manifest } from '../../engine/results/manifest.ts';
import { isModule } from '../../engine/scenario/client-shape.ts';
import { type Expectation, judgedStatistic } from '../../engine/scenario/expectation.ts';
import { isBranch } from '../../lib/input/values.ts';

type StoredScenario = ExperimentRecord['scenario'];

/** Spells out the defaults under which an earlier folder was made, so that it is judged and replayed as it was. */
export function withEarlierDefaults(manifest: Manifest): Manifest {
  if (manifest.formatVersion >= 3) return manifest;
  const experiments = manifest.experiments.map((record) => ({
    ...record,
    scenario: withSharedModules(withMedians(record.scenario)),
  }));
  return { ...manifest, experiments };
}

/** Every expectation was on the median unless it said otherwise. */
function withMedians(scenario: StoredScenario): StoredScenario {
  if (!Array.isArray(scenario.expect)) return scenario;
  const expect = scenario.expect.map((each) =>
    isBranch(each) && judgedStatistic(each as Expectation) === 'mean' ? { over: 'median', ...each } : each,
  );
  return { ...scenario, expect };
}

/** All clients shared one copy of a module, which also outlived a crash. */
function withSharedModules(scenario: StoredScenario): StoredScenario {
  const { workload, crashes, sweep } = scenario;
  const mayHaveCopies =
    Object(workload).clients > 1 ||
    Object(crashes).length > 0 ||
    Object.keys(sweep).some((path) => path.endsWith('.clients'));
  const arms = Object.entries(scenario.arms).map(([name, arm]) => {
    const isShared = isModule(String(arm.client)) && (mayHaveCopies || Number(arm.clients) > 1);
    return [name, isShared ? { isolate: false, ...arm } : arm];
  });
  return { ...scenario, arms: Object.fromEntries(arms) };
}
