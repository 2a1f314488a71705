import * as z from 'zod';
import { check } from '../../lib/input/check.ts';
import type { Provider } from '../provider.ts';
import { providerSettings } from '../settings.ts';
import type { Listening } from './listen.ts';
import { startMock } from './mock.ts';

const serverOptions = z.strictObject({
  port: z.int().min(0).max(65_535).optional(),
  host: z.string().optional(),
  seed: z.int().min(0).optional(),
});

/** The mock as the library hands it to a user's test: checked settings, and nothing of its insides. */
export async function startTestServer(
  settings: z.input<typeof providerSettings> = {},
  options: z.input<typeof serverOptions> = {},
): Promise<Listening & { ledger: Provider['report'] }> {
  const { url, close, provider } = await startMock(
    check(providerSettings, settings),
    check(serverOptions, options),
  );
  return { url, close, ledger: () => provider.report() };
}
