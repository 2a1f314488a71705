// Where the requests go. No message here quotes a flag's value, since a user may have pasted a key into it.

import { DUMMY_KEY, MODEL } from '../../engine/run/stage.ts';
import { apiKey } from '../../lib/client/api-key.ts';
import { InputError } from '../../lib/input/errors.ts';

export interface LiveEndpoint {
  baseURL: string;
  apiKey: string;
  model: string;
  fetch: typeof fetch;
  headers?: Record<string, string>;
}

export function liveEndpoint(flags: { url: string; keyEnv?: string; model?: string }): LiveEndpoint {
  return { baseURL: baseUrlIn(flags.url), apiKey: keyIn(flags.keyEnv), model: flags.model ?? MODEL, fetch };
}

/**
 * llama.cpp closes a connection just after a stream, and a ramp's users come back soon enough to fail on it.
 * That says nothing of the server's speed. With TLS a new connection would cost too much of each request's time.
 */
export function forRamp(endpoint: LiveEndpoint): LiveEndpoint {
  return endpoint.baseURL.startsWith('http:') ? { ...endpoint, headers: { connection: 'close' } } : endpoint;
}

/** `URL` has already turned every other spelling of these addresses into the usual one. */
export function isLoopback({ baseURL }: LiveEndpoint): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(baseURL).hostname);
}

/** People give the server's address, its base URL or a whole route. */
function baseUrlIn(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol))
    throw new InputError('--url must be an http or https URL, such as http://127.0.0.1:8000/v1.');
  if (url.username || url.password || !/^(\?api-version=[\w.-]+)?$/.test(url.search))
    throw new InputError(
      '--url cannot hold a user name, a password or a query other than api-version. Give the key with --key-env.',
    );
  const path = url.pathname.replace(/(\/chat\/completions|\/messages|\/responses)?\/?$/, '');
  return url.origin + (path || '/v1') + url.search;
}

function keyIn(variable: string | undefined): string {
  if (variable === undefined) return DUMMY_KEY;
  const key = process.env[variable]?.trim();
  if (!key)
    throw new InputError('--key-env takes the name of an environment variable, and that one is not set.');
  if (!apiKey.safeParse(key).success)
    throw new InputError('The variable that --key-env names holds a space or a character that no key has.');
  return key;
}
