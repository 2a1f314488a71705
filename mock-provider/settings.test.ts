import { expect, test } from 'vitest';
import { check } from '../lib/input/check.ts';
import { providerSettings } from './settings.ts';

test.each([
  [{ concurency: 3 }, 'concurency: unknown key "concurency". Did you mean "concurrency"?'],
  [{ concurrency: 0 }, 'concurrency: must be at least 1, not 0'],
  [{ retryAfter: 1 }, 'retryAfter: 1 has no unit: write 1ms or 1s (also valid: exact, none)'],
  [{ retryAfter: 'exactly' }, 'also valid: exact, none'],
  [{ limits: { rpm: -1 } }, 'limits.rpm: must be at least 1, not -1'],
  [{ limits: { rpm: 1, window: 'slidng' } }, 'Did you mean "sliding"?'],
  [{ faults: { status: 500 } }, 'faults: must be a list'],
  [{ faults: [{ status: 200 }] }, 'faults.0.status: must be 400 to 599'],
  [{ faults: [{ status: 500, rate: 20 }] }, 'faults.0.rate: must be at most 1'],
  [{ faults: [{ status: 500, quota: true }] }, 'quota needs status: 429'],
  [{ faults: [{ status: 500, from: '2s', until: '1s' }] }, 'needs from earlier than until'],
  [{ faults: [{ stream: 'stal' }] }, 'faults.0.stream: unknown value "stal". Did you mean "stall"?'],
  [{ faults: [{ straem: 'close' }] }, 'Did you mean "stream"?'],
  [{ faults: [{ connection: 'hung' }] }, 'Did you mean "hang"?'],
  [{ faults: [{ pause: 5 }] }, 'faults.0.pause: 5 has no unit'],
  [{ faults: [{ rate: 0.5 }] }, 'faults.0: needs exactly one of status, connection, stream, pause, slow'],
  [{ faults: [{ status: 500, stream: 'close' }] }, 'faults.0: needs exactly one of'],
  [{ apiKey: 12345 }, /^apiKey: must be text with no spaces$/],
  [{ apiKey: 'two words' }, /^apiKey: must be text with no spaces$/],
])('%j is refused: %s', (settings, message) => {
  expect(() => check(providerSettings, settings)).toThrow(message);
});
