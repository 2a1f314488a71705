// One case for a module, an SDK or the built-in client, on the virtual clock.

import { setMaxListeners } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { type ClientOptions, createClient } from '../../lib/client/client.ts';
import { nameCause } from '../../lib/client/outcome.ts';
import { InputError } from '../../lib/input/errors.ts';
import type { Clock } from '../../lib/time/clock.ts';
import { Streams } from '../../lib/time/random.ts';
import { VirtualClock } from '../../lib/time/virtual-clock.ts';
import { memoryFetch } from '../../mock-provider/transports/memory-fetch.ts';
import { Network } from '../../mock-provider/transports/network.ts';
import type { Ask, ForeignClient } from '../../runner/clients/client.ts';
import { ContractError, NotTextError } from '../../runner/clients/module.ts';
import { MEMORY_ADDRESS, simulate } from '../../runner/clients/simulation.ts';
import { messageOfThrown } from '../../runner/clients/thrown.ts';
import { NODE_LOOP } from '../../runner/stages/node-loop.ts';
import type { CallEnd, Case, CaseRecord } from './case.ts';
import { CONTROL } from './cases/reading.ts';
import { RecordingProvider } from './recording-provider.ts';

/** Under the 300 s at which Node's `fetch` gives up by itself, which is no credit to the client. */
export const VIRTUAL_DEADLINE_MS = 240_000;
/** How long a call that missed the deadline is followed. A date read in the wrong zone means a wait of 5 hours. */
const LEFT_ALONE_MS = 6 * 3_600_000;
const MESSAGES = [{ role: 'user', content: 'What is a tide gauge?' }] as const;

/** Our client with these policies, under the same terms as any other. */
export function builtinWith(
  policies: Pick<ClientOptions, 'retry' | 'timeout' | 'idempotencyKey'>,
): ForeignClient {
  return {
    inputs: {},
    isVetted: true,
    load: async () => (connection) => {
      const chat = createClient({ ...connection, ...policies });
      return async ({ messages, signal }) => {
        const outcome = await chat({ messages, signal });
        if ('cause' in outcome) throw new Error(nameCause(outcome.cause));
        return { text: outcome.text, truncated: outcome.kind === 'truncated' };
      };
    },
  };
}

/** With the policies that a careful user would turn on. */
export const BUILTIN = builtinWith({
  retry: {},
  timeout: { firstEvent: '10s', firstText: '60s', idle: '10s', keepAlives: true },
  idempotencyKey: true,
});

export async function stageInMemory(
  staged: Case,
  client: ForeignClient,
  deadlineMs: number,
): Promise<CaseRecord> {
  const clock = new VirtualClock(NODE_LOOP);
  const streams = Streams.fromSeed(1).for(staged.name);
  const recorder = new RecordingProvider(staged, clock, deadlineMs);
  const fetch = memoryFetch(recorder, new Network({ latency: 0, dispatch: 0 }, clock, streams));
  const crashes: unknown[] = [];
  const crashed = (error: unknown): void => void crashes.push(error);

  const evidence = await inTimeZone(staged.timeZone, async () => {
    const { load, drive, ...simulation } = await simulate(client, clock, streams, new Map([['', fetch]]));
    const connect = await load();
    const connection = { ...MEMORY_ADDRESS, fetch: simulation.fetch };
    process.on('unhandledRejection', crashed);
    try {
      return await drive(() => call(connect(connection), staged, recorder)).catch(crashed);
    } finally {
      // Node reports such a rejection only once the event loop has had a turn.
      await setImmediate();
      process.off('unhandledRejection', crashed);
    }
  });
  if (evidence && crashes.length === 0) return evidence;
  const refusal = crashes.find((error) => error instanceof InputError);
  if (refusal) throw refusal;
  return recorder.evidence({ ended: 'crash', message: messageOfThrown(crashes[0]), at: clock.now() });
}

async function call(ask: Ask, staged: Case, recorder: RecordingProvider): Promise<CaseRecord> {
  const { clock, settings } = recorder;
  const { calls = 1, cancelsAfterMs } = staged.caller ?? {};
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  if (cancelsAfterMs) clock.after(cancelsAfterMs, () => controller.abort());
  const running = Array.from({ length: calls }, () => resultOf(ask, staged, controller.signal, clock));
  const resultsBy = (limit: Promise<void>): Promise<CallEnd[]> =>
    Promise.all(running.map((each) => Promise.race([each, limit.then(() => recorder.unended())])));
  const results = await resultsBy(recorder.overdue);
  // A hang-up takes a step to reach the provider.
  await clock.sleep(0);
  const worst = results.find((result) => result.ended !== 'answer' || !result.text.includes(settings.answer));
  const result = worst ?? (results.at(-1) as CallEnd);
  const evidence = recorder.evidence(result);
  if (result.ended === 'never' && !result.isLooping) {
    const limit = Promise.race([recorder.hopeless, clock.sleep(Math.max(0, LEFT_ALONE_MS - clock.now()))]);
    result.later = (await resultsBy(limit))[results.indexOf(result)];
  }
  return evidence;
}

async function resultOf(ask: Ask, staged: Case, signal: AbortSignal, clock: Clock): Promise<CallEnd> {
  try {
    const question = { messages: structuredClone(MESSAGES), signal, stream: true, maxTokens: undefined };
    const { text, truncated } = await ask(question, () => {});
    const at = clock.now();
    return truncated ? { ended: 'error', message: 'cut by max_tokens', at } : { ended: 'answer', text, at };
  } catch (error) {
    // A module that keeps its contract until the provider sends no string has failed that case, no more.
    if (error instanceof NotTextError && staged !== CONTROL)
      return { ended: 'answer', text: String(error.answer ?? ''), at: clock.now() };
    if (error instanceof ContractError) throw error;
    return { ended: 'error', message: messageOfThrown(error), at: clock.now() };
  }
}

async function inTimeZone<T>(zone: string | undefined, work: () => Promise<T>): Promise<T> {
  if (!zone) return work();
  const { TZ } = process.env;
  process.env.TZ = zone;
  try {
    return await work();
  } finally {
    if (TZ === undefined) delete process.env.TZ;
    else process.env.TZ = TZ;
  }
}
