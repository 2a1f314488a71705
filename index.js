// The library. Unlike the command it is a guest in another program, so tsx is registered under a namespace:
// it compiles what is imported through `load`, and leaves the host's modules and stack traces as they were.

import { register as registerCommonJs } from 'tsx/cjs/api';
import { register } from 'tsx/esm/api';

const namespace = 'tidegauge';
const { sourceMapsEnabled } = process;
const scoped = register({ namespace, tsconfig: false });
// A user's own .ts scenario or client is CommonJS unless their package says otherwise.
registerCommonJs({ namespace });
process.setSourceMapsEnabled(sourceMapsEnabled);

const load = (path) => scoped.import(path, import.meta.url);
const client = await load('./lib/client/client.ts');

/** Node quotes the line that made an uncaught error, and a compiled file is all one line. */
function rethrow(error) {
  throw error?.name === 'InputError' ? Object.assign(new Error(error.message), { name: error.name }) : error;
}

export function createClient(options) {
  try {
    const chat = client.createClient(options);
    return (input) => chat(input).catch(rethrow);
  } catch (error) {
    rethrow(error);
  }
}

export async function startMock(provider, options) {
  return (await load('./mock-provider/http/test-server.ts'))
    .startTestServer(provider, options)
    .catch(rethrow);
}

export async function runScenario(scenario, options) {
  return (await load('./runner/run-scenario.ts')).runScenario(scenario, options).catch(rethrow);
}
