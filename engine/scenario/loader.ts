import type { Locate } from '../../lib/input/check.ts';
import { InputError } from '../../lib/input/errors.ts';
import { isForeign } from './client-shape.ts';
import type { Arm } from './schema.ts';
import type { Trace } from './trace.ts';
import type { Flow } from './workload.ts';

/** Fetches what a scenario names outside itself, since the engine opens no file. */
export interface Loader {
  /** `where` starts an error's message. */
  trace(options: NonNullable<Flow['trace']>, where: string): Promise<Trace>;
  /** The settings in a library's own configuration file. */
  config(file: string): Promise<Record<string, unknown>>;
  /** Refuses an arm whose client could not run. */
  checkClient(arm: Arm, locate: Locate, providers: string[]): Promise<void>;
  /** The SHA-256 of all that it has loaded, by name. */
  hashes(): Record<string, string>;
}

/** For where there are no files, as in a browser. */
export const NO_FILES: Loader = {
  async trace(_options, where) {
    throw new InputError(`${where}: a trace is a file, which only the tidegauge command can read`);
  },
  async config() {
    throw new InputError('a config is a file, which only the tidegauge command can read');
  },
  async checkClient({ client }, locate) {
    if (!isForeign(client)) return;
    throw new InputError(`${locate(['client'])}: only the tidegauge command can run another client`);
  },
  hashes: () => ({}),
};
