// Virtual time does not wait for real I/O or a real timer, so a client that starts either would be given
// wrong figures. These notice it at the moment it starts.

import * as asyncHooks from 'node:async_hooks';
import { Socket } from 'node:net';
import { Worker } from 'node:worker_threads';
import { MEMORY_ORIGIN } from '../../mock-provider/transports/memory-fetch.ts';
import type { Ambient } from '../ambient/ambient.ts';
import { PASS, type StandIns } from '../ambient/sources.ts';

const NATIVE = new Set(Object.keys(Reflect.get(asyncHooks, 'asyncWrapProviders')));
/** `structuredClone` opens a message channel, and the rest come with `console.log`. */
const HARMLESS = /^(PROMISE|MESSAGEPORT|MESSAGECHANNEL|WRITEWRAP|SIGNALWRAP)$/;

/** Each provider has a host of its own, for clients that keep a breaker or a pool by host. None can be listened on. */
export function memoryOrigin(provider: number): string {
  return MEMORY_ORIGIN.replace('.1:', `.${provider + 1}:`);
}

/** A `fetch` that reaches the mock's providers and nothing else. */
export function confined(fetches: (typeof fetch)[], refuse: (deed: string) => Error): typeof fetch {
  const origins = fetches.map((_, index) => `${memoryOrigin(index)}/`);
  return (input, init) => {
    const url = input instanceof Request ? input.url : String(input);
    const index = origins.findIndex((origin) => url.startsWith(origin));
    const fetch = fetches[index];
    if (fetch && index === 0) return fetch(input, init);
    if (fetch) {
      const local = url.replace(memoryOrigin(index), MEMORY_ORIGIN);
      return input instanceof Request
        ? fetch(new Request(local, input), { signal: input.signal, ...init })
        : fetch(local, init);
    }
    // The rest of a URL may hold a key.
    const target = URL.canParse(url) ? new URL(url).origin : 'a URL';
    return Promise.reject(refuse(`fetches ${target} rather than the baseURL that it was given`));
  };
}

/** For ways out that create no async resource of their own. */
export function tripwires(fetch: typeof globalThis.fetch, refuse: (deed: string) => Error): StandIns {
  const trip = (deed: string) => (): unknown => {
    refuse(deed);
    return PASS;
  };
  const { stdout, stderr } = process;
  return [
    [[globalThis], { fetch }],
    [[Atomics], { wait: trip('blocks the thread for a time') }],
    // Node's module loader is a worker too.
    [
      [Worker.prototype],
      { postMessage: trip('waits for a worker thread, or for an import() inside a call') },
    ],
    [
      [Socket.prototype],
      {
        write() {
          return this === stdout || this === stderr ? PASS : trip('writes to a real socket')();
        },
      },
    ],
  ];
}

/** Runs `work` with an eye on every async resource that the client creates. It slows promises down. */
export async function watching<T>(
  ambient: Ambient,
  work: (beforeStep: () => void) => Promise<T>,
): Promise<T> {
  const cryptoJobs: object[] = [];
  const hook = asyncHooks.createHook({
    init(_id, type, _trigger, resource) {
      if (type === 'PROMISE' || !ambient.isRunning || HARMLESS.test(type)) return;
      if (type === 'Timeout' || type === 'Immediate') ambient.refuse('sets a timer that cannot be replaced');
      else if (type.endsWith('REQUEST')) cryptoJobs.push(resource);
      else if (NATIVE.has(type)) ambient.refuse(`starts real I/O (${type})`);
    },
  });
  hook.enable();
  try {
    return await work(() => {
      // Only a job that goes to the thread pool is given a callback, just after it is made.
      if (cryptoJobs.splice(0).some((job) => 'ondone' in job)) ambient.refuse('waits for real cryptography');
    });
  } finally {
    hook.disable();
  }
}
