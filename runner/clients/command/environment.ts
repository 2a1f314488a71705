import { DUMMY_KEY } from '../../../engine/run/stage.ts';
import type { Connection } from '../client.ts';

/** Any provider's, since a client may fall back on another when ours refuses it. */
const SECRET = /API_?KEY|(^|_)(KEY|TOKEN|SECRET|PASSWORD)$/i;

/** The variables to set over `environment`, so that the client holds no real key. */
export function dummyKeys(environment: NodeJS.ProcessEnv): Record<string, string> {
  const names = [
    'OPENAI_API_KEY',
    'ANTHROPIC_API_KEY',
    'AZURE_OPENAI_API_KEY',
    ...Object.keys(environment).filter((name) => SECRET.test(name)),
  ];
  return {
    ...Object.fromEntries(names.map((name) => [name, DUMMY_KEY])),
    // The SDKs add these to every request, and they often carry a gateway's key.
    ...Object.fromEntries(
      Object.keys(environment)
        .filter((name) => name.endsWith('_CUSTOM_HEADERS'))
        .map((name) => [name, '']),
    ),
  };
}

/** `providers` has the address of each of a scenario's named providers. */
export function commandEnvironment(
  environment: NodeJS.ProcessEnv,
  origin: string,
  providers: Connection['providers'] = {},
): NodeJS.ProcessEnv {
  const noProxy = [environment.no_proxy ?? environment.NO_PROXY, '127.0.0.1'].filter(Boolean).join(',');
  return {
    ...environment,
    ...dummyKeys(environment),
    // Each SDK expects its own form. Some frameworks prefer the _API_BASE names, which must not point elsewhere.
    OPENAI_BASE_URL: `${origin}/v1`,
    OPENAI_API_BASE: `${origin}/v1`,
    ANTHROPIC_BASE_URL: origin,
    ANTHROPIC_API_BASE: origin,
    AZURE_OPENAI_ENDPOINT: origin,
    TIDEGAUGE_PROVIDERS: JSON.stringify(providers),
    NO_PROXY: noProxy,
    no_proxy: noProxy,
  };
}
