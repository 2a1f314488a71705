// Node's `fetch` has a timer of its own, which would cut short any longer timeout of ours.

import type { Watchdog } from './call.ts';

/** Node's `fetch` gives up after this long without headers, or between two pieces of a body. */
export const RUNTIME_TIMEOUT_MS = 300_000;
/** The runtime's timers are coarse, and ours should fire first. */
const MARGIN_MS = 2000;

/** How long the runtime should bear with silence in an attempt that has these timers. */
export function runtimeTimeoutFor(watchdog: Watchdog | undefined): number {
  const longestMs = watchdog?.longestMs ?? 0;
  return longestMs > RUNTIME_TIMEOUT_MS ? longestMs + MARGIN_MS : RUNTIME_TIMEOUT_MS;
}

/** For the `dispatcher` option of Node's `fetch`. It goes through the global one, so a proxy set there holds. */
export class PatientDispatcher {
  constructor(readonly timeoutMs: number) {}

  dispatch(options: object, handler: object): boolean {
    // Undici keeps a global dispatcher for each of its two kinds of handler.
    const registered = (version: number) =>
      Reflect.get(globalThis, Symbol.for(`undici.globalDispatcher.${version}`));
    const dispatcher = ('onRequestStart' in handler && registered(2)) || registered(1);
    const ms = Math.ceil(this.timeoutMs);
    return dispatcher.dispatch({ ...options, headersTimeout: ms, bodyTimeout: ms }, handler);
  }
}
