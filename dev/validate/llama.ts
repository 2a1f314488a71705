// llama.cpp with a generated model. Its speed is the machine's, so that is first fitted from users who never
// wait for a slot. What is predicted is the queue, and what timeouts do to it, under Poisson arrivals.

import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import type { Metrics } from '../../engine/results/metrics.ts';
import { commandFor, freePort, startServer } from './programs.ts';
import { runAgainst } from './server-run.ts';
import { cellOf, type Keys, overRuns, type ValidationSetup } from './setup.ts';

const WRITER = fileURLToPath(new URL('python/write_model.py', import.meta.url));
const SLOTS = 4;
const TOKENS = 100;
const JOBS = 60;
const SIZES = { inputTokens: 4, outputTokens: TOKENS };
const FLAGS = `--offline --host 127.0.0.1 --no-webui --ignore-eos --threads 1 --parallel ${SLOTS} --kv-unified --ctx-size 2048 --threads-http 256 --cache-ram 0`;

function ms(value: number): string {
  return `${Math.max(0, value).toFixed(3)}ms`;
}

/** A queue goes by the mean, not the median. Users who never pause give it by Little's law. */
function meanLatencyMs({ wall_ms = 0, completed = 0 }: Metrics, users: number): number {
  return (wall_ms * users) / completed;
}

/** `alone` is of one user, and `full` of one for each slot. */
function fitSpeed(alone: Metrics, full: Metrics): { provider: Keys; fullMs: number } {
  const { first_visible_ms: firstMs = 0 } = alone;
  const aloneMs = meanLatencyMs(alone, 1);
  const fullMs = meanLatencyMs(full, SLOTS);
  const tokenMs = (aloneMs - firstMs) / (TOKENS - 1);
  const promptMs = firstMs - tokenMs;
  const perRequestMs = ((fullMs - SLOTS * promptMs) / TOKENS - tokenMs) / (SLOTS - 1);
  const batching = { perRequest: ms(perRequestMs), perInputToken: ms(promptMs / SIZES.inputTokens) };
  return { provider: { like: 'llama.cpp', concurrency: SLOTS, tokenDelay: ms(tokenMs), batching }, fullMs };
}

/** `load` is a share of what the server can finish. `policies` gets the time that a call takes when it is full. */
function underLoad(
  name: string,
  load: number,
  policies: (fullMs: number) => Keys = () => ({}),
): ValidationSetup {
  const arm = { maxTokens: TOKENS };
  return {
    name: `llama-${name}`,
    needs: ['llama.cpp', 'gguf'],
    runs: 1,
    scenario: { arm },
    runsAlone: true,
    async measure({ scratch, signal }) {
      const model = join(scratch, 'model.gguf');
      await promisify(execFile)(commandFor('gguf'), [WRITER, model], { signal });
      const port = await freePort();
      const stop = await startServer(
        'llama.cpp',
        ['--model', model, '--port', `${port}`, ...FLAGS.split(' ')],
        port,
      );
      const play = async (keys: Keys, run = 1) =>
        runAgainst(async () => ({ port }), await cellOf({ arm, ...keys }), run, signal);
      const users = async (count: number): Promise<Metrics> =>
        (await play({ workload: { ...SIZES, users: { count, think: '1ms', for: '8s' } } })).metrics;
      try {
        const { provider, fullMs } = fitSpeed(await users(1), await users(SLOTS));
        const perSecond = Number(((load * SLOTS * 1000) / fullMs).toFixed(3));
        const workload = { ...SIZES, poisson: { perSecond, for: ms((JOBS * 1000) / perSecond) } };
        const keys = { workload, arm: { ...arm, ...policies(fullMs) } };
        return { figures: await overRuns(1, (run) => play(keys, run)), fitted: { provider, ...keys } };
      } finally {
        await stop();
      }
    },
  };
}

const retrying = (fullMs: number): Keys => ({ timeout: { total: ms(1.5 * fullMs) }, retry: { attempts: 3 } });

export const LLAMA_SETUPS: ValidationSetup[] = [
  underLoad('busy', 0.7),
  underLoad('overload', 1.5),
  underLoad('timed', 1.5, retrying),
  underLoad('timed-gate', 1.5, (fullMs) => ({ ...retrying(fullMs), gate: SLOTS })),
];
