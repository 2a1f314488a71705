// The Python libraries. The real one runs as a command arm, against the same mock as its model.

import { fileURLToPath } from 'node:url';
import { CLIENT_MODELS } from '../../lib/stacks/models.ts';
import { runOnClock } from '../../runner/stages/choose.ts';
import { commandFor, type ProgramName } from './programs.ts';
import { cellOf, type Keys, overRuns, type ValidationSetup } from './setup.ts';

const SCRIPT = fileURLToPath(new URL('python/client.py', import.meta.url));

interface LibraryArm extends Keys {
  client: string;
  clientOptions?: Keys;
  stream?: boolean;
}

/** `tenacity` is what the real library is wrapped in, for which the arm has a `retry`. */
function library(name: string, runs: number, keys: Keys, arm: LibraryArm, tenacity?: Keys): ValidationSetup {
  const { client, clientOptions = {}, stream = false } = arm;
  const program = CLIENT_MODELS.get(client)?.library as ProgramName;
  return {
    name,
    needs: tenacity ? [program, 'tenacity'] : [program],
    runs,
    scenario: { ...keys, arm: { ...arm, stream } },
    async measure({ signal }) {
      const spec = JSON.stringify({ client, options: clientOptions, stream, tenacity });
      const command = [commandFor(program), SCRIPT, spec];
      const startup = client === 'litellm' ? '20s' : '10s';
      const cell = await cellOf({ ...keys, arm: { client: { command, startup, silence: '2m' } } });
      return { figures: await overRuns(runs, (run) => runOnClock(cell, 'real', run, { signal })) };
    },
  };
}

function router(
  name: string,
  runs: number,
  keys: Keys,
  clientOptions: Keys,
  stream = false,
): ValidationSetup {
  return library(`litellm-${name}`, runs, keys, { client: 'litellm', clientOptions, stream });
}

function poisson(perSecond: number, seconds: number): Keys {
  return { poisson: { perSecond, for: `${seconds}s` } };
}

function deployment(model_name: string, litellm_params: Keys = {}): Keys {
  return { model_name, litellm_params };
}

const QUICK = { firstTokenDelay: '300ms', tokenDelay: '15ms' };
const VARIED = {
  firstTokenDelay: { distribution: 'lognormal', mean: '900ms', sd: '700ms' },
  tokenDelay: '40ms',
};
const RATE_LIMITED = {
  provider: {
    ...QUICK,
    like: 'openai',
    limits: { rpm: 180, per: '2s' },
    faults: [{ status: 503, rate: 0.2 }],
  },
  workload: poisson(2.5, 60),
};
const OUTAGE = {
  provider: QUICK,
  providers: {
    main: { faults: [{ status: 503, from: '10s', until: '35s' }] },
    spare: { firstTokenDelay: '600ms', faults: [{ status: 503, rate: 0.1 }] },
  },
  workload: poisson(3, 50),
};
const TWO_GROUPS = [deployment('main'), deployment('spare')];
const ONE_GROUP = [deployment('main'), deployment('main')];
const TO_SPARE = { fallbacks: [{ main: ['spare'] }] };
const RETRIES = { num_retries: 2, cooldown_time: 10 };

