import { Streams } from '../../lib/time/random.ts';
import { RealClock } from '../../lib/time/real-clock.ts';
import { Provider, type ProviderHooks } from '../provider.ts';
import type { ProviderSettings } from '../settings.ts';
import { type Listening, listen } from './listen.ts';

/** A server has no horizon, and its queue may keep requests whose sockets are long closed. */
const MOST_QUEUED = 100_000;

export interface Mock extends Listening {
  provider: Provider;
}

export interface MockOptions extends ProviderHooks {
  port?: number;
  host?: string;
  seed?: number;
}

/** A provider on its own real clock, behind a socket. Closing it leaves no timer behind. */
export async function startMock(settings: ProviderSettings, options: MockOptions = {}): Promise<Mock> {
  const clock = new RealClock();
  const queue = settings.queue && { ...settings.queue, max: settings.queue.max ?? MOST_QUEUED };
  const provider = new Provider({ ...settings, queue }, clock, Streams.fromSeed(options.seed ?? 1), options);
  const { url, close } = await listen(provider, options.port, options.host);
  return {
    url,
    provider,
    close() {
      clock.close();
      return close();
    },
  };
}
