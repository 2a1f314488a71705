// Virtual time does not wait for real I/O or a real timer, so a client that starts either would be given
// wrong figures. These notice it at the moment it starts.

import * as asyncHooks from 'node:async_hooks';
import crypto from 'node:crypto';
import { Socket } from 'node:net';
import { Worker } from 'node:worker_threads';
import { MEMORY_ORIGIN } from '../../mock-provider/transports/memory-fetch.ts';
import type { Ambient } from '../ambient/ambient.ts';
import { PASS, type StandIn, type StandIns } from '../ambient/sources.ts';

const NATIVE = new Set(Object.keys(Reflect.get(asyncHooks, 'asyncWrapProviders')));
/**
 * `structuredClone` opens a message channel, and `console.log` writes. Cryptography makes a request even when
 * it is synchronous, so the tripwires watch it instead.
 */
const HARMLESS = /^(PROMISE|MESSAGEPORT|MESSAGECHANNEL|WRITEWRAP|SIGNALWRAP|.*REQUEST)$/;

/** The functions of `node:crypto` that go to the thread pool when given a callback, in this version of Node. */
const POOLED_CRYPTO = [
  ...[
    'argon2',
    'checkPrime',
    'decapsulate',
    'diffieHellman',
    'encapsulate',
    'generateKey',
    'generateKeyPair',
  ],
  ...['generatePrime', 'hkdf', 'pbkdf2', 'randomFill', 'scrypt', 'sign', 'verify'],
].filter((name) => name in crypto);
const { subtle } = crypto.webcrypto;
const SUBTLE_METHODS: Record<string, StandIn> = Object.getPrototypeOf(subtle);
const { compile, instantiate } = WebAssembly;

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

/** For ways out that create no async resource that tells of them. */
export function tripwires(fetch: typeof globalThis.fetch, refuse: (deed: string) => Error): StandIns {
  const trip = (deed: string) => (): unknown => {
    refuse(deed);
    return PASS;
  };
  const waitsForCrypto = 'waits for real cryptography';
  const tripOnCallback = (...args: unknown[]): unknown =>
    typeof args.at(-1) === 'function' ? trip(waitsForCrypto)() : PASS;
  /** Promises settle before the virtual clock takes a step, unless they wait for another thread. */
  const tripIfPending = (real: StandIn, deed: string): StandIn =>
    function (...args) {
      let isPending = true;
      setImmediate(() => isPending && refuse(deed));
      return (real.apply(this, args) as Promise<unknown>).finally(() => {
        isPending = false;
      });
    };
  const subtleNames = Object.getOwnPropertyNames(SUBTLE_METHODS).filter((name) => name !== 'constructor');
  const { stdout, stderr } = process;
  return [
    [[globalThis], { fetch }],
    [[Atomics], { wait: trip('blocks the thread for a time'), waitAsync: trip('waits on shared memory') }],
    [[crypto], Object.fromEntries(POOLED_CRYPTO.map((name) => [name, tripOnCallback]))],
    [
      [subtle],
      Object.fromEntries(
        subtleNames.map((name) => [name, tripIfPending(SUBTLE_METHODS[name] as StandIn, waitsForCrypto)]),
      ),
    ],
    [
      [WebAssembly],
      {
        compile: tripIfPending(compile, 'waits for WebAssembly to compile'),
        instantiate: tripIfPending(instantiate, 'waits for WebAssembly to compile'),
      },
    ],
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
export async function watching<T>(ambient: Ambient, work: () => Promise<T>): Promise<T> {
  const hook = asyncHooks.createHook({
    init(_id, type) {
      if (type === 'PROMISE' || !ambient.isRunning || HARMLESS.test(type)) return;
      if (type === 'Timeout' || type === 'Immediate') ambient.refuse('sets a timer that cannot be replaced');
      else if (NATIVE.has(type)) ambient.refuse(`starts real I/O (${type})`);
    },
  });
  hook.enable();
  try {
    return await work();
  } finally {
    hook.disable();
  }
}
