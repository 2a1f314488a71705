// Models of Python's client libraries. They call the providers through our own transports, so they run on
// either clock and wherever the engine does. `npm run validate` holds them against the real ones.

import type * as z from 'zod';
import type { Call, Upstream } from '../client/call.ts';
import type { Path } from '../input/check.ts';
import type { Clock } from '../time/clock.ts';
import { problemInGroups, reachableProviders } from './litellm/groups.ts';
import { routerOptions } from './litellm/options.ts';
import { litellmRouter } from './litellm/router.ts';
import { pythonSdk, sdkOptions } from './python-sdk.ts';

/** Above this, Anthropic's SDK expects a blocking call to outlast its default timeout, and sends nothing. */
const MOST_BLOCKING_TOKENS = 21_333;

interface Use {
  providers: string[];
  stream: boolean;
  maxTokens?: number;
}

export interface ClientModel<Options = unknown> {
  /** The package, and the version whose source the model follows. */
  library: string;
  version: string;
  options: z.ZodType<Options>;
  /** The options that `tune` varies unasked. Of `retries`, the first that is set overrules the others. */
  tunable: { retries: string[]; times: string[] };
  /** Without one, it speaks each provider's own. */
  dialect?: 'openai' | 'anthropic';
  /** Only a router has this: the providers that it can choose, by index. It may take a `config` file. */
  reaches?(options: Options, providers: string[]): number[];
  /** What the schema of its options cannot see. The path is within them. */
  problem?(options: Options, use: Use): { path: Path; message: string } | undefined;
  /** The providers as our policies see them, through one client. */
  connect(upstreams: Upstream[], options: Options, clock: Clock): Upstream[];
}

const sdk: Pick<ClientModel<z.output<typeof sdkOptions>>, 'options' | 'tunable' | 'connect'> = {
  options: sdkOptions,
  tunable: { retries: ['max_retries'], times: ['timeout'] },
  connect: (upstreams, options, clock) =>
    upstreams.map((each) => ({ ...each, transport: pythonSdk(each.transport, options, clock) })),
};

const anthropic: ClientModel<z.output<typeof sdkOptions>> = {
  ...sdk,
  library: 'anthropic',
  version: '1.4.0',
  dialect: 'anthropic',
  problem({ timeout }, { stream, maxTokens = 0 }) {
    if (stream || timeout || maxTokens <= MOST_BLOCKING_TOKENS) return undefined;
    const message =
      'this SDK refuses a blocking call with maxTokens above 21,333, unless it is given a timeout';
    return { path: ['timeout'], message };
  },
};

const litellm: ClientModel<z.output<typeof routerOptions>> = {
  library: 'litellm',
  version: '1.82.6',
  options: routerOptions,
  tunable: {
    retries: ['litellm_settings.num_retries', 'router_settings.num_retries'],
    times: ['cooldown_time', 'timeout', 'stream_timeout'].map((key) => `router_settings.${key}`),
  },
  reaches: reachableProviders,
  problem: (options, { providers }) => problemInGroups(options, providers),
  connect(upstreams, options, clock) {
    const transport: Call = litellmRouter(upstreams, options, clock);
    return upstreams.map((each) => ({ ...each, transport }));
  },
};

export const CLIENT_MODELS = new Map<unknown, ClientModel>([
  ['openai-python', { ...sdk, library: 'openai', version: '2.29.0', dialect: 'openai' }],
  ['anthropic-python', anthropic],
  ['litellm', litellm],
]);
