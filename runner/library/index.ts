// The library. A program that wants only the client does not wait for the mock or the engine to load.

import { createClient as create } from '../../lib/client/client.ts';
import { leaveHostAlone } from '../loader/user-modules.ts';

leaveHostAlone();

export const createClient = (options: Parameters<typeof create>[0]) => create(options);

export async function startMock(provider?: object, options?: object) {
  return (await import('../../mock-provider/http/test-server.ts')).startTestServer(provider, options);
}

export async function runScenario(scenario: string | object, options?: object) {
  return (await import('../run-scenario.ts')).runScenario(scenario, options);
}
