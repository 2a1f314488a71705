import { resolve } from 'node:path';
import type { Loader } from '../../engine/scenario/loader.ts';
import { type Overrides, type Plan, planOf } from '../../engine/scenario/plan.ts';
import type { Source } from '../../engine/scenario/source.ts';
import { ClientChecks, type Rehearse } from '../clients/choice.ts';
import { traceLoader } from '../logs/traces.ts';
import { readConfig } from './read.ts';

/** A scenario's plan, with its traces read and its clients tried. */
export function loadPlan(source: Source, overrides?: Overrides, rehearse?: Rehearse): Promise<Plan> {
  const directory = resolve(source.directory);
  return planOf({ ...source, directory }, overrides, fileLoader(directory, rehearse));
}

/** Loads each trace and client once, however many plans it serves. */
export function fileLoader(directory: string, rehearse?: Rehearse): Loader {
  const traceHashes = {};
  const clients = new ClientChecks(directory, rehearse);
  return {
    trace: traceLoader(directory, traceHashes),
    config: (file) => readConfig(resolve(directory, file)),
    checkClient: (arm, locate, providers) => clients.check(arm, locate, providers),
    hashes: () => ({ ...traceHashes, ...clients.hashes }),
  };
}
