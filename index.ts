// The library. A program that wants only the client does not wait for the mock or the engine to load.
// `npm run types` writes index.d.ts from this file's exports.

import { createClient as createBuiltIn } from './lib/client/client.ts';
import { Fleet } from './lib/client/fleet.ts';
import type * as Public from './public-types.ts';
import { leaveHostAlone } from './runner/loader/user-modules.ts';

export type * from './public-types.ts';

/** A value as TypeScript infers it in a variable with no annotation: a word is any string, and a list may be read-only. */
export type Inferred<T> = T extends string
  ? T | (string & {})
  : T extends number
    ? number
    : T extends (infer Item)[]
      ? readonly Inferred<Item>[]
      : T extends object
        ? { [Key in keyof T]: Inferred<T[Key]> }
        : T;

/** A `Scenario` that need not be annotated as one. Words such as a metric's name are then checked when it runs. */
export type InferredScenario = Inferred<Omit<Public.Scenario, 'provider' | 'arms'>> & {
  provider?: Public.ProviderSettings;
  arms: Record<
    string,
    Public.Policies & Inferred<Omit<Public.Arm, keyof Public.Policies>> & Pick<Public.Arm, 'provider'>
  >;
};

leaveHostAlone();

/** The calls of one client share its gate, limiter, breaker and retry budget. */
export function createClient(options: Public.ClientOptions): (chat: Public.Chat) => Promise<Public.Outcome> {
  return createBuiltIn(options) as (chat: Public.Chat) => Promise<Public.Outcome>;
}

/** Listens on a free loopback port, unless told otherwise. */
export async function startMock(
  provider?: Public.ProviderSettings,
  options?: Public.MockOptions,
): Promise<Public.Mock> {
  return (await import('./mock-provider/http/test-server.ts')).startTestServer(provider, options);
}

/** Takes a scenario, its file or the name of a built-in experiment. No file is kept unless `out` is given. */
export async function runScenario(
  scenario: InferredScenario | string,
  options?: Public.RunOptions,
): Promise<Public.ScenarioResult> {
  return (await import('./tools/run/run-scenario.ts')).runScenario(scenario, options);
}

/** Searches a scenario's `tune` block, as the command does. No file is kept unless `out` is given. */
export async function tune(
  scenario: InferredScenario | string,
  options?: Public.TuneOptions,
): Promise<Public.TuneResult> {
  return (await import('./tools/tune/tune-scenario.ts')).tuneScenario(scenario, options);
}

/** Finds how much of each trouble the arms survive, as the command does. No file is kept unless `out` is given. */
export async function stress(
  scenario: InferredScenario | string,
  options?: Public.StressOptions,
): Promise<Public.StressResult> {
  return (await import('./tools/stress/stress-scenario.ts')).stressScenario(scenario, options);
}

/** Clients that are given one fleet have one `shared` limiter. */
export function createFleet(): object {
  return new Fleet();
}
