// Providers with no client and no transport.

import { check } from '../../lib/input/check.ts';
import { Streams } from '../../lib/time/random.ts';
import { VirtualClock } from '../../lib/time/virtual-clock.ts';
import { Ledger } from '../ledger.ts';
import { Provider } from '../provider.ts';
import { Script } from '../script.ts';
import { providerSettings } from '../settings.ts';

const ignore = () => {};
const DEAF = { open: ignore, tokens: ignore, keepAlive: ignore };

export function scriptOf(id, inputTokens = 100, outputTokens = 10, more = {}) {
  return Object.assign(new Script(id, inputTokens, outputTokens, new Ledger()), more);
}

export function coreOf(settings, clock = new VirtualClock(), hooks = {}) {
  const inForce = check(providerSettings, { tokenDelay: '10ms', ...settings });
  const provider = new Provider(inForce, clock, Streams.fromSeed(1), hooks);

  /** `endings` gathers every way in which the response ends: a refusal, `end` or `reset`. */
  function send(script, more = {}, patienceMs = 0) {
    const endings = [];
    const request = { script, inputTokens: script?.inputTokens, stream: true, ...more };
    const exchange = provider.handle(request, {
      ...DEAF,
      patienceMs,
      refuse: (given) => endings.push(given),
      end: () => endings.push('end'),
      reset: () => endings.push('reset'),
    });
    const refusal = endings.find(({ status }) => status);
    return { exchange, endings, refusal, schedule: exchange.generation?.schedule };
  }

  return { provider, clock, send, wait: (ms) => clock.run(clock.sleep(ms)) };
}
