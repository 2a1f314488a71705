// The library. A program that wants only the client does not wait for the mock or the engine to load.
// `npm run types` writes index.d.ts from this file's exports.

import { createClient as createBuiltIn } from './lib/client/client.ts';
import { Fleet } from './lib/client/fleet.ts';
import type { startTestServer } from './mock-provider/http/test-server.ts';
import type * as Public from './public-types.ts';
import { leaveHostAlone } from './runner/loader/user-modules.ts';

export type * from './public-types.ts';

leaveHostAlone();

/** The calls of one client share its gate, limiter, breaker and retry budget. */
export function createClient(options: Public.ClientOptions): (chat: Public.Chat) => Promise<Public.Outcome> {
  return createBuiltIn(options) as (chat: Public.Chat) => Promise<Public.Outcome>;
}

/** Listens on a free loopback port, unless told otherwise. */
export async function startMock(
  provider?: Public.ProviderSettings,
  options?: Parameters<typeof startTestServer>[1],
): Promise<Public.Mock> {
  return (await import('./mock-provider/http/test-server.ts')).startTestServer(provider, options);
}

/** Takes a scenario, its file or the name of a built-in experiment. No file is kept unless `out` is given. */
export async function runScenario(
  scenario: Public.Scenario | string,
  options?: Public.RunOptions,
): Promise<Public.ScenarioResult> {
  return (await import('./runner/run-scenario.ts')).runScenario(scenario, options);
}

/** Searches a scenario's `tune` block, as the command does. No file is kept unless `out` is given. */
export async function tune(
  scenario: Public.Scenario | string,
  options?: Public.TuneOptions,
): Promise<Public.TuneResult> {
  return (await import('./tools/tune/tune-scenario.ts')).tuneScenario(scenario, options);
}

/** Clients that are given one fleet have one `shared` limiter. */
export function createFleet(): object {
  return new Fleet();
}