export const LIBRARY_SETUPS: ValidationSetup[] = [
  router('fallback', 3, OUTAGE, { model_list: TWO_GROUPS, router_settings: { ...RETRIES, ...TO_SPARE } }),
  router('allowed-fails', 3, OUTAGE, {
    model_list: TWO_GROUPS,
    router_settings: { ...RETRIES, ...TO_SPARE, allowed_fails: 1 },
  }),
  router('one-group', 3, OUTAGE, {
    model_list: ONE_GROUP,
    router_settings: { ...RETRIES, allowed_fails: 3 },
  }),
  router(
    'weights-429',
    2,
    {
      provider: { firstTokenDelay: '1s', tokenDelay: '15ms' },
      providers: { main: { limits: { rpm: 120, per: '3s' }, retryAfter: '2s' }, spare: { concurrency: 4 } },
      workload: poisson(4, 90),
    },
    { model_list: [deployment('main', { weight: 3 }), deployment('main', { weight: 1 })] },
  ),
  router(
    'parallel-timeout',
    2,
    { provider: VARIED, providers: { main: {}, spare: QUICK }, workload: poisson(2.5, 80) },
    {
      model_list: [deployment('main', { max_parallel_requests: 5, timeout: 1.5 }), deployment('spare')],
      router_settings: { ...TO_SPARE, num_retries: 1, retry_after: 2 },
    },
  ),
  router(
    'streams',
    2,
    {
      provider: { firstTokenDelay: '600ms', tokenDelay: '40ms' },
      providers: {
        main: {
          faults: [
            { stream: 'error', after: 0, rate: 0.15 },
            { stream: 'stall', rate: 0.1 },
            { connection: 'hang', rate: 0.1 },
          ],
        },
        spare: {},
      },
      workload: poisson(3, 80),
    },
    {
      model_list: [deployment('main', { max_parallel_requests: 2 }), deployment('spare')],
      router_settings: { ...TO_SPARE, stream_timeout: 1.5 },
    },
    true,
  ),
  router(
    'chain',
    2,
    {
      provider: { firstTokenDelay: '800ms', tokenDelay: '15ms' },
      providers: {
        main: {
          faults: [
            { status: 401, rate: 0.03 },
            { status: 400, rate: 0.1 },
            { connection: 'reset', rate: 0.3 },
          ],
        },
        spare: { faults: [{ status: 429, quota: true, rate: 0.6 }] },
        last: { faults: [{ status: 500, rate: 0.5, retryAfter: '2s' }] },
      },
      workload: poisson(3, 80),
    },
    {
      model_list: [...TWO_GROUPS, deployment('last')],
      router_settings: { num_retries: 4, fallbacks: [{ main: ['spare'] }, { spare: ['last'] }] },
      litellm_settings: { num_retries: 1, allowed_fails: 1 },
    },
  ),
  library('openai-defaults', 3, RATE_LIMITED, { client: 'openai-python' }),
  library(
    'openai-tenacity',
    3,
    RATE_LIMITED,
    {
      client: 'openai-python',
      retry: {
        attempts: 4,
        on: 'all',
        base: '1s',
        min: '1s',
        cap: '10s',
        retryAfter: 'ignore',
      },
    },
    { attempts: 4, wait: { min: 1, max: 10 } },
  ),
  library(
    'openai-streams',
    2,
    {
      provider: {
        ...VARIED,
        faults: [
          { connection: 'hang', rate: 0.15 },
          { status: 429, quota: true, rate: 0.15 },
          { status: 500, shouldRetry: false, rate: 0.05 },
          { stream: 'close', rate: 0.05 },
          { stream: 'reset', rate: 0.05 },
        ],
      },
      workload: poisson(4, 60),
    },
    { client: 'openai-python', clientOptions: { max_retries: 3, timeout: 2 }, stream: true },
  ),
  library(
    'anthropic-timeout',
    2,
    {
      provider: {
        ...VARIED,
        like: 'anthropic',
        limits: { rpm: 360, per: '2s' },
        faults: [{ status: 529, rate: 0.2 }],
      },
      workload: poisson(3, 60),
    },
    { client: 'anthropic-python', clientOptions: { max_retries: 4, timeout: 2 } },
  ),
  library(
    'anthropic-tenacity',
    2,
    {
      provider: {
        ...VARIED,
        like: 'anthropic',
        faults: [
          { status: 529, from: '20s', until: '30s' },
          { stream: 'error', rate: 0.2 },
          { stream: 'stall', rate: 0.1 },
        ],
      },
      workload: poisson(4, 60),
    },
    {
      client: 'anthropic-python',
      clientOptions: { max_retries: 1, timeout: 3 },
      stream: true,
      retry: { attempts: 3, on: 'all', base: '2s', cap: '20s', retryAfter: 'ignore' },
    },
    { attempts: 3, wait: { multiplier: 2, max: 20 } },
  ),
];
