// Providers with no client and no transport.

import { check } from '../../lib/input/check.ts';
import { Streams } from '../../lib/time/random.ts';
import { VirtualClock } from '../../lib/time/virtual-clock.ts';
import { Ledger } from '../ledger.ts';
import { Provider } from '../provider.ts';
import { Script } from '../script.ts';
import { providerSettings } from '../settings.ts';

const ignore = () => {};
const DEAF = { patienceMs: 0, open: ignore, tokens: ignore, keepAlive: ignore, end: ignore, reset: ignore };

export function scriptOf(id, inputTokens = 100, outputTokens = 10, more = {}) {
  return Object.assign(new Script(id, inputTokens, outputTokens, new Ledger()), more);
}

export function coreOf(settings, clock = new VirtualClock(), hooks = {}) {
  const inForce = check(providerSettings, { tokenDelay: '10ms', ...settings });
  const provider = new Provider(inForce, clock, Streams.fromSeed(1), hooks);

  function send(script, more = {}) {
    const refusals = [];
    const request = { script, inputTokens: script?.inputTokens, stream: true, ...more };
    const exchange = provider.handle(request, { ...DEAF, refuse: (given) => refusals.push(given) });
    return { exchange, refusal: refusals[0], schedule: exchange.generation?.schedule };
  }

  return { provider, clock, send, wait: (ms) => clock.run(clock.sleep(ms)) };
}
