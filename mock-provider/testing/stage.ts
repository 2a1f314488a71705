// A provider and our client, joined by any of the three transports.

import { setTimeout as realSleep } from 'node:timers/promises';
import { expect } from 'vitest';
import * as z from 'zod';
import { fetchTransport, wireShape } from '../../lib/client/fetch-transport.ts';
import { policyShape, withPolicies } from '../../lib/client/stack.ts';
import { Stop } from '../../lib/client/stop.ts';
import { check } from '../../lib/input/check.ts';
import { Streams } from '../../lib/time/random.ts';
import { RealClock } from '../../lib/time/real-clock.ts';
import { VirtualClock } from '../../lib/time/virtual-clock.ts';
import { listen } from '../http/listen.ts';
import { Ledger } from '../ledger.ts';
import { Provider } from '../provider.ts';
import { Script, ScriptedRequest } from '../script.ts';
import { providerSettings } from '../settings.ts';
import { directTransport } from '../transports/direct.ts';
import { MEMORY_ORIGIN, memoryFetch } from '../transports/memory-fetch.ts';
import { Network, networkSettings } from '../transports/network.ts';

export const ANSWER = 'A tide gauge is a device that measures sea level over time .';
export const FIVE_WORDS = 'A tide gauge is a';
export const DIALECTS = ['openai', 'anthropic'];
export const WIRES = ['direct', 'memory', 'http'].flatMap((transport) =>
  DIALECTS.map((dialect) => ({ transport, dialect })),
);

const armSchema = z.strictObject({
  stream: z.boolean().default(true),
  maxTokens: z.int().optional(),
  ...policyShape,
  ...wireShape,
});

/** Runs `play` on a fresh stage, and fails if that leaves a timer behind. */
export async function onStage({ transport, dialect, network = {} }, settings, play) {
  const clock = transport === 'http' ? new RealClock() : new VirtualClock();
  const streams = Streams.fromSeed(1);
  const scripts = [];
  const exchanges = [];
  const provider = new Provider(check(providerSettings, { tokenDelay: '1ms', ...settings }), clock, streams, {
    asksForCache: true,
    scriptWithId: (id) => scripts[id],
    onRequest: (exchange) => exchanges.push(exchange),
  });
  const links = new Network(check(networkSettings, network), clock, streams);
  const server = transport === 'http' ? await listen(provider) : undefined;
  const url = server?.url ?? MEMORY_ORIGIN;
  const send = server ? fetch : memoryFetch(provider, links);

  function script(inputTokens = 20, outputTokens = 13) {
    scripts.push(new Script(scripts.length, inputTokens, outputTokens, new Ledger()));
    return scripts.at(-1);
  }

  function client(options = {}) {
    const arm = check(armSchema, { dialect, ...options });
    const endpoint = { ...arm, baseURL: `${url}/v1`, apiKey: 'test-key', model: 'test', fetch: send };
    const bare =
      transport === 'direct' ? directTransport(provider, links, endpoint) : fetchTransport(endpoint, clock);
    const call = withPolicies(bare, arm, clock);
    return ({ job = script(), stop = new Stop(), key, ...observer } = {}) =>
      call({
        request: new ScriptedRequest(job, arm.stream, arm.maxTokens, job.outputTokens),
        stop,
        random: streams.for(job.id).random(),
        observer,
        idempotencyKey: key,
      });
  }

  /** Waits on a condition, not for a time, so that a loaded machine changes nothing. */
  async function until(condition) {
    const limit = clock.now() + 30_000;
    while (!condition()) {
      if (clock.now() > limit) throw new Error(`This never came true: ${condition}`);
      await (server ? realSleep(2) : clock.sleep(2));
    }
  }

  async function playAndClear() {
    const result = await play({ clock, provider, exchanges, script, client, until, url, fetch: send });
    await until(() => links.inTransit === 0 && exchanges.every(({ closedAt }) => closedAt !== undefined));
    provider.close();
    // What the provider sent to a client that has left is still on its way.
    if (network.latency) await clock.sleep(1000);
    expect(clock.pendingTimers).toBe(0);
    return result;
  }

  try {
    return await (server ? playAndClear() : clock.run(playAndClear()));
  } finally {
    await server?.close();
    if (server) clock.close();
  }
}

/** The options of a call whose reader cancels at the first text. */
export function walkingAway() {
  const stop = new Stop();
  return { stop, text: () => stop.fire({ type: 'cancelled' }) };
}
